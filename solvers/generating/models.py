"""The random models of Gent, Jefferson and Nightingale, "Complexity of n-Queens Completion".

Each gives marks one by one until no more fit. An instance with amount m has the first m.
"""

from collections.abc import Iterator
from itertools import product

from nqsolve.board import Cell
from nqsolve.reading.puzzle import Diagonal, diagonal_cells
from nqsolve.solvers.generating.chance import Chance

KEPT_FREE = 4
"""The cells that every row and column keeps, as in the published instances."""


def blocked_cells(n: int, chance: Chance) -> Iterator[Cell]:
    room = _Room(n)
    for number in chance.shuffled(range(n * n)):
        if room.block([cell := divmod(number, n)]):
            yield cell


def excluded_diagonals(n: int, chance: Chance) -> Iterator[Diagonal]:
    """A coin picks the direction, and then any diagonal of it that has not been tried."""
    room = _Room(n)
    untried = [list(range(2 * n - 1)) for _ in range(2)]
    while directions := [direction for direction in (0, 1) if untried[direction]]:
        direction = chance.take(directions)
        diagonal = chance.take(untried[direction]), direction
        if room.block(diagonal_cells(diagonal, n)):
            yield diagonal


def given_queens(n: int, chance: Chance) -> Iterator[Cell]:
    """Each queen goes on any cell that the earlier ones do not attack."""
    rows, columns = list(range(n)), list(range(n))
    sums: set[int] = set()
    differences: set[int] = set()

    def is_safe(cell: Cell) -> bool:
        return cell[0] + cell[1] not in sums and cell[0] - cell[1] not in differences

    while left := len(rows):
        # Guessing is quick while safe cells are common. Listing them shows when there is none.
        guesses = ((rows[chance.below(left)], columns[chance.below(left)]) for _ in range(left))
        if (cell := next(filter(is_safe, guesses), None)) is None:
            if not (safe := list(filter(is_safe, product(rows, columns)))):
                return
            cell = chance.take(safe)
        row, column = cell
        rows.remove(row)
        columns.remove(column)
        sums.add(row + column)
        differences.add(row - column)
        yield cell


class _Room:
    """How many free cells each row and column has left."""

    def __init__(self, n: int) -> None:
        self._rows, self._columns = [n] * n, [n] * n
        self._blocked: set[Cell] = set()

    def block(self, cells: list[Cell]) -> bool:
        """Block all of the cells, or none if a line would run short. No two share a line."""
        fresh = [cell for cell in cells if cell not in self._blocked]
        if any(min(self._rows[r], self._columns[c]) <= KEPT_FREE for r, c in fresh):
            return False
        for row, column in fresh:
            self._rows[row] -= 1
            self._columns[column] -= 1
        self._blocked.update(fresh)
        return True
