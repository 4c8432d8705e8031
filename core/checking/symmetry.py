"""The eight symmetries of a square. No backend may use this module."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeVar

from nqsolve.board import Board, Cell, Placement

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Symmetry:
    """Swap rows with columns or not, and then reverse either, both or neither."""

    name: str
    transposes: bool
    reverses_rows: bool
    reverses_columns: bool

    def of_cell(self, cell: Cell, n: int, width: int | None = None) -> Cell:
        (row, column), width = cell, width or n
        if self.transposes:
            row, column, n, width = column, row, width, n
        return (
            n - 1 - row if self.reverses_rows else row,
            width - 1 - column if self.reverses_columns else column,
        )

    def of_board(self, board: Board) -> Board:
        n, width, rules = board.n, board.width, board.rules
        queens = [self.of_cell(cell, n, width) for cell in board.queens]
        blocked = [self.of_cell(cell, n, width) for cell in board.blocked]
        if self.transposes:
            n, width = width, n
        if not board.is_classic:
            regions, weights = self._of_grid(rules.regions), self._of_grid(rules.weights)
            rules = replace(rules, width=width, regions=regions, weights=weights)
        return Board(n, queens, blocked, rules)

    def _of_grid(self, grid: Sequence[Sequence[Entry]] | None) -> list[Sequence[Entry]] | None:
        if grid is None:
            return None
        rows: list[Sequence[Entry]] = list(zip(*grid, strict=True) if self.transposes else grid)
        rows = [row[::-1] for row in rows] if self.reverses_columns else rows
        return rows[::-1] if self.reverses_rows else rows

    def of_solution(self, board: Board, image: Board, placement: Placement) -> Placement:
        """A solution of `board` as one of its `image`, under any rules."""
        queens = board.cells_of(placement)
        return image.placement_of(self.of_cell(queen, board.n, board.width) for queen in queens)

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
    """Those that keep the shape, the givens, the blocked cells, the weights and the borders."""
    own = _unnamed(board)
    return tuple(symmetry for symmetry in SYMMETRIES if _unnamed(symmetry.of_board(board)) == own)


def representative(
    placement: Placement, symmetries: Iterable[Symmetry], board: Board | None = None
) -> Placement:
    """The member of a solution's class that comes first. Without `board`, of a permutation's."""
    if board is None or (board.by_rows and board.rules.width is None):
        return min(symmetry.of_placement(placement) for symmetry in symmetries)
    if board.by_rows:
        return min(symmetry.of_solution(board, board, placement) for symmetry in symmetries)
    tables = (_images(symmetry, board.n, board.width) for symmetry in symmetries)
    return tuple(min(sorted([table[cell] for cell in placement]) for table in tables))


@lru_cache(len(SYMMETRIES))
def _images(symmetry: Symmetry, n: int, width: int) -> list[int]:
    """Where each cell goes, by their numbers."""
    cells = (symmetry.of_cell(divmod(cell, width), n, width) for cell in range(n * width))
    return [row * width + column for row, column in cells]


def _unnamed(board: Board) -> Board:
    """The board with its regions numbered as they are met, since their names do not matter."""
    if (regions := board.rules.regions) is None:
        return board
    numbers: dict[object, int] = {}
    regions = [[numbers.setdefault(name, len(numbers)) for name in row] for row in regions]
    return board.under(replace(board.rules, regions=regions))
