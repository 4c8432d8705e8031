"""A board from a file, or an Excluded Diagonals family of them."""

from dataclasses import dataclass

from nqsolve.board import Board, Cell
from nqsolve.reading.text import Malformed
from nqsolve.wording import plural

MAX_CELLS = 2_000_000
MAX_BOARDS_IN_FILE = 100_000

Diagonal = tuple[int, int]
"""(v, 1) is the diagonal row + column = v, and (v, 0) is row - column = v - (n - 1)."""


@dataclass(frozen=True)
class Puzzle:
    board: Board
    diagonals: tuple[Diagonal, ...] | None = None

    def excluding(self, count: int) -> Board:
        """The board with its first `count` diagonals blocked."""
        n, diagonals = self.board.n, self.diagonals or ()
        if count > len(diagonals):
            raise Malformed(
                f"it lists {plural(len(diagonals), 'diagonal')}, so it has no d={count}"
            )
        chosen = set(diagonals[:count])
        listed = len(self.board.queens) + len(self.board.blocked)
        check_cell_count(listed + sum(n - abs(v - (n - 1)) for v, _ in chosen))
        return self.board.adding(blocked=[cell for d in chosen for cell in diagonal_cells(d, n)])


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise Malformed(f"it has more than the limit of {MAX_CELLS:,} given and blocked cells")


def check_board_count(count: int) -> None:
    if count > MAX_BOARDS_IN_FILE:
        raise Malformed(f"it has more than the limit of {MAX_BOARDS_IN_FILE:,} boards")


def diagonal_cells(diagonal: Diagonal, n: int) -> list[Cell]:
    v, rising = diagonal
    rows = range(max(0, v - (n - 1)), min(v, n - 1) + 1)
    return [(row, v - row if rising else row - v + n - 1) for row in rows]
