"""What counts units, on this machine's threads or on a Dask cluster, and with how much memory."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import psutil

import nqsolve
from nqsolve.errors import GaveUp, InputError, Setting
from nqsolve.solvers.backends.simd.count_unit import AMPLE_MEMORY, Tally, count_unit, ready
from nqsolve.solvers.backends.simd.masks import Masks, masks_text
from nqsolve.solvers.backends.simd.units import Split
from nqsolve.solvers.running.background import Delivery
from nqsolve.solvers.running.dask_client import DaskClient, asking, begin_task
from nqsolve.wording import megabytes, plural

Batch = tuple[Masks, ...]
"""Units that are counted one after another, as one task."""


class Pool(Protocol):
    batch_seconds: float  # how much work repays the cost of a task

    def capacity(self) -> int:
        """How many batches it can count at once, just now."""

    def submit(self, batch: Batch, split: Split, deliver: Delivery[list[Tally]]) -> None: ...

    def close(self) -> None:
        """Abandon the units that are under way."""


def count_batch(
    batch: Batch, split: Split, memory: int, stopped: Callable[[], bool]
) -> list[Tally]:
    return [count_unit(masks, split, memory, stopped) for masks in batch]


class Threads:
    batch_seconds = 0.0

    def __init__(self, jobs: int, memory_each: int = AMPLE_MEMORY) -> None:
        self._memory_each = memory_each
        self._jobs, self._closed = jobs, threading.Event()
        self._executor = ThreadPoolExecutor(jobs)

    def capacity(self) -> int:
        return self._jobs

    def submit(self, batch: Batch, split: Split, deliver: Delivery[list[Tally]]) -> None:
        ready(join=split.middle > 0)
        future = self._executor.submit(
            count_batch, batch, split, self._memory_each, self._closed.is_set
        )
        future.add_done_callback(lambda done: deliver(done.result))

    def close(self) -> None:
        self._closed.set()
        self._executor.shutdown(wait=False, cancel_futures=True)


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

    def submit(self, batch: Batch, split: Split, deliver: Delivery[list[Tally]]) -> None:
        future = self._count(batch, split)

        def tallies() -> list[Tally]:
            if self._deaths_under(future):
                return [self._insist(masks, split) for masks in batch]
            result: list[Tally] = asking(future.result)
            return result

        future.add_done_callback(lambda _: deliver(tallies))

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


_GROUPS, _OWN_GROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def default_memory() -> int:
    """Half of what is free, or of the limit of this container or batch job if that is less."""
    return int(min([psutil.virtual_memory().available, *_limits()])) // 2


def require_memory(memory: int, needed: int) -> None:
    """Refuse a count that may not use the bytes that one thread needs."""
    if memory < needed:
        enough = megabytes(needed + 500_000)  # rounded up, so that this figure is accepted
        raise InputError(
            f"this count needs {enough} for one thread, and may use only "
            f"{megabytes(memory)}: raise ",
            Setting("memory"),
        )


def _limits() -> Iterator[int]:
    """Those of Linux's control groups, in either version: this process's, and all above it."""
    with suppress(OSError):
        for line in _OWN_GROUPS.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            file = {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controllers)
            group = Path(name.lstrip("/"))
            for folder in (group, *group.parents) if file else ():
                with suppress(OSError, ValueError):  # absent, or "max"
                    yield int((_GROUPS / controllers / folder / str(file)).read_text())
