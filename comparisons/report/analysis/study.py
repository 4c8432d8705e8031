"""A whole comparison, measured: its kind, its phase transitions and each solver's summary."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from statistics import linear_regression, median
from typing import TypeVar

from nqsolve.comparisons.report.analysis.configurations import conditions, configurations_of, proofs
from nqsolve.comparisons.report.analysis.marks import marks_of
from nqsolve.comparisons.report.analysis.measurements import (
    MeasuredBoard,
    Measurement,
    Timing,
    measure,
)
from nqsolve.comparisons.report.figures.charts import is_crowded, styles_for
from nqsolve.comparisons.results import Results, State
from nqsolve.outcome import StopReason
from nqsolve.packed_board import Cells

LEAST_DECIDED = 0.95

Measure = Callable[[Measurement], float | None]
ByAmount = dict[int, list[MeasuredBoard]]
Item = TypeVar("Item")
GROWTH_POINTS = 4
# Fixed costs hide the trend in times under thrice a backend's quickest, within these bounds.
FIXED_COST_FACTOR = 3
FIXED_COST_SECONDS = (1e-3, 0.1)


@dataclass(frozen=True)
class Amount:
    """What makes a board more constrained."""

    id: str
    noun: str
    symbol: str


DIAGONALS = Amount("diagonals", "excluded diagonals", "d")
BLOCKED = Amount("blocked", "blocked cells", "b")
GIVENS = Amount("givens", "givens", "m")


@dataclass(frozen=True)
class Transition:
    amount: Amount
    by_size: dict[int, ByAmount]  # the sizes and the amounts both ascend


def cell_count(cells: Cells) -> int:
    return int(cells, 16).bit_count() if isinstance(cells, str) else len(cells)


def transitions_of(boards: Sequence[MeasuredBoard]) -> Iterator[Transition]:
    by_size = defaultdict(list)
    for board in boards:
        by_size[board.result.n].append(board)
    for amount in DIAGONALS, BLOCKED, GIVENS:
        groups = {n: _by_amount(by_size[n], amount) for n in sorted(by_size)}
        if varied := {n: group for n, group in groups.items() if len(group) > 1}:
            yield Transition(amount, varied)


def _by_amount(boards: Sequence[MeasuredBoard], amount: Amount) -> ByAmount:
    # Only one thing may vary along a line, so the boards are first parted by the other.
    parts: dict[int, ByAmount] = defaultdict(lambda: defaultdict(list))
    for board in boards:
        diagonals, packed = board.result.diagonals, board.result.packed
        if amount is DIAGONALS and diagonals is not None:
            parts[0][diagonals].append(board)
        elif amount is not DIAGONALS and diagonals is None:
            blocked, givens = cell_count(packed.blocked), cell_count(packed.queens)
            varying, fixed = (blocked, givens) if amount is BLOCKED else (givens, blocked)
            parts[fixed][varying].append(board)
    return dict(sorted(max(parts.values(), key=len, default={}).items()))


def solvable_share(boards: Sequence[MeasuredBoard]) -> float | None:
    """A solvable board is the easier to decide, so many undecided ones would inflate the share."""
    decided = [b.result.verdict.solvable for b in boards if b.result.verdict.solvable is not None]
    if len(decided) < LEAST_DECIDED * len(boards):
        return None
    return 100 * sum(decided) / len(decided)


def shares(by_amount: ByAmount) -> list[tuple[int, float]]:
    found = ((amount, solvable_share(boards)) for amount, boards in by_amount.items())
    return [(amount, share) for amount, share in found if share is not None]


def on_median_board(boards: Sequence[MeasuredBoard], backend: str, measure: Measure) -> float:
    """An unsolved board ranks as the hardest, so that timeouts cannot flatter a backend."""
    values = (measure(b.measurements[backend]) for b in boards if backend in b.measurements)
    return median([math.inf if value is None else value for value in values] or [math.inf])


class Kind(Enum):
    ONE_BOARD = auto()
    SIZES = auto()  # one board of each of several sizes
    INSTANCES = auto()


@dataclass(frozen=True)
class SolverSummary:
    """One solver over all the boards."""

    backend: str
    tried: Sequence[tuple[MeasuredBoard, Measurement]]
    solved: Sequence[tuple[MeasuredBoard, Timing]]
    states: Counter[State]
    wins: int
    par2: float | None

    @property
    def reach(self) -> int:
        """The largest n with a confirmed answer."""
        return max((board.result.n for board, _ in self.solved), default=-1)


class Study:
    def __init__(self, comparison: Results) -> None:
        self.results, self.status = comparison, comparison.status
        self.header = comparison.header
        self.settings = comparison.header.settings
        self.configurations = configurations_of(self.header.backends)
        self.families = {line.label: line.family for line in self.configurations}
        self.proofs = list(proofs(comparison.boards))
        self.conditions = list(conditions(self.settings, self.configurations))
        self.has_seeds = any(line.is_pooled for line in self.configurations)
        self.is_cut_short = not comparison.is_whole
        self.marks = marks_of(comparison)
        self.is_crowded = is_crowded(self.families)
        self.styles = styles_for(self.families)
        self.boards = [measure(result, self.configurations) for result in comparison.boards]
        sizes = sorted({result.n for result in comparison.boards})
        if len(sizes) < len(self.boards):
            self.kind = Kind.INSTANCES
        else:
            self.kind = Kind.SIZES if len(sizes) > 1 else Kind.ONE_BOARD
            self.boards.sort(key=lambda board: board.result.n)
        # Sizes such as 10, 100, 1000 want a logarithmic axis; 4..40 does not.
        self.log_sizes = (
            len(sizes) > 1 and 0 < 20 * sizes[0] <= sizes[-1] and sizes[-1] > 5 * len(sizes)
        )
        # A board that an interruption left half done would count against those not yet run.
        self._scored = [board for board in self.boards if self._is_whole(board)]
        wins = Counter(backend for board in self.boards for backend in board.winners)
        solvers = (self._summary(backend, wins[backend]) for backend in self.families)
        self.solvers = sorted(solvers, key=self._rank)

    def family_of(self, found: Measurement) -> str:
        return found.telling.chosen_family or self.families[found.backend]

    def witnesses(self, board: MeasuredBoard) -> set[str]:
        """The families with a confirmed answer on a board."""
        return {self.family_of(found) for found in board.measurements.values() if found.timing}

    @cached_property
    def is_parallel(self) -> bool:
        """Whether any run had several threads, because it was given them or by its own doing."""
        runs = (run for board in self.boards for run in board.result.runs if run.sound)
        return self.settings.jobs > 1 or any(
            (run.cpu_seconds or 0) > 1.3 * (run.seconds or 0) + 0.05 for run in runs
        )

    @cached_property
    def transitions(self) -> list[Transition]:
        return list(transitions_of(self.boards)) if self.kind is Kind.INSTANCES else []

    @cached_property
    def effort_units(self) -> dict[str, str]:
        """The name of the statistic that counts its search, for each backend that has one."""
        units = {
            s.backend: next((m.effort_unit for _, m in s.tried if m.timing and m.effort_unit), "")
            for s in self.solvers
        }
        return {backend: unit for backend, unit in units.items() if unit}

    @cached_property
    def shared_unit(self) -> str:
        """The unit of effort, if every backend that counts its search has the same."""
        units = set(self.effort_units.values())
        return units.pop() if len(units) == 1 else ""

    def with_unit(self, backend: str) -> str:
        """What follows a backend's name beside its effort, unless one heading gives every unit."""
        return "" if self.shared_unit else f" ({self.effort_units[backend]})"

    def growth(self, solver: SolverSummary) -> float | None:
        """Over its last few sizes: the factor for each step, or on a log axis the power of n."""
        quickest = min((timing.median for _, timing in solver.solved), default=0)
        least, most = FIXED_COST_SECONDS
        floor = min(max(FIXED_COST_FACTOR * quickest, least), most)
        points = [(b.result.n, t.median) for b, t in solver.solved[-GROWTH_POINTS:]]
        points = [(n, seconds) for n, seconds in points if seconds >= floor]
        if len(points) < 2:
            return None
        xs = [math.log(n) if self.log_sizes else n for n, _ in points]
        slope = linear_regression(xs, [math.log(seconds) for _, seconds in points]).slope
        if slope <= 0:  # noise, or a lucky search
            return None
        return slope if self.log_sizes else math.exp(slope)

    def _is_whole(self, board: MeasuredBoard) -> bool:
        was_interrupted = board.result.verdict.stopped_by is StopReason.INTERRUPTED
        return not was_interrupted and len(board.measurements) == len(self.families)

    def _par2(self, backend: str) -> float | None:
        """The sum of the times, with twice the time limit for each board left unsolved.

        For pooled seeds it is the mean of their scores.
        """
        penalty = 2 * (self.settings.timeout or math.inf)
        each_board = (board.measurements[backend].each_seed for board in self._scored)
        score = math.fsum(
            (seed.seconds or penalty) / len(seeds) for seeds in each_board for seed in seeds
        )
        return score if self._scored and score < math.inf else None

    def _summary(self, backend: str, wins: int) -> SolverSummary:
        tried = [(b, b.measurements[backend]) for b in self.boards if backend in b.measurements]
        solved = [(board, found.timing) for board, found in tried if found.timing]
        states = Counter(found.state for _, found in tried)
        return SolverSummary(backend, tried, solved, states, wins, self._par2(backend))

    def _rank(self, solver: SolverSummary) -> tuple[float, float]:
        if not solver.solved:
            return math.inf, 0
        if self.kind is not Kind.INSTANCES:
            return -solver.reach, solver.solved[-1][1].median
        if self.settings.timeout:
            return solver.par2 or 0, 0
        return -len(solver.solved), sum(timing.median for _, timing in solver.solved)


def thinned(items: Sequence[Item], most: int) -> Sequence[Item]:
    """At most `most` evenly spaced items, with the first and the last among them."""
    if len(items) <= most:
        return items
    return [items[index * (len(items) - 1) // (most - 1)] for index in range(most)]
