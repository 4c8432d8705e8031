"""The default backend: the quickest sound choice for a board and a task."""

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.solvers.interface import Task
from nqsolve.solvers.registry import Choice, choose

# Pure Python finishes this many open rows before Numba has loaded.
_FEW_ROWS = 11


def plan(board: Board, task: Task) -> list[Choice]:
    """The backends to try. Each after the first is for when the one before it gives up."""
    if board.n - len(board.queens) <= _FEW_ROWS:
        return [choose("backtrack")]
    if board.n <= 32:
        return [choose("simd")]
    if board.is_empty and task is not Task.FIRST:
        raise InputError("too many solutions to list or count above n = 32: try --first")
    return [choose("cpsat:boolean")]
