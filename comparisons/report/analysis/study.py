"""A whole comparison, measured: its kind, its phase transitions and each solver's summary."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from statistics import linear_regression
from typing import TypeVar

from nqsolve.board import Rules
from nqsolve.comparisons.report.analysis.configurations import (
    Configuration,
    conditions,
    configurations_of,
    proofs,
)
from nqsolve.comparisons.report.analysis.marks import marks_of
from nqsolve.comparisons.report.analysis.measurements import (
    MeasuredBoard,
    Measurement,
    Timing,
    measure,
)
from nqsolve.comparisons.report.figures.charts import CROWD, MOST_IN_PANEL, styles_for
from nqsolve.comparisons.results import Results, State
from nqsolve.outcome import StopReason
from nqsolve.packed_board import Cells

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
        self.is_crowded = len(self.families) > CROWD
        self.panels = _panels(self.configurations) if self.is_crowded else {}
        self.styles = styles_for(self.families, self.panels)
        self.boards = [measure(result, self.configurations) for result in comparison.boards]
        self.sizes = sizes = sorted({result.n for result in comparison.boards})
        rules = dict.fromkeys(result.packed.rules for result in comparison.boards)
        self.rules = list(dict.fromkeys(map(rules_text, rules)))
        # Puzzles that happen to differ in size are no series.
        are_puzzles = len(rules) > 1 and any(each.regions or each.weights for each in rules)
        if len(sizes) < len(self.boards) or are_puzzles:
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


def rules_text(rules: Rules) -> str:
    """As settings, such as "regions stars=2". A grid is only named, since it can be large."""
    usual = "lines" if rules.regions is None and rules.stars == 1 else "touch"
    stated = (item for item in rules.stated().items() if item != ("attack", usual))
    words = (key if v is True or isinstance(v, tuple) else f"{key}={v}" for key, v in stated)
    return " ".join(words) or "classic"


def _panels(lines: Sequence[Configuration]) -> dict[str, dict[str, str]]:
    """Small multiples, by title: each line's label, and what sets it apart within its panel."""
    families: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for line in lines:
        head = line.solvers[0].short_name or line.solvers[0].backend or line.label
        options = {key: f"{key}={value}" for key, value in line.options.items()}
        families[line.family][line.label] = {"": head} | options
    return dict(panel for family, own in families.items() for panel in _split(family, own))


def _split(title: str, lines: dict[str, dict[str, str]]) -> Iterator[tuple[str, dict[str, str]]]:
    """A sweep that is too large for one panel gets one for each value of its first option."""
    keys = dict.fromkeys(key for own in lines.values() for key in own)
    varying = [key for key in keys if len({own.get(key) for own in lines.values()}) > 1]
    if len(lines) <= MOST_IN_PANEL or len(varying) < 2:
        labels = (":".join(own[key] for key in varying if key in own) for own in lines.values())
        yield title, {line: label or line for line, label in zip(lines, labels, strict=True)}
        return
    parts: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for line, own in lines.items():
        parts[own.get(varying[0], f"no {varying[0]}")][line] = own
    for value, part in parts.items():
        yield from _split(f"{title}, {value}", part)
