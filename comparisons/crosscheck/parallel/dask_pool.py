"""Boards checked by the workers of a Dask scheduler."""

import uuid
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

import nqsolve
from nqsolve.comparisons.crosscheck.one_board import BoardTask
from nqsolve.comparisons.crosscheck.parallel.batches import BatchResults, WorkerLost
from nqsolve.comparisons.crosscheck.parallel.process import CheckingProcess, Setup
from nqsolve.solvers.running.dask_client import DaskClient, asking, begin_task
from nqsolve.solvers.running.idle import IdleProcesses

# On a worker, by comparison. They do not wait for long, since their client may be dead.
_idle = IdleProcesses[CheckingProcess](seconds=5)


class DaskPool:
    batch_seconds = 1.0  # Dask spends about 10 ms on a task

    def __init__(self, setup: Setup, address: str) -> None:
        self._client, self._setup, self._name = DaskClient(address), setup, uuid.uuid4().hex

    def capacity(self) -> int:
        return self._client.threads()

    def submit(
        self, batch: list[BoardTask], deliver: Callable[[Callable[[], BatchResults]], None]
    ) -> None:
        from distributed import KilledWorker

        future = self._client.submit(_Work(self._name, self._setup, batch))

        def collect() -> BatchResults:
            self._client.futures.discard(future)
            if isinstance(asking(future.exception), KilledWorker | WorkerLost):
                raise WorkerLost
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
