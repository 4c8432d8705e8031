"""A whole comparison, measured: its kind, and each backend's standing."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from statistics import linear_regression
from typing import TypeVar

from nqsolve.comparisons.records.reader import UNFINISHED
from nqsolve.comparisons.report.analysis.measures import (
    Contest,
    Measurement,
    State,
    Timing,
    contest_of,
)
from nqsolve.comparisons.report.figures.palette import styles_for
from nqsolve.comparisons.results import Comparison

Item = TypeVar("Item")

GROWTH_POINTS = 4
# Fixed costs hide the trend in times under thrice a backend's quickest, within these bounds.
FIXED_COST_FACTOR = 3
FIXED_COST_SECONDS = (1e-3, 0.1)


class Kind(Enum):
    ONE_BOARD = auto()
    SIZES = auto()  # one board of each of several sizes
    INSTANCES = auto()


@dataclass(frozen=True)
class Standing:
    """One backend over all the boards."""

    backend: str
    tried: Sequence[tuple[Contest, Measurement]]
    solved: Sequence[tuple[Contest, Timing]]
    states: Counter[State]
    wins: int

    @property
    def reach(self) -> int:
        """The largest n with a confirmed answer."""
        return max((contest.result.n for contest, _ in self.solved), default=-1)


class Study:
    def __init__(self, comparison: Comparison) -> None:
        self.status = comparison.status
        self.header = comparison.header
        self.settings = comparison.header.settings
        self.families = {entrant.name: entrant.family for entrant in self.header.backends}
        self.styles = styles_for(self.families)
        self.contests = [contest_of(result) for result in comparison.boards]
        sizes = sorted({result.n for result in comparison.boards})
        if len(sizes) < len(self.contests):
            self.kind = Kind.INSTANCES
        else:
            self.kind = Kind.SIZES if len(sizes) > 1 else Kind.ONE_BOARD
            self.contests.sort(key=lambda contest: contest.result.n)
        # Sizes such as 10, 100, 1000 want a logarithmic axis; 4..40 does not.
        self.log_sizes = (
            len(sizes) > 1 and 0 < 20 * sizes[0] <= sizes[-1] and sizes[-1] > 5 * len(sizes)
        )
        # A board that an interruption left half done would count against those not yet run.
        self.scored = sum(map(self._is_scored, self.contests))
        wins = Counter(backend for contest in self.contests for backend in contest.winners)
        standings = (self._standing(backend, wins[backend]) for backend in self.families)
        self.standings = sorted(standings, key=self._rank)

    def family_of(self, found: Measurement) -> str:
        return found.telling.chosen_family or self.families[found.backend]

    def witnesses(self, contest: Contest) -> set[str]:
        """The families with a confirmed answer on a board."""
        return {self.family_of(found) for found in contest.measurements.values() if found.timing}

    @cached_property
    def is_parallel(self) -> bool:
        """Whether any run had several threads, by `--jobs` or by its own doing."""
        runs = (run for contest in self.contests for run in contest.result.runs if run.sound)
        return self.settings.jobs > 1 or any(
            (run.cpu_seconds or 0) > 1.3 * (run.seconds or 0) + 0.05 for run in runs
        )

    def par2(self, standing: Standing) -> float | None:
        """The sum of the times, with twice the time limit for each board left unsolved."""
        times = [timing.median for contest, timing in standing.solved if self._is_scored(contest)]
        unsolved, limit = self.scored - len(times), self.settings.timeout
        if not self.scored or (unsolved and limit is None):
            return None
        return math.fsum(times) + 2 * (limit or 0) * unsolved

    def growth(self, standing: Standing) -> float | None:
        """Over its last few sizes: the factor for each step, or on a log axis the power of n."""
        quickest = min((timing.median for _, timing in standing.solved), default=0)
        least, most = FIXED_COST_SECONDS
        floor = min(max(FIXED_COST_FACTOR * quickest, least), most)
        points = [(c.result.n, t.median) for c, t in standing.solved[-GROWTH_POINTS:]]
        points = [(n, seconds) for n, seconds in points if seconds >= floor]
        if len(points) < 2:
            return None
        xs = [math.log(n) if self.log_sizes else n for n, _ in points]
        slope = linear_regression(xs, [math.log(seconds) for _, seconds in points]).slope
        if slope <= 0:  # noise, or a lucky search
            return None
        return slope if self.log_sizes else math.exp(slope)

    def _is_scored(self, contest: Contest) -> bool:
        judged = contest.result.verdict.message != UNFINISHED
        return judged and len(contest.measurements) == len(self.families)

    def _standing(self, backend: str, wins: int) -> Standing:
        tried = [(c, c.measurements[backend]) for c in self.contests if backend in c.measurements]
        solved = [(contest, found.timing) for contest, found in tried if found.timing]
        return Standing(backend, tried, solved, Counter(found.state for _, found in tried), wins)

    def _rank(self, standing: Standing) -> tuple[float, float]:
        if not standing.solved:
            return math.inf, 0
        if self.kind is not Kind.INSTANCES:
            return -standing.reach, standing.solved[-1][1].median
        if self.settings.timeout:
            return self.par2(standing) or 0, 0
        return -len(standing.solved), sum(timing.median for _, timing in standing.solved)


def thinned(items: Sequence[Item], most: int) -> Sequence[Item]:
    """At most `most` evenly spaced items, with the first and the last among them."""
    if len(items) <= most:
        return items
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]
