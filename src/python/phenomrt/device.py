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


def _borrow_statuses(ctx: "Context", request: Request, stream: int, wait: bool) -> Borrowed | None:
    """The caller's array, or the context's own if the call is to check them."""
    shape, statuses = (request.sources.count,), request.statuses
    if statuses is None and not wait:
        return None
    if statuses is None:
        room = ctx._device_statuses
        statuses = DeviceArray(room, room.address, room.device, shape, np.int32)
    borrowed = borrow_to_write("statuses", statuses, stream, shape)
    if borrowed.dtype != np.int32:
        raise ValueError("statuses must hold int32")
    return borrowed


def _when_free(ctx: "Context", enqueue: Callable[[], _Result]) -> _Result:
    """Host sources are staged in the arena, which may still hold those of earlier calls."""
    try:
        return enqueue()
    except _core.BusyError:
        ctx.synchronize()
        return enqueue()


def _mark_written(stream: int, *arrays: Any) -> None:
    for array in arrays:
        if isinstance(array, DeviceArray):
            array.written_on(stream)


def _await(ctx: "Context", request: Request, statuses: Borrowed, dtype: np.dtype[Any]) -> None:
    outcome = statuses.download()
    if request.statuses is None:
        raise_if_invalid(ctx, request, outcome, dtype)


def _through_host(
    ctx: "Context", request: Request, rows: list[Borrowed], statuses: Borrowed | None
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
    if statuses:
        statuses.upload(outcome)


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
    statuses = _borrow_statuses(ctx, request, stream, wait)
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
            plus.dtype == np.complex64,
            plus.stride,
            request.output.scale,
            request.detector,
            statuses.address if statuses else None,
            stream,
        )
        _when_free(ctx, enqueue)
    if wait and statuses:
        _await(ctx, request, statuses, plus.dtype)
    else:
        _mark_written(stream, *strain, request.statuses)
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
    statuses = _borrow_statuses(ctx, request, stream, wait)
    enqueue = partial(
        _core.prepare_device,
        ctx,
        request.model,
        sources.address,
        sources.count,
        prepared.address,
        statuses.address if statuses else None,
        stream,
    )
    tables = _when_free(ctx, enqueue)
    if wait and statuses:
        _await(ctx, request, statuses, STRAIN_TYPES[0])
    else:
        _mark_written(stream, prepared, request.statuses)
    return prepared, np.frombuffer(tables, np.uint64)
