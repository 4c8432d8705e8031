"""The default backend: the quickest sound choice for a board and a task.

`comparisons/benchmarks/auto.py` measures these choices against the best backend.
"""

from nqsolve.board import Board
from nqsolve.errors import InputError, Setting
from nqsolve.solvers.choosing.registry import Choice, choose
from nqsolve.solvers.interface import Task

_FIRST = Setting("first")
_LANES = 32  # the largest board for simd
_FEW_ROWS = 12  # pure Python finishes this many open rows before any library has loaded
_FEW_CELLS = 36  # the same under other rules
_MANY_WALLS = 45  # they part a board into pockets, whose bounds CP-SAT learns only once
_ROOMY_ROWS = 30  # a completion with this many open rows nearly always has many solutions
_LISTED_SIZE = 300  # on a larger open board, no engine lists even a few solutions promptly

# A node of simd costs a small fraction of a node of propagate, but propagate needs far fewer as
# the open rows grow and their live cells thin out. simd is the quicker up to each number of open
# rows here, if more than that share of their cells is live.
_SIMD_SHARES: dict[Task, dict[int, float]] = {
    Task.FIRST: {16: 0.0},  # it is done before propagate has built its tables
    Task.ALL: {16: 0.0, 17: 0.4, 20: 0.52, 22: 0.72},
    Task.COUNT: {13: 0.0, 14: 0.72, 18: 0.65, 19: 0.69, _LANES: 0.75},
}


def plan(board: Board, task: Task) -> list[Choice]:
    """The backends to try. Each after the first is for when the one before it gives up."""
    n = board.n
    if not board.is_classic:
        return [choose(_for_puzzle(board))]
    if is_small(board):
        return [choose("backtrack")]
    if task is Task.FIRST and board.is_empty:
        return [choose("formula")]
    if task is Task.COUNT and board.is_empty and n > _LANES:
        raise InputError(f"too many solutions to count above n = {_LANES}: try ", _FIRST)
    if n <= _LANES and _suits_simd(board, task):
        return [choose("simd")]
    if not (propagate := choose("propagate")).info.refusal(board, task):
        return [choose("local"), propagate] if _suits_local(board, task) else [propagate]
    complete = _complete_engine(board, task)
    if task is Task.FIRST:
        return [choose("local"), *complete]
    if not complete or (_mostly_free(board, givens=0.25) and n > _LISTED_SIZE):
        raise InputError("this board is too large to list or count: try ", _FIRST)
    return complete


def is_small(board: Board) -> bool:
    """Whether the board is not worth loading a library for."""
    return board.n <= _LANES and board.n - len(board.queens) <= _FEW_ROWS


def _for_puzzle(board: Board) -> str:
    if board.n * board.width <= _FEW_CELLS:
        return "backtrack"
    if board.total is None and board.rules.walls and len(board.blocked) >= _MANY_WALLS:
        return "cpsat"
    return "cpsat" if choose("propagate").info.refusal(board, Task.ALL) else "propagate"


def _suits_simd(board: Board, task: Task) -> bool:
    """Whether to sweep a large tree quickly, rather than work to keep it small."""
    open_rows = board.n - len(board.queens)
    for most_rows, share in _SIMD_SHARES[task].items():
        if open_rows <= most_rows:
            return share == 0 or _live_cells(board) > share * open_rows**2
    return False


def _suits_local(board: Board, task: Task) -> bool:
    """Whether local search should find a solution before propagate has built its tables."""
    roomy = board.n - len(board.queens) >= _ROOMY_ROWS and _mostly_free(board, givens=0.75)
    return task is Task.FIRST and roomy


def _live_cells(board: Board) -> int:
    """How many cells are neither blocked, nor attacked or held by a given."""
    rows = set(range(board.n)).difference(row for row, _ in board.queens)
    columns = set(range(board.n)).difference(column for _, column in board.queens)
    rising = {row + column for row, column in board.queens}
    falling = {row - column for row, column in board.queens}
    return sum(
        row + column not in rising
        and row - column not in falling
        and (row, column) not in board.blocked
        for row in rows
        for column in columns
    )


def _complete_engine(board: Board, task: Task) -> list[Choice]:
    """The best engine that can prove that there are no more solutions, if any takes the board."""
    choices = [choose("sat"), choose("cpsat:boolean")]
    return [choice for choice in choices if not choice.info.refusal(board, task)][:1]


def _mostly_free(board: Board, givens: float) -> bool:
    """Whether few cells are blocked, and at most this share of the rows have a given."""
    return len(board.queens) <= givens * board.n and len(board.blocked) < board.n**2 / 5
