"""What counts units, and the pool that does it on this machine's threads."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from nqsolve.solvers.backends.simd.count_unit import AMPLE_MEMORY, Tally, count_unit, ready
from nqsolve.solvers.backends.simd.masks import Masks
from nqsolve.solvers.backends.simd.units import Split

Batch = tuple[Masks, ...]
"""Units that are counted one after another, as one task."""

Delivery = Callable[[Batch, Callable[[], list[Tally]]], None]
"""Takes a finished batch and what gives its tallies or raises its error, from any thread."""


class Pool(Protocol):
    batch_seconds: float  # how much work repays the cost of a task

    def capacity(self) -> int:
        """How many batches it can count at once, just now."""

    def submit(self, batch: Batch, split: Split, deliver: Delivery) -> None: ...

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

    def submit(self, batch: Batch, split: Split, deliver: Delivery) -> None:
        ready(join=split.middle > 0)
        future = self._executor.submit(
            count_batch, batch, split, self._memory_each, self._closed.is_set
        )
        future.add_done_callback(lambda done: deliver(batch, done.result))

    def close(self) -> None:
        self._closed.set()
        self._executor.shutdown(wait=False, cancel_futures=True)
