"""Locks that a fork waits for, so that a child never inherits a context in the middle of a call."""

import os
from collections.abc import Iterator
from threading import RLock
from weakref import WeakSet

_registry = RLock()
_locks: "WeakSet[RLock]" = WeakSet()
_held: "list[RLock]" = []


def fork_safe_lock() -> "RLock":
    """A new lock, which is free in a forked child unless the forking thread held it."""
    lock = RLock()
    with _registry:
        _locks.add(lock)
    return lock


def _release_all() -> None:
    held = _held.copy()
    _held.clear()
    for lock in reversed(held):
        lock.release()


def _hold_all() -> None:
    """Waits for one lock at a time, holding no other, which that one's owner might need first."""
    awaited = _registry
    while True:
        awaited.acquire()
        taken = [awaited]
        for lock in _in_order():
            if not lock.acquire(blocking=False):
                awaited = lock
                break
            taken.append(lock)
        else:
            _held.extend(taken)
            return
        for lock in taken:
            lock.release()


def _in_order() -> "Iterator[RLock]":
    """The registry comes first: the others may be listed only under it."""
    yield _registry
    yield from list(_locks)


os.register_at_fork(before=_hold_all, after_in_parent=_release_all, after_in_child=_release_all)
