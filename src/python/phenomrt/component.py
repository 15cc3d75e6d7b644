"""What the matched filter and the likelihood share: each owns a context."""

from typing import Self

from . import _core
from .config import BACKENDS


class Component:
    """An object with an arena of its own."""

    _ctx: _core.Context

    def close(self) -> None:
        """Releases the arena."""
        with self._ctx.lock:
            if self._ctx._arena is not None:
                _core.close(self._ctx)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def last_backend(self) -> str | None:
        """Where the latest call ran: "cpu", "cuda", or None before any."""
        last = _core.get_info(self._ctx)[-1]
        return BACKENDS[last] if last else None
