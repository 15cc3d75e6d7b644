"""Waveforms into host memory, at once or as submitted jobs."""

from contextlib import AbstractContextManager, nullcontext, suppress
from enum import IntEnum
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .dlpack import DEFAULT_STREAM
from .request import Request

if TYPE_CHECKING:
    from .context import Context

# The second is None if only one array was asked for.
Strain = tuple[NDArray[Any], NDArray[Any] | Any]

_SINGLE_SOURCE = -1


class Status(IntEnum):
    """What a source of a batch came to. All but OK have a row of zeros."""

    OK = _core.OK
    ABOVE_CUTOFF = _core.ABOVE_CUTOFF
    INVALID = _core.ERROR_PARAMETER


def raise_if_invalid(
    ctx: "Context", request: Request, statuses: NDArray[np.int32], dtype: np.dtype[Any]
) -> None:
    """Raises for a batch's first invalid source, or for any failure of a single source.

    A batch keeps only statuses, so the source is run again for the C library's message.
    """
    if not np.count_nonzero(statuses):
        return
    batch = bool(request.sources.shape)
    failed = np.flatnonzero(statuses == Status.INVALID if batch else statuses)
    if not len(failed):
        return
    row = np.atleast_2d(request.sources.on_host())[failed[0]]
    arguments = np.empty(ctx.n_frequencies, dtype), None, request.output.scale, request.detector
    reason = "it is invalid"
    try:
        _core.run(
            ctx, request.model, _core.address_of(row), _SINGLE_SOURCE, *arguments, None, False
        )
    except _core.SourceError as error:
        reason = str(error)
    raise _core.SourceError(f"source {failed[0]}: {reason}" if batch else reason)


def _host_statuses(request: Request) -> NDArray[np.int32]:
    given, count = request.statuses, request.sources.count
    if given is None:
        return np.zeros(count, np.int32)
    if not (
        isinstance(given, np.ndarray)
        and (given.dtype, given.shape) == (np.int32, (count,))
        and given.flags.carray
    ):
        raise ValueError(f"statuses must be a writable, contiguous int32 array of length {count}")
    return given


class Job:
    """A waveform or batch from `Context.submit`. Leave its arrays alone until it is done."""

    _ticket = 0

    def __init__(self, ctx: "Context", request: Request, submit: bool) -> None:
        self._ctx, self._request = ctx, request
        self._error: Exception | None = None
        self._statuses = _host_statuses(request)
        sources = request.sources
        request.check_count(ctx.config.max_batch)
        self._address = sources.address
        self._count = sources.count if sources.shape else _SINGLE_SOURCE
        if sources.on_gpu:
            self._await_gpu_sources()
        with ctx.lock:
            shape = (*sources.shape, ctx._require_length())
            self._strain: Strain = request.output.arrays(partial(_core.empty_strain, ctx), shape)
            self._order = ctx._order
            with self._tolerating_a_batch():
                self._ticket = _core.run(
                    ctx,
                    request.model,
                    self._address,
                    self._count,
                    *self._strain,
                    request.output.scale,
                    request.detector,
                    _core.address_of(self._statuses),
                    submit,
                )
            if not submit:
                self._conclude()

    def _tolerating_a_batch(self) -> AbstractContextManager[None]:
        """Whether a batch's failures raise is decided afterwards, from its statuses."""
        return suppress(_core.SourceError) if self._request.sources.shape else nullcontext()

    def _await_gpu_sources(self) -> None:
        """The library reads a batch on streams of its own, and a single source on the CPU."""
        self._ctx._require_gpu()
        if self._request.sources.shape:
            _core.cuda_synchronize(self._ctx.config.device, DEFAULT_STREAM)
        else:
            self._row = self._request.sources.on_host()
            self._address = _core.address_of(self._row)

    def _conclude(self) -> None:
        if self._order is not None:
            _core.restore_order(self._order, *self._strain, self._count)
        if self._request.statuses is None and self._request.sources.shape:
            dtype = np.asarray(self._strain[0]).dtype
            raise_if_invalid(self._ctx, self._request, self._statuses, dtype)

    def _collect(self, wait: bool) -> bool:
        with self._ctx.lock:
            if not self._ticket:
                return True
            try:
                with self._tolerating_a_batch():
                    if not _core.collect(self._ctx, self._ticket, wait):
                        return False
                self._conclude()
            except (ValueError, RuntimeError) as error:
                self._error = error
            self._ticket = 0
            return True

    def done(self) -> bool:
        """Whether the job has ended, in which case its stream is free again. Does not wait."""
        return self._collect(wait=False)

    def result(self) -> Strain:
        """Waits, and returns or raises what `Context.waveform` would have."""
        self._collect(wait=True)
        if self._error:
            raise self._error
        return self._strain

    def __del__(self) -> None:
        # The GPU must not go on writing into arrays that are about to be freed.
        if self._ticket:
            self._collect(wait=True)
