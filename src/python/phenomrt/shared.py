"""Contexts for callers that hold none: one for each thread, made on first use and grown at need."""

import os
import threading
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from .context import Context
from .jobs import Job, Strain
from .request import Request

_SMALLEST_GRID = 4096


class _SharedContext(Context):
    def _general_waveform(self, model: str, **arguments: Any) -> Strain:
        """Passes a batch that is too large on to a larger context."""
        ctx: Context = self
        request = Request(model, **arguments)
        if request.sources.count > self.config.max_batch:
            ctx = shared_context(0, self.config.backend, request.sources.count)
            ctx._set_grid(self._grid)
        return Job(ctx, request, submit=False).result()


class _Contexts(threading.local):
    def __init__(self) -> None:
        self.by_backend: dict[str, Context] = {}


_contexts = _Contexts()
os.register_at_fork(after_in_child=lambda: _contexts.by_backend.clear())


def shared_context(n_frequencies: int, backend: str = "cpu", batch: int = 1) -> Context:
    """This thread's context, with room for the sizes given. Set its frequencies before each use."""
    ctx = _contexts.by_backend.get(backend)
    if ctx and n_frequencies <= ctx.config.max_frequencies and batch <= ctx.config.max_batch:
        return ctx
    # A quarter to spare keeps a slowly growing caller from making a context for each call.
    ctx = _contexts.by_backend[backend] = _SharedContext(
        max(n_frequencies * 5 // 4, ctx.config.max_frequencies if ctx else _SMALLEST_GRID),
        max_batch=max(batch * 5 // 4, ctx.config.max_batch if ctx else 1),
        backend=backend,
        buffer_rows=0,
        device_rows=0,
    )
    return ctx


def context_on(frequencies: ArrayLike, backend: str = "cpu") -> Context:
    """`shared_context`, set to these frequencies."""
    try:  # Measuring the frequencies first would take a tenth of a short call.
        ctx = _contexts.by_backend[backend]
        ctx.set_frequencies(frequencies)
        return ctx
    except (KeyError, ValueError):
        f = np.asanyarray(frequencies)
    ctx = shared_context(f.size, backend)
    ctx.set_frequencies(f)
    return ctx


def _general_waveform(
    model: str, frequencies: ArrayLike, *, backend: str = "cpu", **parameters: Any
) -> Strain:
    """Takes the calls of `waveform` that are more than one source in plain numbers."""
    return context_on(frequencies, backend).waveform(model, **parameters)


# The extension module's function calls these two.
vars(_core).update(_context_on=context_on, _general_waveform=_general_waveform)
waveform = _core.waveform
