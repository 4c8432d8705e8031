"""Random lopsided boards. An empty board hides any bug that transposes or mirrors."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.symmetry import SYMMETRIES
from nqsolve.comparisons.findings import CellKind
from nqsolve.comparisons.fuzzing import DEFAULT_MAX_SIZE

_PLANTED_SHARE = 0.8
_SYMMETRIC_SHARE = 0.6


@dataclass(frozen=True)
class BoardKinds:
    """The boards that the solvers may be given."""

    sizes: range = range(1, DEFAULT_MAX_SIZE + 1)
    cells: CellKind | None = None  # the only kind that they may have
    symmetric: bool = False  # solutions are taken by class, which a lopsided board does not test

    def stripped(self, board: Board) -> Board:
        if self.cells is CellKind.GIVEN:
            return board.replacing(blocked=())
        return board.replacing(queens=()) if self.cells else board

    def halves(self, board: Board, cell: Cell) -> tuple[Board, Board] | None:
        """The board with a queen on a cell, and with that cell blocked, if both can be said."""
        if self.cells is CellKind.GIVEN:
            return None
        rest_of_row = [(cell[0], column) for column in range(board.n) if column != cell[1]]
        held = board.adding(blocked=rest_of_row) if self.cells else board.adding(queens=[cell])
        return held, board.adding(blocked=[cell])


def random_boards(chance: Random, kinds: BoardKinds) -> Iterator[Board]:
    """The empty boards, which are all that some programs take, and then random ones for ever."""
    yield from map(Board, kinds.sizes)
    smallest, largest = kinds.sizes[0], kinds.sizes[-1]
    while True:
        tiny = chance.random() < 0.05
        n = chance.randint(smallest if tiny else max(smallest, min(4, largest)), largest)
        symmetric = kinds.symmetric and chance.random() < _SYMMETRIC_SHARE
        board = kinds.stripped((_symmetric_board if symmetric else random_board)(chance, n))
        if not board.is_empty:
            yield board


def _symmetric_board(chance: Random, n: int) -> Board:
    """A few blocked cells, with all their images under one or two symmetries."""
    symmetries = chance.sample(SYMMETRIES[1:], chance.choice((1, 1, 2)))
    board = Board(n, blocked=chance.sample(all_cells(n), min(n, chance.randint(1, 3))))
    while moved := [s for s in symmetries if s.of_board(board) != board]:
        board = board.adding(blocked=moved[0].of_board(board).blocked)
    return board


def random_board(chance: Random, n: int) -> Board:
    """Most are built around a hidden solution, since a board with none tests little."""
    cells = all_cells(n)
    planted = _random_solution(chance, n) if chance.random() < _PLANTED_SHARE else None
    spared = list(enumerate(planted)) if planted else []
    while True:
        queens = chance.sample(spared or cells, min(n, chance.choice((0, 0, 0, 1, 1, 2, 3))))
        kept = {*spared, *queens}
        # Nearly empty large boards are rare: their many solutions cost much and add little.
        sparse = queens or n < 7 or chance.random() < 0.05
        density = chance.choice((0, 0.03, 0.1, 0.25, 0.5) if sparse else (0.25, 0.35, 0.5))
        blocked = [cell for cell in cells if cell not in kept and chance.random() < density]
        for _ in range(chance.choice((0, 0, 1, 2, 3))):
            diagonal = _diagonal(chance.choice(cells), chance.choice((1, -1)), n)
            blocked += diagonal if kept.isdisjoint(diagonal) else []
        if queens or blocked:
            return Board(n, queens, blocked)


def all_cells(n: int) -> list[Cell]:
    return [(row, column) for row in range(n) for column in range(n)]


def _diagonal(through: Cell, slope: int, n: int) -> list[Cell]:
    cells = ((row, through[1] + slope * (row - through[0])) for row in range(n))
    return [cell for cell in cells if 0 <= cell[1] < n]


def _random_solution(chance: Random, n: int, above: Placement = ()) -> Placement | None:
    """It only steers the choice of boards. Nothing is judged against it."""
    row = len(above)
    if row == n:
        return above
    for column in chance.sample(range(n), n):
        safe = all(abs(column - c) not in (0, row - r) for r, c in enumerate(above))
        if safe and (solution := _random_solution(chance, n, (*above, column))):
            return solution
    return None
