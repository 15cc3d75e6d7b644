"""The models' names, and sources' parameters in the layout that the C library reads."""

from collections.abc import Mapping
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core

MODELS: tuple[str, ...] = tuple(map(str, takewhile(bool, map(_core.model_name, count()))))
PARAMETERS: tuple[str, ...] = tuple(_core.SOURCE_DEFAULTS)
ANTENNA_PATTERNS = ("antenna_plus", "antenna_cross")

# Astropy's names for the units, by the name that `real_array` is given.
_UNITS = (
    dict.fromkeys((*PARAMETERS, "calibration"), "")
    | dict.fromkeys(("mass1", "mass2"), "solMass")
    | dict.fromkeys(("inclination", "coa_phase", "ra", "dec", "psi"), "rad")
    | dict.fromkeys(("f_ref", "the frequencies", "frequencies", "edges"), "Hz")
    | {"distance": "Mpc", "distances": "Mpc", "time_shift": "s"}
)


class PhenomPSource(NamedTuple):
    """The precessing models' own parameters, in solar masses, Mpc, radians and Hz."""

    mass1: float
    mass2: float
    chi1_l: float
    chi2_l: float
    chip: float
    theta_j: float
    alpha0: float
    phic: float
    distance: float
    f_ref: float
    lambda1: float = 0.0
    lambda2: float = 0.0
    quadrupole1: float = 0.0
    quadrupole2: float = 0.0


class Traits(NamedTuple):
    """Whether a model takes in-plane spins, takes lambdas, and gives f_ref = 0 its own meaning."""

    precessing: bool
    tidal: bool
    f_ref_optional: bool


def traits_of(model: str) -> Traits:
    """From the C library's table of models."""
    return Traits(*_core.model_traits(model))


def model_name(model: str) -> str:
    """The proper spelling of a model's name, which may be given in any letter case."""
    return MODELS[_core.model_index(model)]


def real_array(name: str, value: Any) -> NDArray[Any]:
    """Refuses what NumPy would make real by dropping something: a mask or an imaginary part.

    An Astropy quantity is converted to the parameter's unit.
    """
    if hasattr(value, "to_value") and name in _UNITS:
        try:
            value = value.to_value(_UNITS[name])
        except ValueError as error:
            raise ValueError(f"{name} has the wrong kind of unit: {error}") from None
    array = np.asarray(value)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be real numbers, not {array.dtype.name}")
    if hasattr(value, "recordmask") and value.mask.any():
        raise ValueError(f"{name} has masked values")
    return array


def _column(name: str, value: Any) -> NDArray[Any]:
    if name not in PARAMETERS:
        raise TypeError(f"there is no parameter {name!r}: they are {', '.join(PARAMETERS)}")
    array = real_array(name, value)
    if array.ndim > 1:
        raise ValueError(f"{name} has the shape {array.shape}: give one value per source")
    return array


def _source_columns(
    parameters: Mapping[str, Any],
) -> tuple[dict[str, NDArray[Any]], tuple[int, ...]]:
    """The parameters that are given, as arrays, and the shape that they share."""
    columns = {k: _column(k, value) for k, value in parameters.items() if value is not None}
    if "mass1" not in columns or "mass2" not in columns:
        raise TypeError("a source needs mass1 and mass2")
    shapes = {column.shape for column in columns.values()} - {()}
    if len(shapes) > 1:
        shapes.discard((1,))
    if len(shapes) > 1:
        lengths = ", ".join(f"{k} has {v.size}" for k, v in columns.items() if v.ndim)
        raise ValueError(f"the arrays of parameters differ in length: {lengths}")
    return columns, shapes.pop() if shapes else ()


def pack_rows(parameters: dict[str, Any], **more: Any) -> NDArray[np.float64]:
    """Rows of `PARAMETERS`, followed by any more columns, which may have several dimensions."""
    rows: NDArray[np.float64] | None = _core.pack_plain_rows(parameters, more)
    if rows is not None:
        return rows
    columns, shape = _source_columns(parameters)
    more = {name: real_array(name, value) for name, value in more.items()}
    shape = np.broadcast_shapes(shape, *(column.shape for column in more.values()))

    def plain(column: NDArray[Any]) -> Any:
        if not column.ndim:
            return float(column)
        whole = column if column.shape == shape else np.broadcast_to(column, shape)
        return np.require(whole.reshape(-1), float, "A")

    packed: NDArray[np.float64] = _core.pack_plain_rows(
        *({name: plain(column) for name, column in each.items()} for each in (columns, more))
    )
    return packed.reshape(*shape, packed.shape[-1])


def pack_sources(**parameters: Any) -> NDArray[np.float64]:
    """A row of `PARAMETERS` for each source, to pass as `sources=`, here or from the GPU.

    Numbers and arrays of one length may be mixed. With no array the result is a single row, of one
    dimension. A parameter that is None takes its default.
    """
    return pack_rows(parameters)


def pack_one(parameters: Mapping[str, Any]) -> bytes | NDArray[np.float64]:
    """`pack_sources` for the calls that take one source, and quicker for plain numbers."""
    return _core.pack_plain_source(**parameters) or pack_sources(**parameters)


def check_packed_shape(shape: tuple[int, ...]) -> None:
    """Raises unless this is the shape of a result of `pack_sources`."""
    if len(shape) not in (1, 2) or shape[-1] != len(PARAMETERS):
        raise ValueError(f"sources has the shape {shape}: make it with phenomrt.pack_sources")
