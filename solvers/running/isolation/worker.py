"""A backend in a process of its own, kept for the next board and replaced after a kill."""

import os
import subprocess
import tempfile
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Placement
from nqsolve.outcome import Failed, Stopped, StopReason
from nqsolve.solvers.running.background import awaited
from nqsolve.solvers.running.isolation.channel import Child, ChildLost
from nqsolve.solvers.running.isolation.protocol import PADDING, Misfit, Reply, Request, spool_shape
from nqsolve.solvers.running.isolation.supervisor import Supervisor, Watch, describe_exit

STARTUP_SECONDS = 120.0  # added to a time limit until imports and compilation are done

_CHILD = "nqsolve.solvers.running.isolation.child"
_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
_BATCH_BYTES = 1 << 20


class Worker:
    def __init__(self, supervisor: Supervisor) -> None:
        self.misfits: list[Placement] = []
        self._supervisor = supervisor
        self._child: Child | None = None
        descriptor, self._spool_path = tempfile.mkstemp(dir=supervisor.folder)
        self._spool = os.fdopen(descriptor, "r+b", buffering=0)
        self._code, self._padded = "B", False
        self._n = self._start = self._end = 0  # the last run's size, and its part of the spool

    def close(self) -> None:
        self._stop()
        self._spool.close()

    def run(self, request: Request, timeout: float | None, memory: int | None) -> Reply:
        """Run one search. Its placements are then in `batches()` and `misfits`."""
        begun = perf_counter()
        if self._child and self._child.process.poll() is not None:
            self._stop()
        if self._child is None or self._end > _BATCH_BYTES:
            self._end = self._spool.truncate(0)
        (self._code, self._n), self._start, self.misfits = spool_shape(request.board), self._end, []
        self._padded = not request.board.is_classic
        threads = dict.fromkeys(_THREAD_LIMITS, str(request.jobs))
        child = self._child = self._child or Child(
            _CHILD, self._spool_path, supervisor=self._supervisor, env=threads
        )
        with self._supervisor.watching(Watch(child.process, memory=memory)) as watch:
            converse = partial(self._converse, child, request, watch, timeout)
            # On Windows, Ctrl-C does not end a read from a pipe.
            reply, solving = awaited(converse, watch.kill) if os.name == "nt" else converse()
        ended = perf_counter()
        if reply is None and not watch.breach:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(1)  # its pipe closes a moment before it has an exit status
        status = self._stop() if reply is None or reply.retiring or watch.breach else 0
        self._end = self._spool.seek(0, os.SEEK_END)
        if reply is None:
            reply = Reply(Failed(f"{describe_exit(status)} before it had finished"))
            reply.seconds = round(ended - solving, 4) if solving else None
        reply.startup_seconds = round((solving or ended) - begun, 4)
        reply.peak_bytes = max(reply.peak_bytes or 0, watch.peak_bytes) or None
        if breach := watch.breach or _passed_limit(reply, timeout, memory):
            spooled = self.spooled_bytes // self._record_bytes
            reply.outcome = Stopped(breach, spooled + len(self.misfits))
        return reply

    def batches(self) -> Iterator[NDArray[np.integer] | list[Placement]]:
        """The last run's placements, one in each row, less any that a kill tore."""
        size = self._record_bytes
        left = self.spooled_bytes // size
        self._spool.seek(self._start)
        while left:
            rows = min(left, max(1, _BATCH_BYTES // size))
            data = self._spool.read(rows * size)
            batch = np.frombuffer(data, self._code).reshape(rows, self._n)
            yield _unpadded(batch.tolist()) if self._padded else batch
            left -= rows

    def placements(self) -> list[Placement]:
        """The same as `batches()`, and much quicker for a handful."""
        if not (size := self.spooled_bytes - self.spooled_bytes % self._record_bytes):
            return []
        self._spool.seek(self._start)
        columns = array(self._code, self._spool.read(size))
        placements = list(zip(*[iter(columns)] * self._n, strict=True))
        return _unpadded(placements) if self._padded else placements

    @property
    def spooled_bytes(self) -> int:
        return self._end - self._start

    @property
    def _record_bytes(self) -> int:
        return max(1, self._n * (1 if self._code == "B" else 4))

    def _converse(
        self, child: Child, request: Request, watch: Watch, timeout: float | None
    ) -> tuple[Reply | None, float | None]:
        """The worker's reply, or None if it died first; and when it began to solve."""
        solving = None
        watch.allow(timeout and timeout + STARTUP_SECONDS)
        with suppress(ChildLost):
            for message in child.ask(request):
                if isinstance(message, Reply):
                    return message, solving
                if isinstance(message, Misfit):
                    self.misfits.append(message.placement)
                else:
                    solving = perf_counter()
                    watch.allow(timeout)
                    watch.peak_bytes = 0  # compiling may have taken more than solving will
        return None, solving

    def _stop(self) -> int:
        child, self._child = self._child, None
        if child is None:
            return 0
        child.close()
        return child.process.wait()


def _unpadded(rows: Iterable[Sequence[int]]) -> list[Placement]:
    return [tuple(number for number in row if number != PADDING) for row in rows]


def _passed_limit(reply: Reply, timeout: float | None, memory: int | None) -> StopReason | None:
    """A limit holds also for a run that ended between two looks of the watchdog."""
    if isinstance(reply.outcome, Failed):
        return None
    if memory and (reply.peak_bytes or 0) > memory:
        return StopReason.MEMORY
    return StopReason.TIME if timeout and (reply.seconds or 0) > timeout else None
