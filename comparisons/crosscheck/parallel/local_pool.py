"""Boards checked by several processes on this machine."""

import queue
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from nqsolve.comparisons.crosscheck.one_board import BoardTask
from nqsolve.comparisons.crosscheck.parallel.batches import BatchResults
from nqsolve.comparisons.crosscheck.parallel.process import CheckingProcess, Setup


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

    def submit(
        self, batch: list[BoardTask], deliver: Callable[[Callable[[], BatchResults]], None]
    ) -> None:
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
