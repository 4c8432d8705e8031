"""Many boards at once, in processes on this machine or on the workers of a Dask scheduler."""

import pickle
import queue
import threading
import time
import uuid
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Protocol

import nqsolve
from nqsolve.comparisons.crosscheck.one_board import BoardChecker, BoardTask
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.results import BoardResult, PendingBoard, SolverInfo
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.running.background import Delivery, in_batches
from nqsolve.solvers.running.dask_client import DaskClient, asking, begin_task
from nqsolve.solvers.running.isolation.channel import Child, ChildLost, IdleProcesses, open_channel
from nqsolve.wording import describe_error, printable

_LARGEST_BATCH = 64
_MOST_DEATHS = 3  # under one board, before it is taken for their cause


@dataclass(frozen=True)
class BatchResults:
    results: list[BoardResult]  # of the batch's first boards: the others must be sent again
    seconds: float


class BoardPool(Protocol):
    batch_seconds: float  # how much work repays the cost of sending it

    def capacity(self) -> int:
        """How many batches it can check at once, just now."""

    def submit(self, batch: list[BoardTask], deliver: Delivery[BatchResults]) -> None: ...

    def close(self) -> None:
        """Abandon the boards that are under way."""


def check_in_batches(
    tasks: Iterator[BoardTask], pool: BoardPool
) -> Iterator[tuple[BoardTask, BoardResult]]:
    """Each task with its result, as it finishes."""
    again, deaths, size = deque[list[BoardTask]](), Counter[PendingBoard](), 1

    def next_batch() -> list[BoardTask]:
        return again.popleft() if again else list(islice(tasks, size))

    for batch, collect in in_batches(next_batch, pool.submit, pool.capacity):
        try:
            done = collect()
        except ChildLost:
            deaths.update(task.pending for task in batch)
            if deaths[board := batch[0].pending] >= _MOST_DEATHS:
                raise GaveUp(f"workers keep dying on the board {printable(board.name)}") from None
            done = BatchResults([], pool.batch_seconds)
        again.extend([task] for task in batch[len(done.results) :])
        fitting = len(done.results) * pool.batch_seconds / max(done.seconds, 1e-6)
        size = max(1, min(int(fitting / 2), 2 * size, _LARGEST_BATCH))
        yield from zip(batch, done.results, strict=False)


@dataclass(frozen=True)
class Setup:
    """What another process, perhaps on another machine, needs to start the same solvers."""

    start: Callable[[], AbstractContextManager[SolverGroup]]
    infos: tuple[SolverInfo, ...]
    folder: Path = field(default_factory=Path.cwd)  # for the relative paths in commands


class CheckingProcess:
    """Started on first use, and again after a death. Only `close` may come from another thread."""

    def __init__(self, setup: Setup, batch_seconds: float) -> None:
        self._setup, self._batch_seconds = setup, batch_seconds
        self._child: Child | None = None
        self._lock, self._closed = threading.Lock(), False

    def check(self, batch: list[BoardTask]) -> BatchResults:
        with self._lock:
            if self._closed:
                raise ChildLost
            setup = None if self._child else self._setup
            folder = self._setup.folder if self._setup.folder.is_dir() else None
            child = self._child = self._child or Child(__name__, cwd=folder)
        try:
            reply: BatchResults | Exception = next(child.ask((setup, batch, self._batch_seconds)))
        except ChildLost:
            self._stop()
            raise
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _stop(self) -> None:
        with self._lock:
            if self._child:
                self._child.close()
            self._child = None


def main() -> None:
    requests, send = open_channel()
    setup, batch, seconds = pickle.load(requests)
    try:
        with setup.start() as solvers, suppress(EOFError):
            _require_same(setup.infos, solvers)
            while True:
                send(_check(BoardChecker(solvers), batch, seconds))
                _, batch, seconds = pickle.load(requests)
    except Exception as error:
        known = isinstance(error, InputError | GaveUp)
        send(error if known else GaveUp(f"a worker failed: {describe_error(error)}"))


def _require_same(infos: tuple[SolverInfo, ...], solvers: SolverGroup) -> None:
    for info in infos:
        if info.name not in solvers.by_name or solvers.by_name[info.name].info != info:
            raise InputError(f"{printable(info.name)} is not the same on every worker")


def _check(checker: BoardChecker, batch: list[BoardTask], seconds: float) -> BatchResults:
    """Once the batch has had its time, its other boards go back, for any worker that is free."""
    start, results = time.monotonic(), list[BoardResult]()
    for task in batch:
        results.append(checker.check(task))
        if time.monotonic() - start > 2 * seconds:
            break
    return BatchResults(results, time.monotonic() - start)


class LocalPool:
    batch_seconds = 0.1

    def __init__(self, setup: Setup, workers: int) -> None:
        self._processes = [CheckingProcess(setup, self.batch_seconds) for _ in range(workers)]
        self._idle = queue.LifoQueue[CheckingProcess]()
        for process in self._processes:
            self._idle.put(process)
        self._threads = ThreadPoolExecutor(workers)

    def capacity(self) -> int:
        return len(self._processes)

    def submit(self, batch: list[BoardTask], deliver: Delivery[BatchResults]) -> None:
        future = self._threads.submit(self._check, batch)
        future.add_done_callback(lambda done: deliver(done.result))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for process in self._processes:
            process.close()

    def _check(self, batch: list[BoardTask]) -> BatchResults:
        process = self._idle.get()
        try:
            return process.check(batch)
        finally:
            self._idle.put(process)


# On a worker, by comparison. They do not wait for long, since their client may be dead.
_idle = IdleProcesses[CheckingProcess](seconds=5)


class DaskPool:
    batch_seconds = 1.0  # Dask spends about 10 ms on a task

    def __init__(self, setup: Setup, address: str) -> None:
        self._client, self._setup, self._name = DaskClient(address), setup, uuid.uuid4().hex

    def capacity(self) -> int:
        return self._client.threads()

    def submit(self, batch: list[BoardTask], deliver: Delivery[BatchResults]) -> None:
        from distributed import KilledWorker

        future = self._client.submit(_Work(self._name, self._setup, batch))

        def collect() -> BatchResults:
            self._client.futures.discard(future)
            if isinstance(asking(future.exception), KilledWorker | ChildLost):
                raise ChildLost
            results: BatchResults = asking(future.result)
            return results

        future.add_done_callback(lambda _: deliver(collect))

    def close(self) -> None:
        self._client.close()


class _Work:
    """A callable object, because Dask would take dataclasses among a task's arguments apart."""

    __name__ = "boards"  # on Dask's dashboard

    def __init__(self, comparison: str, setup: Setup, batch: list[BoardTask]) -> None:
        self._comparison, self._setup, self._batch = comparison, setup, batch
        self._version = nqsolve.__version__

    def __call__(self) -> BatchResults:
        cancelled = begin_task(self._version)
        idle = _idle.take(self._comparison)
        process = idle or CheckingProcess(self._setup, DaskPool.batch_seconds)
        with ThreadPoolExecutor(1) as thread:
            checking = thread.submit(process.check, self._batch)
            while not wait([checking], 0.2).done:
                if cancelled():
                    process.close()
        if checking.exception():
            process.close()
        else:
            _idle.keep(self._comparison, process)
        return checking.result()
