"""Whether a board has a solution, when it is too open for any complete engine to take whole."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from nqsolve.board import Board, Cell
from nqsolve.errors import GaveUp
from nqsolve.solvers.backends.sat.driver import SOLVERS, Driver
from nqsolve.solvers.backends.sat.encodings import Clause, mixed
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.interface import closing_search

Line = tuple[int, int]
"""0 and a row, or 1 and a column: the first number is the place of the second in a Cell."""


def solvable(board: Board) -> bool:
    """Decide a board whose givens do not clash.

    SAT fills only the lines with the fewest live cells. If it cannot, nothing can. If it can,
    local search tries to finish the board, and failing that SAT takes on more lines.
    """
    live = _live_masks(board)
    lines = sorted(live, key=lambda line: live[line].bit_count())
    taken = 2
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
