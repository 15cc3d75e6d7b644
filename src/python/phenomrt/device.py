"""Waveforms that stay on the GPU."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _core
from .dlpack import Borrowed, DeviceArray, borrow_to_write
from .jobs import raise_if_invalid
from .request import STRAIN_TYPES, Request

if TYPE_CHECKING:
    from .context import Context

_Result = TypeVar("_Result")


class _Statuses:
    """The caller's array on the GPU; or the context's pinned one, if the call is to check them."""

    def __init__(self, ctx: "Context", request: Request, stream: int, wait: bool) -> None:
        self._ctx, self._request, self._stream, self._wait = ctx, request, stream, wait
        self._callers: Borrowed | None = None
        self._own: NDArray[np.int32] | None = None
        self.address: int | None = None
        count = request.sources.count
        if request.statuses is not None:
            self._callers = borrow_to_write("statuses", request.statuses, stream, (count,))
            if self._callers.dtype != np.int32:
                raise ValueError("statuses must hold int32")
            self.address = self._callers.address
        elif wait:
            self._own = ctx._pinned_statuses[:count]
            self.address = _core.address_of(self._own)

    def fill(self, outcome: NDArray[np.int32]) -> None:
        """Takes the statuses of work that was done on the host."""
        if self._callers:
            self._callers.upload(outcome)
        if self._own is not None:
            self._own[:] = outcome

    def conclude(self, dtype: np.dtype[Any], *results: Any) -> None:
        """Waits and checks, or makes the later readers of the results wait."""
        if self._wait:
            _core.cuda_synchronize(self._ctx.config.device, self._stream)
            if self._own is not None:
                raise_if_invalid(self._ctx, self._request, self._own, dtype)
            return
        for array in (*results, self._request.statuses):
            if isinstance(array, DeviceArray):
                array.written_on(self._stream)


def _when_free(ctx: "Context", enqueue: Callable[[], _Result]) -> _Result:
    """Host sources are staged in the arena, which may still hold those of earlier calls."""
    try:
        return enqueue()
    except _core.BusyError:
        ctx.synchronize()
        return enqueue()


def _through_host(
    ctx: "Context", request: Request, rows: list[Borrowed], statuses: _Statuses
) -> None:
    """The kernels write in ascending order only. Any other order is restored on the host."""
    outcome = np.zeros(request.sources.count, np.int32)
    strain = ctx.waveform(
        request.model,
        sources=np.atleast_2d(request.sources.on_host()),
        dtype=rows[0].dtype,
        scale=request.output.scale,
        cross=len(rows) == 2,
        detector=request.detector,
        statuses=outcome,
    )
    for borrowed, result in zip(rows, strain, strict=False):
        borrowed.upload(result)
    statuses.fill(outcome)


def waveform(ctx: "Context", request: Request, stream: int, wait: bool) -> tuple[Any, Any]:
    """`Context.waveform_device`, under the context's lock."""
    sources = request.sources
    shape = (*sources.shape, ctx._require_length())
    strain = request.output.arrays(partial(DeviceArray.empty, ctx.config.device), shape)
    rows = [borrow_to_write("out", strain[0], stream, shape)]
    if strain[1] is not None:
        rows.append(borrow_to_write("out", strain[1], stream, shape))
    plus, last = rows[0], rows[-1]
    if plus.dtype not in STRAIN_TYPES or (plus.dtype, plus.stride) != (last.dtype, last.stride):
        raise ValueError("out must hold complex128 or complex64, with the same dtype and strides")
    statuses = _Statuses(ctx, request, stream, wait)
    if not sources.count:
        return strain

    if ctx._order is not None:
        _through_host(ctx, request, rows, statuses)
    else:
        enqueue = partial(
            _core.waveform_device,
            ctx,
            request.model,
            sources.address,
            sources.count,
            plus.address,
            last.address if len(rows) == 2 else None,
            plus.dtype == STRAIN_TYPES[1],
            plus.stride,
            request.output.scale,
            request.detector,
            statuses.address,
            stream,
        )
        _when_free(ctx, enqueue)
    statuses.conclude(plus.dtype, *strain)
    return strain


def prepare(
    ctx: "Context", request: Request, stream: int, wait: bool
) -> tuple[DeviceArray, NDArray[np.uint64]]:
    """`Context.prepare_device`, under the context's lock."""
    ctx._require_length()
    if ctx._order is not None:
        raise ValueError("a kernel's tables need the frequencies in ascending order")
    sources = request.sources
    shape = sources.count, _core.PREPARED_BYTES // np.dtype(np.float64).itemsize
    prepared = DeviceArray.empty(ctx.config.device, shape, np.float64)
    statuses = _Statuses(ctx, request, stream, wait)
    enqueue = partial(
        _core.prepare_device,
        ctx,
        request.model,
        sources.address,
        sources.count,
        prepared.address,
        statuses.address,
        stream,
    )
    tables = _when_free(ctx, enqueue)
    statuses.conclude(STRAIN_TYPES[0], prepared)
    return prepared, np.frombuffer(tables, np.uint64)
