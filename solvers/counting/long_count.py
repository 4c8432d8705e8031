"""A count from start to total: hands out units, adds up what comes back, and tracks progress."""

import queue
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import TYPE_CHECKING

from nqsolve.solvers.counting.crew import Crew, Parcel
from nqsolve.solvers.counting.units import Split, Unit, units
from nqsolve.solvers.counting.work import Tally
from nqsolve.solvers.simd.masks import Masks

if TYPE_CHECKING:
    from nqsolve.solvers.counting.checkpoint import Checkpoint

_SHUFFLED = 4096  # units are shuffled this many at a time, so that early ones are typical
_UNITS_FOR_A_FORECAST = 8
_LARGEST_PARCEL = 8  # in case the units so far were unusually short


class LongCount:
    def __init__(self, masks: Masks, split: Split, checkpoint: "Checkpoint | None" = None) -> None:
        self._masks, self._split, self._checkpoint = masks, split, checkpoint
        self.seen = 0  # the solutions in finished units
        self.share = 0.0  # roughly how much of the work those units are
        self.units_counted = self.units_resumed = 0
        self.effort: Counter[str] = Counter()
        self._fresh_share = self._fresh_seconds = 0.0
        self._started = time.monotonic()

    def seconds_left(self) -> float | None:
        """A forecast from this run's own pace, or None while it would be a guess."""
        if self.units_counted < _UNITS_FOR_A_FORECAST:
            return None
        return (time.monotonic() - self._started) * max(0, 1 - self.share) / self._fresh_share

    def run(self, crew: Crew, on_progress: Callable[["LongCount"], None] | None = None) -> int:
        """The total. It is returned only when every unit has been added exactly once."""
        finished: queue.SimpleQueue[tuple[Parcel, Callable[[], list[Tally]]]] = queue.SimpleQueue()
        under_way: dict[Parcel, list[Unit]] = {}
        self._resume()
        waiting = self._waiting()
        with closing(crew):
            while True:
                while len(under_way) <= 2 * crew.hands() and (
                    taken := list(islice(waiting, self._parcel_size(crew)))
                ):
                    parcel = tuple(unit.masks for unit in taken)
                    under_way[parcel] = taken
                    crew.submit(parcel, self._split.middle, lambda *done: finished.put(done))
                    if len(under_way) == 1 and not self.units_counted:
                        self._started = time.monotonic()  # compiling is no guide to the pace
                if not under_way:
                    break
                with suppress(queue.Empty):
                    parcel, tallies = finished.get(timeout=0.1)
                    if parcel in under_way:  # a cluster may deliver a parcel twice
                        for unit, tally in zip(under_way.pop(parcel), tallies(), strict=True):
                            self._add(unit, tally)
                if on_progress:
                    on_progress(self)
        if self._checkpoint:
            self._checkpoint.confirm(self.units_counted + self.units_resumed)
        return self.seen

    def _parcel_size(self, crew: Crew) -> int:
        """Parcels shrink towards the end, so that the workers finish together."""
        left = self.seconds_left()
        if left is None or not self._fresh_seconds:
            return 1
        fitting = min(crew.parcel_seconds, left / 8) * self.units_counted / self._fresh_seconds
        return max(1, min(int(fitting), _LARGEST_PARCEL))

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
