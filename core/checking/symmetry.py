"""The eight symmetries of a square. No backend may use this module."""

from collections.abc import Iterable
from dataclasses import dataclass

from nqsolve.board import Board, Cell, Placement


@dataclass(frozen=True)
class Symmetry:
    """Swap rows with columns or not, and then reverse either, both or neither."""

    name: str
    transposes: bool
    reverses_rows: bool
    reverses_columns: bool

    def of_cell(self, cell: Cell, n: int) -> Cell:
        row, column = (cell[1], cell[0]) if self.transposes else cell
        return (
            n - 1 - row if self.reverses_rows else row,
            n - 1 - column if self.reverses_columns else column,
        )

    def of_board(self, board: Board) -> Board:
        queens = [self.of_cell(cell, board.n) for cell in board.queens]
        return board.replacing(queens, [self.of_cell(cell, board.n) for cell in board.blocked])

    def of_placement(self, placement: Placement) -> Placement:
        """The image of a placement that has one queen in each column."""
        n = len(placement)
        image = sorted(range(n), key=placement.__getitem__) if self.transposes else placement
        if self.reverses_columns:
            image = [n - 1 - column for column in image]
        return tuple(image[::-1] if self.reverses_rows else image)


SYMMETRIES = (
    Symmetry("identity", False, False, False),
    Symmetry("quarter turn clockwise", True, False, True),
    Symmetry("half turn", False, True, True),
    Symmetry("quarter turn anticlockwise", True, True, False),
    Symmetry("left-right mirror", False, False, True),
    Symmetry("top-bottom mirror", False, True, False),
    Symmetry("transposition", True, False, False),
    Symmetry("anti-transposition", True, True, True),
)


def symmetries_of(board: Board) -> tuple[Symmetry, ...]:
    """The symmetries that map the givens, and the blocked cells, onto themselves."""
    return tuple(symmetry for symmetry in SYMMETRIES if symmetry.of_board(board) == board)


def representative(placement: Placement, symmetries: Iterable[Symmetry]) -> Placement:
    """The member of a placement's class that comes first in lexicographic order."""
    return min(symmetry.of_placement(placement) for symmetry in symmetries)
