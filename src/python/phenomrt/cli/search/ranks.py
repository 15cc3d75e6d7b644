"""The processes of an MPI job, or the only one."""

import os
from collections.abc import Callable
from typing import Any, TypeVar

from ..common import require_package

_Result = TypeVar("_Result")

# Set by Open MPI, by MPICH and its relatives, and by launchers that use PMIx.
_RANK_VARIABLES = ("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK")


class Ranks:
    """MPI is started only under a launcher."""

    def __init__(self) -> None:
        self.rank, self.size, self.local_rank = 0, 1, 0
        self._world: Any = None
        if any(name in os.environ for name in _RANK_VARIABLES):
            require_package("mpi4py", "a search under MPI", "mpi")
            from mpi4py import MPI

            self._world = MPI.COMM_WORLD
            self.rank, self.size = self._world.rank, self._world.size
            self.local_rank = self._world.Split_type(MPI.COMM_TYPE_SHARED).rank

    def together(self, step: Callable[[], _Result]) -> _Result:
        """Runs a step on every rank. If it fails on any, all leave, and none waits for ever."""
        if self._world is None:
            return step()
        failure = None
        try:
            result = step()
        except Exception as error:
            failure = error
        failed = self._world.allgather(failure is not None)
        if not any(failed):
            return result
        if failure and self.rank == failed.index(True):
            raise failure
        # A status of failure would have the launcher kill the rank that is giving the reason.
        raise SystemExit(0)

    def gather(self, part: _Result) -> list[_Result]:
        """Every rank's part on rank 0, and nothing on the others."""
        return [part] if self._world is None else self._world.gather(part) or []
