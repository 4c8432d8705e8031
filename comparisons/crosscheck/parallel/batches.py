"""Hands boards to a pool in batches, with only a few under way, and collects the results."""

import queue
from collections import Counter, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

from nqsolve.comparisons.crosscheck.one_board import BoardTask
from nqsolve.comparisons.results import BoardResult, PendingBoard
from nqsolve.errors import GaveUp
from nqsolve.wording import printable

_LARGEST_BATCH = 64
_MOST_DEATHS = 3  # under one board, before it is taken for their cause


@dataclass(frozen=True)
class BatchResults:
    results: list[BoardResult]  # of the batch's first boards: the others must be sent again
    seconds: float


class WorkerLost(Exception):
    """The process that was checking a batch has died."""


class BoardPool(Protocol):
    batch_seconds: float  # how much work repays the cost of sending it

    def capacity(self) -> int:
        """How many batches it can check at once, just now."""

    def submit(
        self, batch: list[BoardTask], deliver: Callable[[Callable[[], BatchResults]], None]
    ) -> None:
        """`deliver` is called from any thread, with what gives the results or raises."""

    def close(self) -> None:
        """Abandon the boards that are under way."""


def check_in_batches(
    tasks: Iterator[BoardTask], pool: BoardPool
) -> Iterator[tuple[BoardTask, BoardResult]]:
    """Each task with its result, as it finishes."""
    finished = queue.SimpleQueue[tuple[list[BoardTask], Callable[[], BatchResults]]]()
    again, deaths = deque[list[BoardTask]](), Counter[PendingBoard]()
    under_way, size = 0, 1

    def submit(batch: list[BoardTask]) -> None:
        pool.submit(batch, lambda collect: finished.put((batch, collect)))

    while True:
        while under_way <= 2 * pool.capacity() and (
            batch := again.popleft() if again else list(islice(tasks, size))
        ):
            submit(batch)
            under_way += 1
        if not under_way:
            return
        try:
            batch, collect = finished.get(timeout=0.1)
        except queue.Empty:  # the pool may have grown meanwhile
            continue
        under_way -= 1
        try:
            done = collect()
        except WorkerLost:
            deaths.update(task.pending for task in batch)
            if deaths[board := batch[0].pending] >= _MOST_DEATHS:
                raise GaveUp(f"workers keep dying on the board {printable(board.name)}") from None
            done = BatchResults([], pool.batch_seconds)
        again.extend([task] for task in batch[len(done.results) :])
        fitting = len(done.results) * pool.batch_seconds / max(done.seconds, 1e-6)
        size = max(1, min(int(fitting / 2), 2 * size, _LARGEST_BATCH))
        yield from zip(batch, done.results, strict=False)
