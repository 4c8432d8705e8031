"""What counts units, and the crew that does it on this machine's threads."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol

from nqsolve.solvers.counting.work import Tally, count_unit, ready
from nqsolve.solvers.simd.masks import Masks

Delivery = Callable[[Masks, Callable[[], Tally]], None]
"""Takes a finished unit and what gives its tally or raises its error. Any thread may call it."""


class Crew(Protocol):
    def hands(self) -> int:
        """How many units it can count at once, just now."""

    def submit(self, masks: Masks, middle: int, deliver: Delivery) -> None: ...

    def close(self) -> None:
        """Abandon the units that are under way."""


class Threads:
    def __init__(self, jobs: int) -> None:
        self._jobs, self._closed = jobs, threading.Event()
        self._pool = ThreadPoolExecutor(jobs)

    def hands(self) -> int:
        return self._jobs

    def submit(self, masks: Masks, middle: int, deliver: Delivery) -> None:
        ready(join=middle > 0)
        future = self._pool.submit(count_unit, masks, middle, self._closed.is_set)
        future.add_done_callback(lambda done: deliver(masks, done.result))

    def close(self) -> None:
        self._closed.set()
        self._pool.shutdown(wait=False, cancel_futures=True)
