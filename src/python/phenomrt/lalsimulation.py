"""SimIMRPhenomPFrequencySequence with a buffer, as the ADACS GPU branch of LALSuite has it.

LALSuite itself is not needed.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .context import Context
from .lal_options import read_options
from .shared import context_on

# LALSuite's values.
IMRPhenomPv1_V, IMRPhenomPv2_V, IMRPhenomPv2NRTidal_V = 0, 1, 2
NRTidal_V, NRTidalv2_V, NoNRT_V = 0, 1, 6
MSUN_SI = 1.9884098706980507e30
PC_SI = 3.085677581491367e16

_MEGAPARSEC = 1e6 * PC_SI
_MATTER = ("lambda1", "lambda2", "quadrupole1", "quadrupole2")
_NO_MATTER = (0.0,) * len(_MATTER)
_BLACK_HOLE_MODELS = {IMRPhenomPv1_V: "IMRPhenomP", IMRPhenomPv2_V: "IMRPhenomPv2"}
_TIDAL_MODELS = {NRTidal_V: "IMRPhenomPv2_NRTidal", NRTidalv2_V: "IMRPhenomPv2_NRTidalv2"}


@dataclass(slots=True, eq=False)
class Sequence:
    """Stands in for a COMPLEX16Sequence."""

    data: NDArray[np.complex128]

    @property
    def length(self) -> int:
        return len(self.data)


@dataclass(slots=True, eq=False)
class FrequencySeries:
    """Stands in for a COMPLEX16FrequencySeries. The strain is `.data.data`."""

    data: Sequence
    f0: float
    deltaF: float = 0.0
    epoch: float = 0.0


def PhenomPCore_buffer(n_freq_max: int, n_streams: int = 0) -> Context:
    """A buffer for up to `n_freq_max` frequencies, which uses a GPU where that is faster."""
    return Context(n_freq_max, n_streams=max(n_streams, 0), buffer_rows=0, device_rows=0)


def free_PhenomPCore_buffer(buf: Context | None) -> None:
    """Frees a buffer. Using it afterwards raises a ValueError."""
    if buf is not None:
        buf.close()


def _model(version: int, tides: int) -> str:
    tidal = version == IMRPhenomPv2NRTidal_V
    model = _TIDAL_MODELS.get(tides) if tidal else _BLACK_HOLE_MODELS.get(version)
    if model is None:
        detail = f" with NRTidal_version {tides}" if tidal else ""
        raise ValueError(f"phenomrt has no IMRPhenomP version {version!r}{detail}")
    return model


def _matter(extra_params: Any) -> tuple[float, ...]:
    return tuple(map(read_options(extra_params).get, _MATTER, _NO_MATTER))


def _last_arguments(
    NRTidal_version: int = NRTidal_V, extra_params: Any = None, buf: Context | None = None
) -> tuple[int, Any, Context | None]:
    if buf is not None and not isinstance(buf, Context):
        raise TypeError(f"buf is {buf!r}: it must come from PhenomPCore_buffer, or be None")
    return NRTidal_version, extra_params, buf


def SimIMRPhenomPFrequencySequence(
    freqs: Any,
    chi1_l: float,
    chi2_l: float,
    chip: float,
    thetaJ: float,
    m1_SI: float,
    m2_SI: float,
    distance: float,
    alpha0: float,
    phic: float,
    f_ref: float,
    version: int,
    *rest: Any,
    **named: Any,
) -> tuple[FrequencySeries, FrequencySeries]:
    """h_plus and h_cross at `freqs`, an array or a REAL8Vector, from masses in kg and metres.

    After `version` come `extra_params, buf`, or `NRTidal_version, extra_params, buf`. Both may be
    None. Without a buffer the call runs on the CPU.
    """
    if rest and not hasattr(rest[0], "__index__"):
        rest = (named.pop("NRTidal_version", NRTidal_V), *rest)
    tides, extra_params, buf = _last_arguments(*rest, **named)
    lambda1, lambda2, quad1, quad2 = _NO_MATTER if extra_params is None else _matter(extra_params)
    # In the order of PhenomPSource, which would take a fifth of a short call to make.
    source = (
        float(m1_SI) / MSUN_SI, float(m2_SI) / MSUN_SI, chi1_l, chi2_l, chip, thetaJ, alpha0, phic,
        float(distance) / _MEGAPARSEC, f_ref, lambda1, lambda2, quad1, quad2,
    )  # fmt: skip
    f = np.asanyarray(freqs.data if hasattr(freqs, "length") else freqs)
    if buf is None:
        plus, cross = _core.phenomp_waveform(context_on(f), _model(version, tides), source)
    else:
        with buf.lock:
            buf.set_frequencies(f)
            plus, cross = _core.phenomp_waveform(buf, _model(version, tides), source)
    f0 = f.item(0)
    return FrequencySeries(Sequence(plus), f0), FrequencySeries(Sequence(cross), f0)
