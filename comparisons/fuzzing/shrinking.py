"""From a failing board to a minimal one."""

from collections.abc import Callable, Iterator
from random import Random

from nqsolve.board import Board, Cell
from nqsolve.comparisons.fuzzing.boards import BoardKinds, all_cells, random_board

_FRESH_BOARDS = 8  # tried at each smaller size, since cutting a board seldom keeps it solvable


def shrink(
    board: Board, fails: Callable[[Board], bool], chance: Random, kinds: BoardKinds
) -> Board:
    """A failing board that passes without any one of its cells, or any one row and column."""
    tried = {board}
    while True:
        for candidate in map(kinds.stripped, _simpler(board, chance)):
            if candidate not in tried and candidate.n in kinds.sizes:
                tried.add(candidate)
                if fails(candidate):
                    board = candidate
                    break
        else:
            return board


def _simpler(board: Board, chance: Random) -> Iterator[Board]:
    """The boldest cuts come first."""
    n, marks = board.n, sorted(board.queens | board.blocked)
    yield from map(Board, range(1, n + 1) if marks else range(1, n))
    size = len(marks) // 2
    while size:
        for start in range(0, len(marks), size):
            dropped = set(marks[start : start + size])
            yield board.replacing(board.queens - dropped, board.blocked - dropped)
        size //= 2
    if marks and n > 1:
        yield from (_without(board, cell) for cell in all_cells(n))
        yield from (random_board(chance, m) for m in range(1, n) for _ in range(_FRESH_BOARDS))


def _without(board: Board, crossing: Cell) -> Board:
    """The board without the row and the column that cross at a cell."""
    row, column = crossing
    queens, blocked = (
        [(r - (r > row), c - (c > column)) for r, c in cells if r != row and c != column]
        for cells in (board.queens, board.blocked)
    )
    return Board(board.n - 1, queens, blocked)
