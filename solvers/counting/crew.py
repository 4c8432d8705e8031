"""What counts units, and the crew that does it on this machine's threads."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from nqsolve.solvers.counting.work import Tally, count_unit, ready
from nqsolve.solvers.simd.masks import Masks

Parcel = tuple[Masks, ...]
"""Units that are counted one after another, as one task."""

Delivery = Callable[[Parcel, Callable[[], list[Tally]]], None]
"""Takes a finished parcel and what gives its tallies or raises its error, from any thread."""


class Crew(Protocol):
    parcel_seconds: float  # how much work repays the cost of a task

    def hands(self) -> int:
        """How many parcels it can count at once, just now."""

    def submit(self, parcel: Parcel, middle: int, deliver: Delivery) -> None: ...

    def close(self) -> None:
        """Abandon the units that are under way."""


def count_parcel(parcel: Parcel, middle: int, stopped: Callable[[], bool]) -> list[Tally]:
    return [count_unit(masks, middle, stopped) for masks in parcel]


class Threads:
    parcel_seconds = 0.0

    def __init__(self, jobs: int) -> None:
        self._jobs, self._closed = jobs, threading.Event()
        self._pool = ThreadPoolExecutor(jobs)

    def hands(self) -> int:
        return self._jobs

    def submit(self, parcel: Parcel, middle: int, deliver: Delivery) -> None:
        ready(join=middle > 0)
        future = self._pool.submit(count_parcel, parcel, middle, self._closed.is_set)
        future.add_done_callback(lambda done: deliver(parcel, done.result))

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
