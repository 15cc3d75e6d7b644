"""What is timed: our cells and their peers. A module's `cases(scene)` gives both."""

import time
from collections.abc import Callable
from timeit import Timer
from typing import NamedTuple

ROUND_SECONDS, ROUNDS, MOST_SECONDS = 5e-4, 12, 0.1


class Work(NamedTuple):
    """The least that one source takes."""

    operations: float
    stored_bytes: float
    batch: int = 1
    on_device: bool = False


class Cell(NamedTuple):
    """Our `call`, which does `count` sources. Its peers are those that do one of `jobs`."""

    interface: str
    feature: str
    call: Callable
    count: int
    jobs: tuple = ()
    work: Work | None = None
    clock: Callable | None = None


class Peer(NamedTuple):
    """Another package's `call`, which does `count` sources."""

    name: str
    job: str
    call: Callable
    count: int
    clock: Callable | None = None


# The jobs of the filter's peers. PyTorch has no models, and rivals both with ready-made templates.
KEPT_FILTER = "kept filter", "PyTorch's filter"
MADE_FILTER = "filter", "PyTorch's filter"

# The name of a peer that does no work, and so is a bound and not a rival.
IDLE = "idle plug-in"


def in_turn(function, sources):
    """The `call` and `count` for a function of one source's keywords."""

    def call():
        for source in sources:
            function(**source)

    return call, len(sources)


def seconds(call, clock=time.perf_counter, warm=False):
    """The least over several rounds. Unless `warm` is set, a long first call stands alone."""
    timer = Timer(call, timer=clock)
    first = timer.timeit(1)
    if first > 5 * MOST_SECONDS and not warm:
        return first
    once = timer.timeit(1)
    number = max(int(ROUND_SECONDS / once), 1)
    rounds = timer.repeat(min(ROUNDS, int(MOST_SECONDS / once)), number)
    return min([once, *(each / number for each in rounds)])
