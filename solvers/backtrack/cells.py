"""Queen chooses: each labelled queen in turn takes any safe cell of the n²."""

from collections.abc import Iterator

from nqsolve.board import Board, Placement
from nqsolve.solvers.interface import Backend

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class CellBacktracking(Backend):
    def solutions(self, board: Board) -> Iterator[Placement]:
        self.statistics.update(nodes=0, labelled_boards=0)
        return self.place(board, [0] * board.n**2, 1)

    def place(self, board: Board, cells: list[int], queen: int) -> Iterator[Placement]:
        self.statistics["nodes"] += 1
        n = board.n
        if queen <= n:
            for cell in range(n * n):
                if not cells[cell] and is_safe(board, cells, *divmod(cell, n)):
                    cells[cell] = queen
                    yield from self.place(board, cells, queen + 1)
                    cells[cell] = 0
        elif all(cells[row * n + column] for row, column in board.queens):
            self.statistics["labelled_boards"] += 1
            labels = [label for label in cells if label]
            if labels == sorted(labels):  # true for one of a board's n! labellings
                yield tuple(cell % n for cell in range(n * n) if cells[cell])


def is_safe(board: Board, cells: list[int], row: int, column: int) -> bool:
    n = board.n
    for down, right in DIRECTIONS:
        r, c = row + down, column + right
        while 0 <= r < n and 0 <= c < n:
            if cells[r * n + c]:
                return False
            r, c = r + down, c + right
    return (row, column) not in board.blocked
