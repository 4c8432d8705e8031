"""N-Queens as a constraint problem. A variable is a row, and its value is its queen's column."""

from collections.abc import Callable, Iterator
from itertools import permutations, product

from nqsolve.board import Board, Cell
from nqsolve.solvers.backends.propagate.engine import Variable
from nqsolve.solvers.backends.propagate.propagators import (
    AllDifferent,
    Arc,
    BackwardCheck,
    Channel,
    ForwardCheck,
    LastPlace,
    LexLeader,
)
from nqsolve.solvers.backends.propagate.search import Problem


def peaceful(x: Variable, a: int, y: Variable, b: int) -> bool:
    return a != b and abs(a - b) != abs(x.index - y.index)


def queens(board: Board, level: str, with_columns: bool) -> Problem:
    rows = [Variable(row, open_columns(board, row)) for row in range(board.n)]
    problem = Problem(rows, peaceful, given=[rows[row] for row, _ in sorted(board.queens)])
    match level:
        case "none":
            problem.objection = BackwardCheck(rows, peaceful)
        case "forward":
            problem.propagators += [ForwardCheck(y, rows, peaceful) for y in rows]
        case "arc":
            problem.propagators += [Arc(x, y, peaceful) for x, y in permutations(rows, 2)]
        case "alldiff":
            offsets = {
                "columns": [0] * board.n,
                "rising-diagonals": [x.index for x in rows],
                "falling-diagonals": [-x.index for x in rows],
            }
            problem.propagators.append(AllDifferent(rows, offsets))
    if with_columns:
        problem.dual = [Variable(column, range(board.n)) for column in range(board.n)]
        problem.propagators.append(Channel(rows, problem.dual))
        if level in ("arc", "alldiff"):  # the weaker levels deduce nothing from unassigned lines
            problem.propagators += [LastPlace(y, rows) for y in problem.dual]
    return problem


def open_columns(board: Board, row: int) -> set[int]:
    """A row's first domain. It is empty if its given queen is blocked, or attacked by another."""
    columns = {column for column in range(board.n) if (row, column) not in board.blocked}
    for given in (column for r, column in board.queens if r == row):
        others = board.queens - {(row, given)}
        attacked = any(c == given or abs(c - given) == abs(r - row) for r, c in others)
        columns &= set() if attacked else {given}
    return columns


def break_symmetries(problem: Problem, board: Board) -> None:
    rows = problem.variables
    for image in symmetries(board):
        moves = ((cell, image(cell)) for cell in product(range(board.n), range(board.n)))
        images = {(rows[r], c): (rows[s], d) for (r, c), (s, d) in moves}
        problem.propagators.append(LexLeader(images))


def symmetries(board: Board) -> Iterator[Callable[[Cell], Cell]]:
    """The turns and reflections that leave the givens and the blocked cells as they are."""
    last = board.n - 1
    images: list[Callable[[Cell], Cell]] = [
        lambda cell: (cell[0], last - cell[1]),
        lambda cell: (last - cell[0], cell[1]),
        lambda cell: (last - cell[0], last - cell[1]),
        lambda cell: (cell[1], cell[0]),
        lambda cell: (cell[1], last - cell[0]),
        lambda cell: (last - cell[1], cell[0]),
        lambda cell: (last - cell[1], last - cell[0]),
    ]
    for image in images:
        if all(set(map(image, cells)) == cells for cells in (board.queens, board.blocked)):
            yield image
