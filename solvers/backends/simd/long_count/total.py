"""A count from start to total: hands out units, adds up what comes back, and tracks progress."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING

from nqsolve.solvers.backends.simd.count_unit import Tally
from nqsolve.solvers.backends.simd.long_count.pools import Pool
from nqsolve.solvers.backends.simd.masks import Masks
from nqsolve.solvers.backends.simd.units import Split, Unit, units
from nqsolve.solvers.running.background import Delivery, in_batches

if TYPE_CHECKING:
    from nqsolve.solvers.backends.simd.long_count.checkpoint import Checkpoint

_SHUFFLED = 4096  # units are shuffled this many at a time, so that early ones are typical
_UNITS_FOR_A_FORECAST = 8
_LARGEST_BATCH = 8  # in case the units so far were unusually short


class LongCount:
    def __init__(self, masks: Masks, split: Split, checkpoint: "Checkpoint | None" = None) -> None:
        self._masks, self._split, self._checkpoint = masks, split, checkpoint
        self.seen = 0  # the solutions in finished units
        self.share = 0.0  # roughly how much of the work those units are
        self.units_counted = self.units_resumed = 0
        self.effort: Counter[str] = Counter()
        self._fresh_share = self._fresh_seconds = self._started = 0.0

    def seconds_left(self) -> float | None:
        """A forecast from this run's own pace, or None while it would be a guess."""
        if self.units_counted < _UNITS_FOR_A_FORECAST:
            return None
        return (time.monotonic() - self._started) * max(0, 1 - self.share) / self._fresh_share

    def run(self, pool: Pool, on_progress: Callable[["LongCount"], None] | None = None) -> int:
        """The total. It is returned only when every unit has been added exactly once."""
        self._resume()
        waiting = self._waiting()

        def next_batch() -> list[Unit]:
            return list(islice(waiting, self._batch_size(pool)))

        def submit(batch: list[Unit], deliver: Delivery[list[Tally]]) -> None:
            pool.submit(tuple(unit.masks for unit in batch), self._split, deliver)
            self._started = self._started or time.monotonic()  # compiling is no guide to the pace

        def tick() -> None:
            if on_progress:
                on_progress(self)

        with closing(pool):
            for batch, tallies in in_batches(next_batch, submit, pool.capacity, tick):
                for unit, tally in zip(batch, tallies(), strict=True):
                    self._add(unit, tally)
        if self._checkpoint:
            self._checkpoint.confirm(self.units_counted + self.units_resumed)
        return self.seen

    def _batch_size(self, pool: Pool) -> int:
        """Batches shrink towards the end, so that the workers finish together."""
        left = self.seconds_left()
        if left is None or not self._fresh_seconds:
            return 1
        fitting = min(pool.batch_seconds, left / 8) * self.units_counted / self._fresh_seconds
        return max(1, min(int(fitting), _LARGEST_BATCH))

    def _resume(self) -> None:
        if self._checkpoint:
            for unit, count in self._checkpoint.stored():
                self.seen += unit.weight * count
                self.share += unit.share

    def _waiting(self) -> Iterator[Unit]:
        chance, every = random.Random(0), units(self._masks, self._split)
        while window := list(islice(every, _SHUFFLED)):
            chance.shuffle(window)
            for unit in window:
                if self._checkpoint and self._checkpoint.holds(unit):
                    self.units_resumed += 1
                else:
                    yield unit

    def _add(self, unit: Unit, tally: Tally) -> None:
        if self._checkpoint:
            self._checkpoint.store(unit, tally.count)
        self.seen += unit.weight * tally.count
        self.share += unit.share
        self._fresh_share += unit.share
        self._fresh_seconds += tally.seconds
        self.units_counted += 1
        self.effort.update(tally.effort)
