"""The `simd` backend."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache

from nqsolve.board import Board, Placement
from nqsolve.solvers.backends.simd.count_unit import count_unit, ready
from nqsolve.solvers.backends.simd.lanes import VECTOR_BITS
from nqsolve.solvers.backends.simd.listing import Placements, find_one, list_all
from nqsolve.solvers.backends.simd.long_count.run import count_in_units, estimate_in_units
from nqsolve.solvers.backends.simd.masks import (
    HALF_TURN,
    QUARTER_TURN,
    masks_of,
    settled,
    turns_of,
)
from nqsolve.solvers.backends.simd.planning import ONE_UNIT_ROWS, plan
from nqsolve.solvers.backends.simd.rotations import count_fixed
from nqsolve.solvers.interface import BulkBackend, Task
from nqsolve.solvers.running.background import awaited
from nqsolve.solvers.running.long_count import Estimate, LongCounter


class Simd(BulkBackend, LongCounter):
    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.statistics["vector_bits"] = VECTOR_BITS

    def prepare(self, board: Board, task: Task) -> None:
        if task is not Task.COUNT:
            _ready_to_list()
        elif masks := settled(masks_of(board)):
            ready(join=plan(masks).middle > 0)

    def batches(self, board: Board) -> Iterator[Placements]:
        if (masks := settled(masks_of(board))) is not None:
            _ready_to_list()
            effort: Counter[str] = Counter()
            try:
                yield from list_all(masks, effort)
            finally:
                self.statistics.update(effort)

    def first(self, board: Board) -> Placement | None:
        if (masks := settled(masks_of(board))) is None:
            return None
        _ready_to_list()
        effort: Counter[str] = Counter()
        try:
            found = find_one(masks, effort)
        finally:
            self.statistics.update(effort)
        return None if found is None else tuple(found[0].tolist())

    def count(self, board: Board) -> int:
        if board.n > ONE_UNIT_ROWS or self.long_count.asked:
            return count_in_units(board, self)
        tally = count_unit(masks_of(board))  # over before a thread would start
        self.statistics.update(tally.effort)
        return tally.count

    def estimate(self, board: Board) -> Estimate:
        return estimate_in_units(board, self)

    def count_classes(self, board: Board) -> int:
        return classes_among(self.count(board), board)


def classes_among(total: int, board: Board) -> int:
    """Burnside's lemma: the mean, over the symmetries, of the solutions that each one fixes."""
    if board.n < 2 or total == 0:  # above n = 1, no reflection fixes a solution
        return total
    turns, masks = turns_of(board), masks_of(board)
    if HALF_TURN in turns:
        total += awaited(lambda: count_fixed(masks, HALF_TURN))
    if QUARTER_TURN in turns:
        total += 2 * awaited(lambda: count_fixed(masks, QUARTER_TURN))
    return total // len(turns)


@cache
def _ready_to_list() -> None:
    awaited(lambda: find_one(masks_of(Board(4)), Counter()))
