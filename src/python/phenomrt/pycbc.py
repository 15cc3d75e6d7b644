"""PyCBC's plug-ins: every model under its name with the suffix _RT, computed on the CPU."""

import math
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np
from pycbc.types import Array, FrequencySeries

from . import queries
from .lal_options import not_implemented, quadrupole_from
from .shared import context_on, shared_context
from .sources import MODELS, PARAMETERS

_SHARED_NAMES = PARAMETERS[: PARAMETERS.index("lambda2") + 1]

# Options of PyCBC that phenomrt lacks: the default, then any value that comes to the same.
_NEUTRAL: dict[str, tuple[Any, ...]] = {
    "phase_order": (-1, 7),
    "amplitude_order": (-1, 0),
    "spin_order": (-1,),
    "tidal_order": (-1,),
    "mode_array": (None,),
    **dict.fromkeys(("eccentricity", "frame_axis", "modes_choice", "side_bands"), (0, None)),
    **{f"dchi{i}": (0, None) for i in (*range(8), "5l", "6l")},
    **{f"dalpha{i}": (0, None) for i in range(1, 6)},
    **{f"dbeta{i}": (0, None) for i in range(1, 4)},
    **{f"{k}{i}": (None, 0) for k in ("lambda_octu", "quadfmode", "octufmode") for i in (1, 2)},
}
_get_options = itemgetter(*_NEUTRAL)
_DEFAULT_OPTIONS = tuple(values[0] for values in _NEUTRAL.values())


def _check_options(p: Mapping[str, Any]) -> None:
    try:
        if _get_options(p) == _DEFAULT_OPTIONS:
            return
    except (KeyError, ValueError):
        pass
    for option, neutral in _NEUTRAL.items():
        value = p.get(option, neutral[0])
        if np.ndim(value) > 0 or value not in neutral:
            raise not_implemented(option, value)


def _source(p: Mapping[str, Any]) -> dict[str, float]:
    source = {name: float(value) for name in _SHARED_NAMES if (value := p.get(name)) is not None}
    if p.get("dquad_mon1") or p.get("dquad_mon2"):
        source["quadrupole1"] = quadrupole_from(p.get("dquad_mon1"))
        source["quadrupole2"] = quadrupole_from(p.get("dquad_mon2"))
    return source


def _model(p: Mapping[str, Any]) -> str:
    return str(p["approximant"]).removesuffix("_INTERP").removesuffix("_RT")


def fd_waveform(**p: Any) -> tuple[Any, Any]:
    """For get_fd_waveform. As in PyCBC's own models, `return_hc=False` may leave h_cross None."""
    _check_options(p)
    model, source = _model(p), _source(p)
    delta_f, f_lower, f_final = float(p["delta_f"]), p["f_lower"], p.get("f_final") or 0.0
    n = queries.uniform_length(model, delta_f, f_lower, f_final, **source)
    ctx = shared_context(n)
    ctx.set_uniform_grid(n, delta_f, f_lower, f_final)
    if node := p.get("long_asc_nodes"):
        # Turning the basis makes each polarisation a detector's response to the unturned two.
        cos, sin = math.cos(2 * node), math.sin(2 * node)
        plus, cross = (
            ctx.waveform(model, detector=True, antenna_plus=a, antenna_cross=b, **source)[0]
            for a, b in ((cos, sin), (-sin, cos))
        )
    else:
        plus, cross = ctx.waveform(model, cross=p.get("return_hc", True), **source)
    epoch = np.float64(-1 / delta_f)
    return (
        FrequencySeries(plus, delta_f, epoch, copy=False),
        None if cross is None else FrequencySeries(cross, delta_f, epoch, copy=False),
    )


def fd_sequence(**p: Any) -> tuple[Any, Any]:
    """For get_fd_waveform_sequence."""
    _check_options(p)
    points = p["sample_points"]
    ctx = context_on(points.numpy() if isinstance(points, Array) else points)
    plus, cross = ctx.waveform(_model(p), **_source(p))
    return Array(plus, copy=False), Array(cross, copy=False)


# PyCBC checks for these before it calls.
vars(fd_waveform)["required"] = ["approximant", "mass1", "mass2", "delta_f", "f_lower"]
vars(fd_sequence)["required"] = ["approximant", "mass1", "mass2", "sample_points"]


def duration(**p: Any) -> float:
    """For get_waveform_filter_length_in_time: an upper bound, in seconds."""
    return queries.duration_bound(p["f_lower"], **_source(p))


def end_frequency(**p: Any) -> float:
    """For get_waveform_end_frequency."""
    return queries.end_frequency(_model(p), **_source(p))


def replace_stock_models() -> None:
    """Makes PyCBC use phenomrt in this process also for the names without _RT."""
    from pycbc.waveform import add_custom_waveform

    for model in MODELS:
        add_custom_waveform(model, fd_waveform, "frequency", force=True)
        add_custom_waveform(model, fd_sequence, "frequency", sequence=True, force=True)
