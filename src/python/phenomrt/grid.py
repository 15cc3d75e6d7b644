"""Frequencies that the extension module cannot take as they come."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .sources import real_array


def frequency_array(frequencies: ArrayLike) -> NDArray[np.float64]:
    """The frequencies as contiguous doubles."""
    f = np.ascontiguousarray(real_array("the frequencies", frequencies), np.float64)
    if f.ndim != 1:
        raise ValueError(f"the frequencies have the shape {f.shape}: they need one dimension")
    return f


def set_sorted(ctx: _core.Context, given: bytes) -> NDArray[np.intp]:
    """Sets the frequencies in ascending order, and returns the caller's index of each."""
    f = np.frombuffer(given)
    order = f.argsort()
    try:
        _core.set_ascending_frequencies(ctx, f[order])
    except ValueError as error:
        unsorted = re.sub(r"(?<=^frequency )\d+", lambda i: str(order[int(i[0])]), str(error))
        raise ValueError(unsorted) from None
    return order
