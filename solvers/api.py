"""The public functions that solve one board."""

from collections.abc import Iterator

from nqsolve.board import Board, Placement, as_board
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.search import Search


def solutions(
    board: Board | int, backend: str = "auto", *, unique: bool = False
) -> Iterator[Placement]:
    """Every solution, lazily. With `unique`, one of each class under the board's symmetries."""
    return Search(as_board(board), backend, Task.ALL).placements(unique)


def count(
    board: Board | int, backend: str = "auto", *, unique: bool = False, jobs: int | None = None
) -> int:
    """How many solutions, or classes with `unique`, there are. `jobs` defaults to all cores."""
    return Search(as_board(board), backend, Task.COUNT, jobs).count(unique)


def first(board: Board | int, backend: str = "auto") -> Placement | None:
    """One solution, or None if there is none. A backend that gives up raises `GaveUp`."""
    return Search(as_board(board), backend, Task.FIRST).first()
