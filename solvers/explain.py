"""Why a board has no solution: a set of its givens and blocks from which none can be dropped."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import count
from typing import TYPE_CHECKING

from nqsolve.board import Board, Cell, as_board
from nqsolve.checking.rules import obstacle
from nqsolve.errors import GaveUp, InputError
from nqsolve.progress import SILENT, Progress
from nqsolve.solvers.backends.sat.encodings import Clause, mixed
from nqsolve.solvers.choosing.auto import is_small
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.interface import Task, closing_search
from nqsolve.solvers.running.deadline import TimeLimit, checked_timeout, time_limit
from nqsolve.solvers.running.execute import interruption_behind
from nqsolve.solvers.running.search import Search

if TYPE_CHECKING:
    from nqsolve.solvers.backends.propagate.compiled.trials import Trials

MAX_EXPLAINED_SIZE = 5_000
"""Above this, only givens that attack each other or stand on a blocked cell are explained."""

MAX_EXPLAINED_CELLS = 20_000  # each given and block costs one search


class ExplainStatus(StrEnum):
    EXPLAINED = "explained"
    SOLVABLE = "solvable"  # there is nothing to explain
    STOPPED = "stopped"  # the time ran out or a search gave up, and nothing is claimed


@dataclass(frozen=True)
class Explanation:
    status: ExplainStatus
    conflict: Board | None = None  # the same size, with only the givens and blocks to blame


def explain(
    board: Board | int, *, timeout: float | None = None, progress: Progress = SILENT
) -> Explanation:
    """Givens and blocked cells that leave the board no solution, with none that is needless.

    Minimal is not smallest: another, smaller set may also leave no solution.
    """
    board = as_board(board)
    try:
        with time_limit(checked_timeout(timeout)):
            conflict = minimal_conflict(board, progress)
    except (TimeLimit, GaveUp):
        return Explanation(ExplainStatus.STOPPED)
    except ImportError as error:
        if isinstance(interruption_behind(error), TimeLimit):
            return Explanation(ExplainStatus.STOPPED)
        raise
    return Explanation(ExplainStatus.EXPLAINED if conflict else ExplainStatus.SOLVABLE, conflict)


def minimal_conflict(board: Board, progress: Progress = SILENT) -> Board | None:
    """The conflict, or None if the board has a solution. Each cell tried is a step of progress."""
    walls = board.blocked if board.rules.walls else frozenset()  # these are part of the rules
    if board.rules.weights:  # they choose among the placements, and make none impossible
        board = board.under(replace(board.rules, weights=None)) if board.optimises else board
    if plain := obstacle(board):
        board = board.replacing(
            board.queens & {*plain.cells}, walls | board.blocked & {*plain.cells}
        )
    if board.n > MAX_EXPLAINED_SIZE and not (plain and len(plain.cells) <= 2):
        raise InputError(f"explaining stops at n = {MAX_EXPLAINED_SIZE:,}")
    if (cells := len(board.queens) + len(board.blocked)) > MAX_EXPLAINED_CELLS:
        raise InputError(f"explaining stops at {MAX_EXPLAINED_CELLS:,} givens and blocked cells")
    progress.start(cells, "cells")
    if _solvable(board):
        return None
    # A solution that appears when a cell is dropped must go against that cell, so each trial
    # turns a block into a given, or a given into a block. That is far quicker than dropping it.
    queens, blocked, trials = set(board.queens), set(board.blocked), _quick_trials(board)
    for cell in sorted(board.blocked - walls):
        needed = trials.solvable_with(cell) if trials else None
        if needed is None:
            needed = _solvable(board.replacing(queens | {cell}, blocked - {cell}))
        if not needed:
            blocked.remove(cell)
            if trials:
                trials.unblock(cell)
        progress.advance()
    for cell in sorted(board.queens):
        if not _solvable(
            board.replacing(queens - {cell}, blocked | {cell} if not board.rules.walls else blocked)
        ):
            queens.remove(cell)
        progress.advance()
    return board.replacing(queens, blocked)


def _solvable(board: Board) -> bool:
    if board.total is None:  # with as many queens as will fit, the givens alone are a placement
        return not obstacle(board)
    if not board.is_classic or board.n > MAX_EXPLAINED_SIZE or _fits_propagate(board):
        return Search(board, "auto", Task.FIRST).first() is not None
    return not obstacle(board) and solvable_by_tightest_lines(board)


def _quick_trials(board: Board) -> "Trials | None":
    if not board.is_classic or is_small(board) or not _fits_propagate(board):
        return None
    from nqsolve.solvers.backends.propagate.compiled.trials import Trials  # which loads NumPy

    return Trials.of(board)


def _fits_propagate(board: Board) -> bool:
    return not choose("propagate").info.refusal(board, Task.FIRST)


Line = tuple[int, int]
"""0 and a row, or 1 and a column: the first number is the place of the second in a Cell."""


def solvable_by_tightest_lines(board: Board) -> bool:
    """Decide a board whose givens do not clash, and that is too open for any complete engine.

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
    from nqsolve.solvers.backends.sat.driver import SOLVERS, Driver  # which loads PySAT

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
