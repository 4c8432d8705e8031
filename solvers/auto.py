"""The default backend: the quickest sound choice for a board and a task."""

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.solvers.interface import Task
from nqsolve.solvers.registry import Choice, choose

_LANES = 32  # the largest board for simd
_FEW_ROWS = 11  # pure Python finishes this many open rows before any library has loaded
_SWEEPABLE_ROWS = 22  # simd sweeps a constrained board with this many faster than SAT learns
_SAT_ROWS = 100  # SAT fills this many easy rows before Numba has loaded


def plan(board: Board, task: Task) -> list[Choice]:
    """The backends to try. Each after the first is for when the one before it gives up."""
    n, open_rows = board.n, board.n - len(board.queens)
    if n <= _LANES and open_rows <= _FEW_ROWS:
        return [choose("backtrack")]
    if task is Task.FIRST and board.is_empty:
        return [choose("formula")]
    if task is Task.COUNT and board.is_empty and n > _LANES:
        raise InputError(f"too many solutions to count above n = {_LANES}: try solve --first")
    if n <= _LANES and _suits_simd(board, task):
        return [choose("simd")]
    complete = _complete_engine(board, task)
    if task is Task.FIRST and open_rows > _SAT_ROWS:
        return [choose("local"), *complete]
    if not complete:
        raise InputError("this board is too large to list or count its solutions: try --first")
    return complete


def _suits_simd(board: Board, task: Task) -> bool:
    """Whether to sweep the search tree, rather than learn from conflicts."""
    blocked_share = len(board.blocked) / board.n**2
    if board.n - len(board.queens) > _SWEEPABLE_ROWS:
        # Only a count needs the whole tree, and on a mostly blocked board learning prunes more.
        return task is Task.COUNT and blocked_share < 0.7
    easy = blocked_share < 0.2 and len(board.queens) <= board.n / 4
    return not (task is Task.FIRST and easy)


def _complete_engine(board: Board, task: Task) -> list[Choice]:
    """The best engine that can prove that there are no more solutions, if any takes the board."""
    mostly_free = len(board.queens) < board.n / 4 and len(board.blocked) < board.n**2 / 4
    names = ["cpsat:boolean", "sat"] if mostly_free and board.n > _SAT_ROWS else ["sat"]
    choices = map(choose, [*names, "cpsat:boolean"])
    return [choice for choice in choices if not choice.info.refusal(board, task)][:1]
