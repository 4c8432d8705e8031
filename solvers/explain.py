"""Why a board has no solution: a set of its givens and blocks from which none can be dropped."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count

from nqsolve.board import Board, Cell
from nqsolve.checking.rules import obstacle
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.api import first
from nqsolve.solvers.backends.sat.driver import SOLVERS, Driver
from nqsolve.solvers.backends.sat.encodings import Clause, mixed
from nqsolve.solvers.interface import closing_search
from nqsolve.solvers.registry import choose

MAX_EXPLAINED_SIZE = 5_000
"""Above this, only givens that attack each other or stand on a blocked cell are explained."""

MAX_EXPLAINED_CELLS = 20_000  # each given and block costs one search

_ALL_AT_ONCE = 64  # up to this many open rows, the SAT solver gets the whole board

Line = tuple[int, int]
"""0 and a row, or 1 and a column: the first number is the place of the second in a Cell."""


def minimal_conflict(board: Board, tried: Callable[[], None] = lambda: None) -> Board:
    """The same size, with givens and blocks that leave no solution, and none that is needless.

    Minimal is not smallest: another, smaller set may also leave no solution.
    `tried` is called after each cell is kept or dropped.
    """
    if plain := obstacle(board):
        board = Board(board.n, board.queens & {*plain.cells}, board.blocked & {*plain.cells})
    if board.n > MAX_EXPLAINED_SIZE and not (plain and len(plain.cells) <= 2):
        raise InputError(f"explaining stops at n = {MAX_EXPLAINED_SIZE:,}")
    if len(board.queens) + len(board.blocked) > MAX_EXPLAINED_CELLS:
        raise InputError(f"explaining stops at {MAX_EXPLAINED_CELLS:,} givens and blocked cells")
    if not plain and _solvable(board):
        raise InputError("this board has a solution, so there is no conflict to explain")
    n, queens, blocked = board.n, set(board.queens), set(board.blocked)
    # A solution that appears when a cell is dropped must go against that cell, so each trial
    # turns a block into a given, or a given into a block. That is far quicker than dropping it.
    for cell in sorted(board.blocked):
        trial = Board(n, queens | {cell}, blocked - {cell})
        if obstacle(trial) or not _solvable(trial):
            blocked.remove(cell)
        tried()
    for cell in sorted(board.queens):
        if not _solvable(Board(n, queens - {cell}, blocked | {cell})):
            queens.remove(cell)
        tried()
    return Board(n, queens, blocked)


def _solvable(board: Board) -> bool:
    """Decide a board with peaceful givens, which may be far too open for SAT to take whole.

    SAT fills only the lines with the fewest live cells. If it cannot, nothing can. If it can,
    local search tries to finish the board, and failing that SAT takes on more lines.
    """
    if board.n > MAX_EXPLAINED_SIZE:
        return first(board) is not None
    live = _live_masks(board)
    lines = sorted(live, key=lambda line: live[line].bit_count())
    taken = len(lines) if len(lines) <= 2 * _ALL_AT_ONCE else 2
    while (queens := _fill({line: live[line] for line in lines[:taken]})) is not None:
        if taken >= len(lines):
            return True
        with suppress(GaveUp):
            choose(f"local:steps={200 + len(lines) // 4}").create().first(board.adding(queens))
            return True
        taken *= 3
    return False


def _live_masks(board: Board) -> dict[Line, int]:
    """For each line without a given, a bit for each of its cells that can take a queen."""
    n, live = board.n, {}
    for axis, step in (0, 1), (1, -1):
        queens = [cell[::step] for cell in board.queens]
        across = sum(1 << place for _, place in queens)
        rising = sum(1 << (line + place) for line, place in queens)
        falling = sum(1 << (place - line + n) for line, place in queens)
        unused = (1 << n) - 1 & ~across
        for line in set(range(n)).difference(line for line, _ in queens):
            live[axis, line] = unused & ~(rising >> line | falling >> (n - line))
        for line, place in (cell[::step] for cell in board.blocked):
            if (axis, line) in live:
                live[axis, line] &= ~(1 << place)
    return live


def _fill(live: dict[Line, int]) -> list[Cell] | None:
    """Peaceful queens on live cells, one in each of these lines, or None if there are none."""
    if not all(live.values()):
        return None
    cells = sorted({cell for line, mask in live.items() for cell in _cells(line, mask)})
    driver = Driver(SOLVERS[0], len(cells), _clauses(cells, set(live)))
    with closing_search(driver.models(every=False)) as models:
        model = next(models, None)
    return None if model is None else [cells[variable - 1] for variable in model]


def _cells(line: Line, mask: int) -> Iterator[Cell]:
    axis, index = line
    while mask:
        place = mask.bit_length() - 1
        mask ^= 1 << place
        yield (place, index) if axis else (index, place)


def _clauses(cells: list[Cell], needed: set[Line]) -> Iterator[Clause]:
    lines, fresh = defaultdict(list), count(len(cells) + 1)
    for variable, (row, column) in enumerate(cells, 1):
        for line in enumerate((row, column, row + column, row - column)):
            lines[line].append(variable)
    for line, variables in lines.items():
        if line in needed:
            yield variables
        yield from mixed(variables, fresh)
