"""The default backend: the quickest sound choice for a board and a task."""

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.solvers.interface import Task
from nqsolve.solvers.registry import Choice, choose

_LANES = 32  # the largest board for simd
_FEW_ROWS = 11  # pure Python finishes this many open rows before any library has loaded
_SWEEPABLE_ROWS = 22  # simd sweeps a constrained board with this many faster than SAT learns
_SAT_ROWS = 100  # SAT fills this many easy rows before Numba has loaded
_LISTED_SIZE = 300  # on a larger open board, no engine lists even a few solutions promptly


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
    if not complete or (task is not Task.FIRST and _mostly_free(board) and n > _LISTED_SIZE):
        raise InputError("this board is too large to list or count: try solve --first")
    return complete


def _suits_simd(board: Board, task: Task) -> bool:
    """Whether to sweep the search tree, rather than learn from conflicts."""
    if board.n - len(board.queens) > _SWEEPABLE_ROWS:
        # Only a count needs the whole tree, and on a mostly blocked board learning prunes more.
        return task is Task.COUNT and len(board.blocked) < 0.7 * board.n**2
    return not (task is Task.FIRST and _mostly_free(board))


def _complete_engine(board: Board, task: Task) -> list[Choice]:
    """The best engine that can prove that there are no more solutions, if any takes the board."""
    choices = [choose("sat"), choose("cpsat:boolean")]
    return [choice for choice in choices if not choice.info.refusal(board, task)][:1]


def _mostly_free(board: Board) -> bool:
    return len(board.queens) <= board.n / 4 and len(board.blocked) < board.n**2 / 5
