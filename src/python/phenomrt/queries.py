"""Conversions and queries about one source, which need no context."""

from enum import IntFlag
from typing import Any, NamedTuple

from . import _core
from .sources import PhenomPSource, pack_one


class Caveat(IntFlag):
    """Reasons to trust a waveform less, though it is computed."""

    MASS_RATIO = _core.CAVEAT_MASS_RATIO
    SPIN = _core.CAVEAT_SPIN
    LAMBDA = _core.CAVEAT_LAMBDA
    FINAL_SPIN = _core.CAVEAT_FINAL_SPIN
    J_OPPOSES_L = _core.CAVEAT_J_OPPOSES_L


class Spins(NamedTuple):
    """Spins and inclination; `**spins._asdict()` passes them to a waveform."""

    spin1x: float
    spin1y: float
    spin1z: float
    spin2x: float
    spin2y: float
    spin2z: float
    inclination: float


def spins_from_angles(
    *,
    mass1: float,
    mass2: float,
    f_ref: float,
    coa_phase: float = 0.0,
    theta_jn: float = 0.0,
    phi_jl: float = 0.0,
    tilt1: float = 0.0,
    tilt2: float = 0.0,
    phi_12: float = 0.0,
    a1: float = 0.0,
    a2: float = 0.0,
) -> Spins:
    """Converts the angles that parameter estimation samples, as LALSimulation does."""
    angles = theta_jn, phi_jl, tilt1, tilt2, phi_12, a1, a2
    return Spins(*_core.spins_from_angles(mass1, mass2, f_ref, coa_phase, *angles))


def phenomp_from_source(model: str, /, **parameters: Any) -> tuple[PhenomPSource, float]:
    """A precessing model's own parameters, and the angle zeta that turns its polarisations."""
    own, zeta = _core.phenomp_from_source(model, pack_one(parameters))
    return PhenomPSource(*own), zeta


def end_frequency(model: str, /, **parameters: Any) -> float:
    """Where the signal ends, in Hz: at the cut-off, or at the end of a tidal model's taper."""
    return _core.end_frequency(model, pack_one(parameters))


def duration_bound(f_lower: float, **parameters: Any) -> float:
    """At least the seconds from `f_lower` until the ringdown has died away, in any model."""
    return _core.duration_bound(pack_one(parameters), f_lower)


def uniform_length(
    model: str, /, delta_f: float, f_lower: float, f_final: float = 0.0, **parameters: Any
) -> int:
    """The number of bins that LALSimulation returns. An `f_final` of 0 means the cut-off."""
    return _core.uniform_length(model, pack_one(parameters), delta_f, f_lower, f_final)


def caveats(model: str, source: PhenomPSource | None = None, /, **parameters: Any) -> Caveat:
    """The caveats for a source, given by its parameters or as a `PhenomPSource`."""
    if source is not None and parameters:
        raise TypeError("give a PhenomPSource or parameters, not both")
    return Caveat(_core.caveats(model, pack_one(parameters) if source is None else source))
