"""The public functions that solve one board."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from nqsolve.board import Board, Placement, as_board
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.solvers.running.execute import execute
from nqsolve.solvers.running.long_count import LongCountOptions
from nqsolve.solvers.running.search import Search, counting_search


def solutions(
    board: Board | int, backend: str = "auto", *, unique: bool = False
) -> Iterator[Placement]:
    """Every solution, lazily. With `unique`, one of each class under the board's symmetries."""
    return Search(as_board(board), backend, Task.ALL).placements(unique)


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


def first(board: Board | int, backend: str = "auto") -> Placement | None:
    """One solution, or None if there is none. A backend that gives up raises `GaveUp`."""
    return Search(as_board(board), backend, Task.FIRST).first()
