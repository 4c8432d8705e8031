"""Queen chooses: each labelled queen in turn takes any safe cell of the n²."""

from collections.abc import Iterator

from nqsolve.board import Board, Placement
from nqsolve.solvers.interface import Backend

DIRECTIONS = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1) if down or right]


class CellBacktracking(Backend):
    def solutions(self, board: Board) -> Iterator[Placement]:
        self.statistics.update(nodes=0, labelled_boards=0)
        n = board.n
        givens = [int(divmod(cell, n) in board.queens) for cell in range(n * n)]
        # A row with a given queen keeps no other cell, so every full board includes the givens.
        usable = [
            cell
            for cell in range(n * n)
            if divmod(cell, n) not in board.blocked and is_safe(givens, n, cell)
        ]
        return self.place([0] * (n * n), n, usable, 1)

    def place(self, cells: list[int], n: int, usable: list[int], queen: int) -> Iterator[Placement]:
        self.statistics["nodes"] += 1
        if queen > n:
            self.statistics["labelled_boards"] += 1
            labels = [label for label in cells if label]
            if labels == sorted(labels):  # true for one of a board's n! labellings
                yield tuple(cell % n for cell in range(n * n) if cells[cell])
            return
        for cell in usable:
            if not cells[cell] and is_safe(cells, n, cell):
                cells[cell] = queen
                yield from self.place(cells, n, usable, queen + 1)
                cells[cell] = 0


def is_safe(cells: list[int], n: int, cell: int) -> bool:
    for down, right in DIRECTIONS:
        row, column = cell // n + down, cell % n + right
        while 0 <= row < n and 0 <= column < n:
            if cells[row * n + column]:
                return False
            row, column = row + down, column + right
    return True
