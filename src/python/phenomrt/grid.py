"""The frequencies as the caller gave them. The C library holds them in ascending order."""

import re

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .sources import real_array


def _set_sorted(ctx: _core.Context, f: NDArray[np.float64]) -> NDArray[np.intp]:
    order = np.argsort(f, kind="stable")
    try:
        _core.set_frequencies(ctx, f[order])
    except ValueError as error:
        unsorted = re.sub(r"(?<=^frequency )\d+", lambda i: str(order[int(i[0])]), str(error))
        raise ValueError(unsorted) from None
    return order


class Grid:
    """A context's record of its frequencies. Change it only under the context's lock."""

    def __init__(self) -> None:
        self.n = 0
        self.uniform: tuple[float, float, float, int] | None = None
        # The caller's index of each sorted frequency, unless they were sorted already.
        self.order: NDArray[np.intp] | None = None
        self._given = bytearray()

    def frequencies(self) -> NDArray[np.float64]:
        """A copy of the frequencies."""
        if self.uniform:
            return np.arange(self.n, dtype=np.float64) * self.uniform[0]
        return np.frombuffer(self._given).copy()

    def set_sequence(self, ctx: _core.Context, frequencies: ArrayLike) -> None:
        """Sets frequencies in any order. Setting the same ones again costs only a comparison."""
        f = np.ascontiguousarray(real_array("the frequencies", frequencies), np.float64)
        if f.ndim != 1:
            raise ValueError(f"the frequencies have the shape {f.shape}: they need one dimension")
        if self._given and self._given == f.data:
            return
        try:
            _core.set_frequencies(ctx, f)
            self.order = None
        except ValueError:
            self.order = _set_sorted(ctx, f)
        ctx._reordered = self.order is not None
        self.n, self.uniform = len(f), None
        self._given = bytearray(f.data)

    def set_uniform(self, ctx: _core.Context, uniform: tuple[float, float, float, int]) -> None:
        """Sets a grid from its spacing, band and length."""
        if uniform != self.uniform:
            _core.set_uniform_grid(ctx, *uniform)
            ctx._reordered = False
            self.n, self.uniform, self.order = uniform[3], uniform, None
            self._given.clear()
