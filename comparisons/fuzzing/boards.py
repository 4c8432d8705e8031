"""Random lopsided boards, and how a failing one shrinks. An empty board hides mirroring bugs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from random import Random
from typing import Any

from nqsolve.board import ATTACKS, CLASSIC, VARIATIONS, Board, Cell, Placement, Rules
from nqsolve.checking.symmetry import SYMMETRIES
from nqsolve.comparisons.findings import CellKind
from nqsolve.comparisons.fuzzing import DEFAULT_MAX_SIZE
from nqsolve.errors import InputError
from nqsolve.solvers.api import solutions
from nqsolve.solvers.generating.regions import random_regions

ANY = "any"
VARIED = ANY, "max", *VARIATIONS

_TRIES, _FEW_SOLUTIONS = 40, 60
_PLANTED_SHARE = 0.8
_SYMMETRIC_SHARE = 0.6


@dataclass(frozen=True)
class BoardKinds:
    """The boards that the solvers may be given."""

    sizes: range = range(1, DEFAULT_MAX_SIZE + 1)
    cells: CellKind | None = None  # the only kind that they may have
    symmetric: bool = False  # solutions are taken by class, which a lopsided board does not test
    rules: Rules = CLASSIC  # those of every board
    varied: frozenset[str] = frozenset()  # the rules that are drawn afresh for each, or else ANY

    @property
    def are_puzzles(self) -> bool:
        return bool(self.varied) or self.rules != CLASSIC

    def draw(self, chance: Random, n: int) -> Board:
        if self.are_puzzles:
            return _random_puzzle(chance, n, self)
        symmetric = self.symmetric and chance.random() < _SYMMETRIC_SHARE
        return self.stripped((_symmetric_board if symmetric else random_board)(chance, n))

    def stripped(self, board: Board) -> Board:
        if self.cells is CellKind.GIVEN:
            return board.replacing(blocked=())
        return board.replacing(queens=()) if self.cells else board

    def halves(self, board: Board, cell: Cell) -> tuple[Board, Board] | None:
        """The board with a queen on a cell, and with that cell blocked, if both can be said."""
        # A new wall, or a new rival for the best, changes what a solution is.
        if self.cells is CellKind.GIVEN or board.rules.walls or board.optimises:
            return None
        if self.cells and not board.by_rows:
            return None
        rest_of_row = [(cell[0], column) for column in range(board.width) if column != cell[1]]
        held = board.adding(blocked=rest_of_row) if self.cells else board.adding(queens=[cell])
        return held, board.adding(blocked=[cell])


def random_boards(chance: Random, kinds: BoardKinds) -> Iterator[Board]:
    """The empty boards, which are all that some programs take, and then random ones for ever."""
    yield from () if kinds.are_puzzles else map(Board, kinds.sizes)
    smallest, largest = kinds.sizes[0], kinds.sizes[-1]
    while True:
        tiny = chance.random() < 0.05
        n = chance.randint(smallest if tiny else max(smallest, min(4, largest)), largest)
        if not (board := kinds.draw(chance, n)).is_empty or kinds.are_puzzles:
            yield board


def _random_puzzle(chance: Random, n: int, kinds: BoardKinds) -> Board:
    """With few solutions, so that slow solvers keep up, and mostly with some.

    The search here only steers the choice of boards. Nothing is judged against it.
    """
    wanted, board = chance.random() < _PLANTED_SHARE, None
    for _ in range(_TRIES):
        try:
            board = Board(
                n, rules=Rules(**kinds.rules.stated() | _random_rules(chance, n, kinds.varied))
            )
        except InputError:
            if ANY not in kinds.varied:
                raise
            continue
        cells = all_cells(board.n, board.width)
        # A file of regions cannot hold marks as well, and programs are given a file.
        bare = board.rules.regions and chance.random() < 0.7
        density = chance.choice((0, 0.1, 0.25)) + 0.1 * board.rules.walls
        blocked = [cell for cell in cells if chance.random() < density and not bare]
        queens = chance.sample(
            cells, min(len(cells), 0 if bare else chance.choice((0, 0, 0, 1, 2)))
        )
        board = kinds.stripped(board.adding(queens, set(blocked) - set(queens)))
        found = sum(1 for _ in islice(solutions(board), _FEW_SOLUTIONS + 1))
        if found <= _FEW_SOLUTIONS and (found or not wanted):
            break
    return board or Board(n)


def _random_rules(chance: Random, n: int, varied: frozenset[str]) -> dict[str, Any]:
    names = varied if ANY not in varied else {k for k in VARIED[1:] if chance.random() < 0.25}
    width = (
        chance.choice([w for w in range(max(1, n - 2), n + 3) if w != n])
        if "rectangle" in names
        else n
    )
    rules: dict[str, Any] = {"attack": min(attacks)} if (attacks := names & {*ATTACKS}) else {}
    rules |= {"walls": True} if "walls" in names else {}
    rules |= {"stars": 2} if "stars" in names else {}
    if "queens" in names or "max" in names:
        rules["queens"] = "max" if "max" in names else chance.randint(max(0, n - 2), n + 1)
    if "regions" in names:
        rules["regions"] = random_regions(
            chance.randrange, n, width, chance.sample(all_cells(n, width), min(n, width))
        )
    if "weights" in names:
        rules["weights"] = [[chance.randint(-2, 9) for _ in range(width)] for _ in range(n)]
    return rules | {"width": width}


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


def all_cells(n: int, width: int | None = None) -> list[Cell]:
    return [(row, column) for row in range(n) for column in range(width or n)]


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


_FRESH_BOARDS = 8  # tried at each smaller size, since cutting a board seldom keeps it solvable


def shrink(
    board: Board, fails: Callable[[Board], bool], chance: Random, kinds: BoardKinds
) -> Board:
    """A failing board that passes without any one of its cells, or any one row and column."""
    tried = {board}
    while True:
        for candidate in map(kinds.stripped, _simpler(board, chance, kinds)):
            if candidate not in tried and candidate.n in kinds.sizes:
                tried.add(candidate)
                if fails(candidate):
                    board = candidate
                    break
        else:
            return board


def _simpler(board: Board, chance: Random, kinds: BoardKinds) -> Iterator[Board]:
    """The boldest cuts come first."""
    n, marks = board.n, sorted(board.queens | board.blocked)
    if not kinds.are_puzzles:
        yield from map(Board, range(1, n + 1) if marks else range(1, n))
    elif marks:
        yield board.replacing((), ())
    stated = board.rules.stated()
    for name in (
        sorted(stated.keys() - {"width", *kinds.rules.stated()}) if ANY in kinds.varied else ()
    ):
        yield from _if_sound(board, {key: stated[key] for key in stated if key != name})
    size = len(marks) // 2
    while size:
        for start in range(0, len(marks), size):
            dropped = set(marks[start : start + size])
            yield board.replacing(board.queens - dropped, board.blocked - dropped)
        size //= 2
    if (marks or kinds.are_puzzles) and n > 1:
        for cell in all_cells(n, board.width):
            yield from _without(board, cell)
        smaller = (m for m in range(kinds.sizes[0], n) for _ in range(_FRESH_BOARDS))
        yield from (kinds.draw(chance, m) for m in smaller)
    for row, column in all_cells(n, board.width) if (weights := board.rules.weights) else ():
        lighter = [list(each) for each in weights or ()]
        lighter[row][column] = 0
        yield from _if_sound(board, stated | {"weights": lighter})


def _without(board: Board, crossing: Cell) -> Iterator[Board]:
    """The board without the row and the column that cross at a cell, if its rules allow that."""
    (row, column), rules = crossing, board.rules.stated()
    queens, blocked = (
        [(r - (r > row), c - (c > column)) for r, c in cells if r != row and c != column]
        for cells in (board.queens, board.blocked)
    )
    for name in rules.keys() & {"regions", "weights"}:
        rules[name] = [
            (*r[:column], *r[column + 1 :]) for r in (*rules[name][:row], *rules[name][row + 1 :])
        ]
    rules["width"] = board.width - 1
    with suppress(InputError):
        yield Board(board.n - 1, queens, blocked, Rules(**rules))


def _if_sound(board: Board, rules: dict[str, Any]) -> Iterator[Board]:
    with suppress(InputError):
        yield board.under(Rules(**rules))
