"""PyCBC's plug-ins: every model under its name with the suffix _RT, computed on the CPU."""

import math
import sys
from collections.abc import Mapping
from operator import itemgetter
from typing import Any

import numpy as np
from pycbc.scheme import CPUScheme
from pycbc.types import Array, FrequencySeries

from . import _core
from .jobs import Strain
from .lal_options import not_implemented, quadrupole_from
from .shared import context_on, shared_context
from .sources import MODELS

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
_get_options = itemgetter(*map(sys.intern, _NEUTRAL))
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


def _source(p: dict[str, Any], antenna_plus: float = 0.0, antenna_cross: float = 0.0) -> bytes:
    quadrupoles = quadrupole_from(p.get("dquad_mon1")), quadrupole_from(p.get("dquad_mon2"))
    return _core.pack_pycbc_source(p, *quadrupoles, antenna_plus, antenna_cross)


def _model(p: Mapping[str, Any]) -> str:
    return str(p["approximant"]).removesuffix("_INTERP").removesuffix("_RT")


def _on_uniform_grid(p: dict[str, Any], n: int | None, cross: bool, single: bool = False) -> Strain:
    """The strain in `n` bins, or in as many as LALSimulation returns."""
    _check_options(p)
    model, source = _model(p), _source(p)
    grid = float(p["delta_f"]), p["f_lower"], p.get("f_final") or 0.0
    n = _core.uniform_length(model, source, *grid) if n is None else n
    ctx = shared_context(n)
    ctx.set_uniform_grid(n, *grid)
    if not (node := p.get("long_asc_nodes")):
        return _core.packed_waveform(ctx, model, source, cross, single, False)
    # Turning the basis makes each polarisation a detector's response to the unturned two.
    cos, sin = math.cos(2 * node), math.sin(2 * node)
    plus, turned_cross = (
        _core.packed_waveform(ctx, model, _source(p, *antenna), False, single, True)[0]
        for antenna in ((cos, sin), (-sin, cos))
    )
    return plus, turned_cross


def _series(strain: Any, p: Mapping[str, Any]) -> Any:
    delta_f = float(p["delta_f"])
    return FrequencySeries(strain, delta_f, np.float64(-1 / delta_f), copy=False)


def fd_waveform(**p: Any) -> tuple[Any, Any]:
    """For get_fd_waveform. As in PyCBC's own models, `return_hc=False` may leave h_cross None."""
    plus, cross = _on_uniform_grid(p, None, p.get("return_hc", True))
    return _series(plus, p), None if cross is None else _series(cross, p)


def fd_filter(**p: Any) -> Any:
    """For get_waveform_filter: fills `out` with h_plus, and returns a copy."""
    out = p["out"].data
    out[:] = plus = _on_uniform_grid(p, len(out), False, out.dtype == np.complex64)[0]
    return _series(plus, p)


def fd_sequence(**p: Any) -> tuple[Any, Any]:
    """For get_fd_waveform_sequence."""
    _check_options(p)
    points = p["sample_points"]
    ctx = context_on(points.data if isinstance(points, Array) else points)
    plus, cross = _core.packed_waveform(ctx, _model(p), _source(p), True, False, False)
    return Array(plus, copy=False), Array(cross, copy=False)


# PyCBC checks for these before it calls.
vars(fd_waveform)["required"] = ["approximant", "mass1", "mass2", "delta_f", "f_lower"]
vars(fd_sequence)["required"] = ["approximant", "mass1", "mass2", "sample_points"]


def duration(**p: Any) -> float:
    """For get_waveform_filter_length_in_time: an upper bound, in seconds."""
    return _core.duration_bound(_source(p), p["f_lower"])


def end_frequency(**p: Any) -> float:
    """For get_waveform_end_frequency."""
    return _core.end_frequency(_model(p), _source(p))


def _add_filters(suffix: str) -> None:
    """Without these PyCBC makes a filter from `fd_waveform`, and copies it three times."""
    from pycbc.waveform.waveform import filter_wav

    filter_wav[CPUScheme].update({model + suffix: fd_filter for model in MODELS})


def replace_stock_models() -> None:
    """Makes PyCBC use phenomrt in this process also for the names without _RT."""
    from pycbc.waveform import add_custom_waveform

    for model in MODELS:
        add_custom_waveform(model, fd_waveform, "frequency", force=True)
        add_custom_waveform(model, fd_sequence, "frequency", sequence=True, force=True)
    _add_filters("")


# Filters have no entry point. This comes last, since importing pycbc.waveform loads the others.
_add_filters("_RT")
