"""Phase transitions: boards of one size, grouped by their diagonals, blocked cells or givens."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Measurement
from nqsolve.packed_board import Cells

LEAST_DECIDED = 0.95

Measure = Callable[[Measurement], float | None]
ByAmount = dict[int, list[MeasuredBoard]]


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
