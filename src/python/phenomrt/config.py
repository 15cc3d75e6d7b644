"""A context's limits and options, and what this machine offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any, NamedTuple

from . import _core

# In the order of the C library's enumerations.
BACKENDS = ("auto", "cpu", "cuda")
WAIT_MODES = ("auto", "spin", "block")
ISAS = tuple(map(str, takewhile(bool, (_core.describe_isa(i)[0] for i in count()))))

_DEFAULTS = _core.default_limits()


def _choose(option: str, value: str, choices: Sequence[str]) -> int:
    if str(value).lower() not in choices:
        raise ValueError(f"{option} is {value!r}: it must be one of {', '.join(choices)}")
    return choices.index(value.lower())


@dataclass(frozen=True)
class Config:
    """The keywords of `Context` and `arena_size`. They are those of `prt_config` in C."""

    max_frequencies: int = _DEFAULTS["max_frequencies"]
    max_batch: int = _DEFAULTS["max_batch"]
    n_streams: int = _DEFAULTS["n_streams"]
    n_threads: int = _DEFAULTS["n_threads"]
    backend: str = "auto"
    device: int = 0
    isa: str = "auto"
    buffer_rows: int = _DEFAULTS["buffer_rows"]
    device_rows: int = _DEFAULTS["device_rows"]
    lock_memory: bool = False
    wait: str = "auto"

    def numbers(self) -> tuple[int, ...]:
        """The fields as the extension module takes them."""
        values = dict(vars(self))
        for option, choices in ("backend", BACKENDS), ("isa", ISAS), ("wait", WAIT_MODES):
            values[option] = _choose(option, values[option], choices)
        for option, value in values.items():
            if not hasattr(value, "__index__"):
                raise TypeError(f"{option} is {value!r}: it must be an integer")
            if not 0 <= value < 2**31:
                raise ValueError(f"{option} is {value}: it must be from 0 to {2**31 - 1}")
        return tuple(values.values())


class ArenaBytes(NamedTuple):
    """The size of an arena's two blocks."""

    host: int
    device: int


class Info(NamedTuple):
    """What a context was given, and where its latest call ran."""

    isa: str
    gpu: str | None
    arena: ArenaBytes
    n_frequencies: int
    last_backend: str | None


class Thresholds(NamedTuple):
    """The work, in bins, from which the automatic back end uses the GPU."""

    pinned: int
    ordinary: int
    batch_pinned: int
    batch_ordinary: int


def arena_size(**options: Any) -> ArenaBytes:
    """The most memory that `Context(**options)` needs. Touches no GPU."""
    return ArenaBytes(*_core.arena_size(Config(**options).numbers()))


def available_isas() -> tuple[str, ...]:
    """The instruction sets that this build and this processor have, the widest last."""
    return tuple(name for i, name in enumerate(ISAS) if name != "auto" and _core.describe_isa(i)[1])


def gpu_count() -> int:
    """The number of usable GPUs. This starts CUDA, which a forked child then cannot use."""
    return _core.count_gpus()[0]
