"""The strain in the form that each of bilby's four likelihoods expects."""

import logging
import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._core import SourceError
from ..context import Context
from ..shared import context_on, shared_context
from .arguments import quadrupoles_from, spins_from

Arguments = Mapping[str, Any]
Frequencies = NDArray[np.float64]
Polarizations = dict[str, NDArray[np.complex128]]

DEFAULT_F_MIN, DEFAULT_F_REF, DEFAULT_F_REF_ROQ = 20.0, 50.0, 20.0


class Binary(NamedTuple):
    """A source in bilby's parameters."""

    default_model: str
    mass_1: float
    mass_2: float
    luminosity_distance: float
    a_1: float
    tilt_1: float
    phi_12: float
    a_2: float
    tilt_2: float
    phi_jl: float
    theta_jn: float
    phase: float
    lambda_1: float = 0.0
    lambda_2: float = 0.0


def _compute(
    ctx: Context, b: Binary, arguments: Arguments, default_f_ref: float = DEFAULT_F_REF
) -> Polarizations | None:
    f_ref = arguments.get("reference_frequency", default_f_ref)
    angles = b.theta_jn, b.phi_jl, b.tilt_1, b.tilt_2, b.phi_12, b.a_1, b.a_2
    quadrupoles = quadrupoles_from(arguments)
    try:
        x1, y1, z1, x2, y2, z2, inclination = spins_from(
            b.mass_1, b.mass_2, f_ref, b.phase, *angles
        )
        plus, cross = ctx.waveform(
            arguments.get("waveform_approximant", b.default_model),
            mass1=b.mass_1,
            mass2=b.mass_2,
            spin1x=x1,
            spin1y=y1,
            spin1z=z1,
            spin2x=x2,
            spin2y=y2,
            spin2z=z2,
            distance=b.luminosity_distance,
            inclination=inclination,
            coa_phase=b.phase,
            f_ref=f_ref,
            lambda1=b.lambda_1,
            lambda2=b.lambda_2,
            quadrupole1=quadrupoles.get("quadrupole1", 0.0),
            quadrupole2=quadrupoles.get("quadrupole2", 0.0),
        )
    except SourceError as error:
        if not arguments.get("catch_waveform_errors"):
            raise
        logging.getLogger("bilby").warning("No waveform for %s: %s", b, error)
        return None
    return {"plus": plus, "cross": cross}


def on_grid(f: Frequencies, binary: Binary, arguments: Arguments) -> Polarizations | None:
    """On the whole frequency array, with zeros outside the band."""
    n = len(f)
    delta_f, top = (float(f[1]), float(f[-1])) if n > 1 else (0.0, 0.0)
    if n < 2 or f[0] != 0 or not math.isclose(top, (n - 1) * delta_f):
        raise ValueError(
            "frequency_array must rise from 0 Hz in equal steps: for other frequencies, "
            "use a _frequency_sequence model"
        )
    f_min = arguments.get("minimum_frequency", DEFAULT_F_MIN)
    f_max = arguments.get("maximum_frequency", top)
    ctx = shared_context(n, arguments.get("backend", "cpu"))
    ctx.set_uniform_grid(n, delta_f, f_min, f_max)
    strain = _compute(ctx, binary, arguments)
    # LALSimulation can fill a bin just outside each end of the band, which bilby then clears.
    for edge in int(f_min / delta_f), int(f_max / delta_f):
        if strain and edge < n and not f_min <= f[edge] <= f_max:
            strain["plus"][edge] = strain["cross"][edge] = 0
    return strain


def on_sequence(f: Frequencies, binary: Binary, arguments: Arguments) -> Polarizations | None:
    """At the frequencies given."""
    return _compute(context_on(f, arguments.get("backend", "cpu")), binary, arguments)


def on_bin_edges(f: Frequencies, binary: Binary, arguments: Arguments) -> Polarizations | None:
    """At relative binning's bin edges or, for the fiducial source, on the whole array."""
    if arguments.get("fiducial") == 1:
        return on_grid(f, binary, arguments)
    return on_sequence(arguments["frequency_bin_edges"], binary, arguments)


def on_nodes(binary: Binary, arguments: Arguments) -> dict[str, Polarizations] | None:
    """At the nodes of the linear and the quadratic basis."""
    if "frequency_nodes" in arguments:
        nodes = arguments["frequency_nodes"]
        linear, quadratic = arguments["linear_indices"], arguments["quadratic_indices"]
    else:
        first, second = arguments["frequency_nodes_linear"], arguments["frequency_nodes_quadratic"]
        nodes, places = np.unique(np.concatenate((first, second)), return_inverse=True)
        linear, quadratic = places[: len(first)], places[len(first) :]
    ctx = context_on(nodes, arguments.get("backend", "cpu"))
    strain = _compute(ctx, binary, arguments, default_f_ref=DEFAULT_F_REF_ROQ)
    if strain is None:
        return None
    plus, cross = strain["plus"], strain["cross"]
    return {
        "linear": {"plus": plus[linear], "cross": cross[linear]},
        "quadratic": {"plus": plus[quadratic], "cross": cross[quadratic]},
    }
