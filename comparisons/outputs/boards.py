"""From the queens that an output names to the boards that are checked."""

from collections import Counter
from collections.abc import Callable, Iterable

from nqsolve.board import Cell, Placement
from nqsolve.checking.array_rules import Placements
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.notation import cell_name
from nqsolve.wording import plural

_BATCH_QUEENS = 1 << 16


class Batcher:
    """Counts boards, and hands them to `sink` many at a time."""

    def __init__(self, sink: Callable[[Batch], None]) -> None:
        self.sink, self.count = sink, 0
        self._waiting: list[Placement] = []

    def add(self, board: Placement | Witness) -> None:
        self.count += 1
        if isinstance(board, Witness):
            self.flush()
            self.sink(board)
        else:
            self._waiting.append(board)
            if len(self._waiting) * max(1, len(board)) >= _BATCH_QUEENS:
                self.flush()

    def add_all(self, boards: Placements) -> None:
        self.flush()
        self.count += len(boards)
        self.sink(boards)

    def flush(self) -> None:
        if self._waiting:
            waiting, self._waiting = self._waiting, []
            self.sink(waiting)


def base_of(numbers: Iterable[int], n: int) -> int:
    """A solution has a 0 if it counts from 0, and an n if it counts from 1."""
    return int(sum((number == n) - (number == 0) for number in numbers) > 0)


def placement_of(queens: list[Cell], n: int) -> Placement | Witness:
    """The column of each row, if each has one queen. If not, queens that share one are marked."""
    columns = dict(reversed(queens))
    placement = tuple(columns.get(row, -1) for row in range(n))
    if outside := [queen for queen in queens if not 0 <= queen[0] < n]:
        return Witness(placement, f"the queen at {cell_name(outside[0])} is off the board")
    if len(columns) < len(queens):
        sizes = Counter(row for row, _ in queens)
        crowded = tuple(sorted(queen for queen in queens if sizes[queen[0]] > 1))
        pair = " and ".join(map(cell_name, crowded[:2]))
        return Witness(placement, f"the queens at {pair} share a row", crowded)
    if len(queens) != n:
        return Witness(placement, f"it has {plural(len(queens), 'queen')}, not {n}")
    return placement
