"""Boards checked by the workers of a Dask scheduler."""

import threading
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import nqsolve
from nqsolve.comparisons.crosscheck.one_board import BoardTask
from nqsolve.comparisons.crosscheck.parallel.batches import BatchResults, WorkerLost
from nqsolve.comparisons.crosscheck.parallel.process import CheckingProcess, Setup
from nqsolve.solvers.running.dask_client import asking, begin_task, connect, disconnect

_CENSUS_SECONDS = 2
_IDLE_SECONDS = 5  # after which a worker stops a comparison's solvers, since its client may be dead

_lock = threading.Lock()
_idle: dict[str, dict[CheckingProcess, threading.Timer]] = defaultdict(dict)  # by comparison


class DaskPool:
    batch_seconds = 1.0  # Dask spends about 10 ms on a task

    def __init__(self, setup: Setup, address: str) -> None:
        self._client, self._setup, self._name = connect(address), setup, uuid.uuid4().hex
        self._futures: set[Any] = set()  # Dask cancels a task whose future is dropped
        self._capacity, self._census_time = 0, -float("inf")

    def capacity(self) -> int:
        if time.monotonic() - self._census_time > _CENSUS_SECONDS:
            self._capacity = sum(asking(self._client.nthreads).values())
            self._census_time = time.monotonic()
        return self._capacity

    def submit(
        self, batch: list[BoardTask], deliver: Callable[[Callable[[], BatchResults]], None]
    ) -> None:
        from distributed import KilledWorker

        work = _Work(nqsolve.__version__, self._name, self._setup, batch)
        future = asking(lambda: self._client.submit(work, key=f"boards-{uuid.uuid4().hex}"))

        def collect() -> BatchResults:
            self._futures.discard(future)
            if isinstance(asking(future.exception), KilledWorker | WorkerLost):
                raise WorkerLost
            results: BatchResults = asking(future.result)
            return results

        self._futures.add(future)
        future.add_done_callback(lambda _: deliver(collect))

    def close(self) -> None:
        self._futures.clear()
        disconnect(self._client)


class _Work:
    """A callable object, because Dask would take dataclasses among a task's arguments apart."""

    def __init__(self, version: str, comparison: str, setup: Setup, batch: list[BoardTask]) -> None:
        self._version, self._comparison, self._setup, self._batch = (
            version,
            comparison,
            setup,
            batch,
        )

    def __call__(self) -> BatchResults:
        cancelled = begin_task(self._version)
        process = _take(self._comparison) or CheckingProcess(self._setup, DaskPool.batch_seconds)
        with ThreadPoolExecutor(1) as thread:
            checking = thread.submit(process.check, self._batch)
            while not wait([checking], 0.2).done:
                if cancelled():
                    process.close()
        if checking.exception():
            process.close()
        else:
            _keep(self._comparison, process)
        return checking.result()


def _take(comparison: str) -> CheckingProcess | None:
    with _lock:
        if not _idle[comparison]:
            return None
        process, timer = _idle[comparison].popitem()
    timer.cancel()
    return process


def _keep(comparison: str, process: CheckingProcess) -> None:
    def expire() -> None:
        with _lock:
            unused = _idle[comparison].pop(process, None)
        if unused:
            process.close()

    timer = threading.Timer(_IDLE_SECONDS, expire)
    timer.daemon = True
    with _lock:
        _idle[comparison][process] = timer
    timer.start()
