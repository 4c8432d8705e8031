"""The pool that counts units on the workers of a Dask scheduler."""

import time
from collections.abc import Iterable
from typing import Any

import nqsolve
from nqsolve.errors import GaveUp, InputError, Setting
from nqsolve.solvers.backends.simd.count_unit import Tally
from nqsolve.solvers.backends.simd.long_count.memory import default_memory
from nqsolve.solvers.backends.simd.long_count.pool import Batch, Delivery, count_batch
from nqsolve.solvers.backends.simd.masks import Masks, masks_text
from nqsolve.solvers.backends.simd.units import Split
from nqsolve.solvers.running.dask_client import DaskClient, asking, begin_task
from nqsolve.wording import megabytes, plural

_POLL_SECONDS = 0.05
_LONGEST_CONTROL_SECONDS = 600
_DEATHS_TO_BLAME = 4


class Cluster:
    batch_seconds = 0.5  # Dask spends about 10 ms on a task

    def __init__(self, address: str, memory: int | None = None, needed: int = 1) -> None:
        """Each worker may use `memory` bytes, and each of its threads must have `needed`."""
        self._memory, self._needed = memory, needed
        self._client = DaskClient(address)

    def capacity(self) -> int:
        return self._client.threads()

    def submit(self, batch: Batch, split: Split, deliver: Delivery) -> None:
        future = self._count(batch, split)

        def tallies() -> list[Tally]:
            if self._deaths_under(future):
                return [self._insist(masks, split) for masks in batch]
            result: list[Tally] = asking(future.result)
            return result

        future.add_done_callback(lambda _: deliver(batch, tallies))

    def close(self) -> None:
        self._client.close()

    def _count(self, batch: Batch, split: Split) -> Any:
        return self._client.submit(
            count_on_worker, nqsolve.__version__, batch, split, self._memory, self._needed
        )

    def _deaths_under(self, future: Any) -> int:
        """Wait for a task. How many workers died before Dask gave up on it, or 0 if it did not."""
        from distributed import KilledWorker

        _wait_for([future])
        self._client.futures.discard(future)
        error = asking(future.exception) if future.status == "error" else None
        return error.allowed_failures + 1 if isinstance(error, KilledWorker) else 0

    def _insist(self, masks: Masks, split: Split) -> Tally:
        """Resubmit a unit that Dask has given up on, until it is counted or shown to be deadly.

        It runs alone, so that no other unit can be the cause. It is to blame only if workers go on
        dying under it just after a harmless task has lasted for as long.
        """
        _wait_for(self._client.futures)
        deaths, suspicious = 0, None  # `suspicious`: the deaths since a harmless task survived
        while True:
            started, future = time.monotonic(), self._count((masks,), split)
            if not (lost := self._deaths_under(future)):
                tally: Tally = asking(future.result)[0]
                return tally
            deaths += lost
            if suspicious is None:
                seconds = min(time.monotonic() - started, _LONGEST_CONTROL_SECONDS)
                control = self._client.submit(idle_on_worker, nqsolve.__version__, seconds)
                suspicious = None if self._deaths_under(control) else 0
            elif (suspicious := suspicious + lost) >= _DEATHS_TO_BLAME:
                raise GaveUp(
                    f"unit {masks_text(masks)} kills its workers: {deaths} died with only that "
                    "unit to count, while other work survived"
                )


def count_on_worker(
    version: str, batch: Batch, split: Split, memory: int | None, needed: int
) -> list[Tally]:
    cancelled = begin_task(version)
    from distributed import get_worker

    worker = get_worker()
    memory = memory or (worker.memory_manager.memory_limit or 0) // 2 or default_memory()
    threads = worker.state.nthreads
    if memory // threads < needed:
        raise InputError(
            f"this count needs {megabytes(needed)} for each thread, and a worker with "
            f"{plural(threads, 'thread')} may use {megabytes(memory)}: give it fewer, or raise ",
            Setting("memory"),
        )
    return count_batch(batch, split, memory // threads, cancelled)


def idle_on_worker(version: str, seconds: float) -> None:
    end, cancelled = time.monotonic() + seconds, begin_task(version)
    while time.monotonic() < end and not cancelled():
        time.sleep(_POLL_SECONDS)


def _wait_for(futures: Iterable[Any]) -> None:
    while not all(future.done() for future in futures):
        time.sleep(_POLL_SECONDS)
