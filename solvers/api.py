"""The public functions that solve one board."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from nqsolve.board import Board, Cell, Placement, as_board
from nqsolve.errors import InputError
from nqsolve.outcome import Complete, Stopped, StopReason
from nqsolve.solvers.interface import Task, closing_search
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.solvers.running.execute import execute, guarded
from nqsolve.solvers.running.long_count import LongCountOptions
from nqsolve.solvers.running.optimum import Best, BestStatus
from nqsolve.solvers.running.search import Search, counting_search

Solution = Placement | tuple[Cell, ...]
"""The column of each row's queen, or if the rules let a row have none or several, their cells."""


def solutions(
    board: Board | int, backend: str = "auto", *, unique: bool = False
) -> Iterator[Solution]:
    """Every solution, lazily. With `unique`, one of each class under the board's symmetries."""
    board = as_board(board)
    placements = Search(board, backend, Task.ALL).placements(unique)
    return placements if board.by_rows else _as_cells(board, placements)


def count(
    board: Board | int,
    backend: str = "auto",
    *,
    unique: bool = False,
    jobs: int | None = None,
    timeout: float | None = None,
    checkpoint: str | PathLike[str] | None = None,
) -> int:
    """How many solutions, or classes with `unique`, there are. `jobs` defaults to all cores.

    After `timeout` seconds it raises `GaveUp`. A `checkpoint` file keeps the finished work, and
    the same call carries on from it.
    """
    deadline = Deadline(timeout)
    options = LongCountOptions(checkpoint=None if checkpoint is None else Path(checkpoint))
    search = counting_search(as_board(board), backend, jobs, options)
    return execute(search, timeout=deadline.left, unique=unique).count()


def first(board: Board | int, backend: str = "auto") -> Solution | None:
    """One solution, or None if there is none. A backend that gives up raises `GaveUp`."""
    placement = Search(board := as_board(board), backend, Task.FIRST).first()
    return placement if placement is None or board.by_rows else tuple(board.cells_of(placement))


def best(board: Board, backend: str = "auto", *, timeout: float | None = None) -> Best:
    """The most queens, or the heaviest placement. After `timeout` seconds, the best so far."""
    if not as_board(board).optimises:
        raise InputError("there is nothing to maximise: the rules need queens='max', or weights")
    deadline, search = Deadline(timeout), Search(board, backend, Task.FIRST)
    if search.obstacle:
        return Best(BestStatus.NO_SOLUTION, board, None, None, None)
    ending = guarded(lambda: Complete(int(search.first() is not None)), timeout=deadline.left)
    if ending.outcome not in (Stopped(StopReason.TIME, 0), Stopped(StopReason.GAVE_UP, 0)):
        ending.count()  # raises whatever else cut it short
    assert search.best is not None
    return search.best


def _as_cells(board: Board, placements: Iterator[Placement]) -> Iterator[Solution]:
    with closing_search(placements):
        yield from (tuple(board.cells_of(placement)) for placement in placements)
