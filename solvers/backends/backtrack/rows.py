"""The row-by-row search that three teaching variants share. They differ in how they test a cell."""

from abc import abstractmethod
from collections.abc import Iterator

from nqsolve.board import Board, Placement
from nqsolve.solvers.interface import Backend


class RowBacktracking(Backend):
    def solutions(self, board: Board) -> Iterator[Placement]:
        self.statistics["nodes"] = 0
        self.clear(board.n)
        return self.extend(board, ())

    def extend(self, board: Board, placement: Placement) -> Iterator[Placement]:
        self.statistics["nodes"] += 1
        row = len(placement)
        if row == board.n:
            yield placement
            return
        givens = {column for given_row, column in board.queens if given_row == row}
        for column in range(board.n):
            usable = givens <= {column} and (row, column) not in board.blocked
            if usable and self.is_safe(row, column):
                self.set(row, column, True)
                yield from self.extend(board, (*placement, column))
                self.set(row, column, False)

    @abstractmethod
    def clear(self, n: int) -> None:
        """Start from an empty board."""

    @abstractmethod
    def is_safe(self, row: int, column: int) -> bool:
        """Whether no queen placed so far attacks this cell."""

    @abstractmethod
    def set(self, row: int, column: int, has_queen: bool) -> None:
        """Place a queen, or take it back."""


class ColumnBacktracking(RowBacktracking):
    """Row by row, keeping each column's row and comparing differences to test a cell."""

    def clear(self, n: int) -> None:
        self.row_of: dict[int, int] = {}

    def is_safe(self, row: int, column: int) -> bool:
        if column in self.row_of:
            return False
        for c, r in self.row_of.items():  # noqa: SIM110 (all() takes twice as long)
            if row - r == abs(column - c):
                return False
        return True

    def set(self, row: int, column: int, has_queen: bool) -> None:
        if has_queen:
            self.row_of[column] = row
        else:
            del self.row_of[column]


class RayBacktracking(RowBacktracking):
    """Row by row, keeping the used columns and walking the four diagonals to test a cell."""

    def clear(self, n: int) -> None:
        self.grid = [[False] * n for _ in range(n)]
        self.used = [False] * n

    def is_safe(self, row: int, column: int) -> bool:
        if self.used[column]:
            return False
        n = len(self.grid)
        for down, right in (-1, -1), (-1, 1), (1, -1), (1, 1):
            r, c = row + down, column + right
            while 0 <= r < n and 0 <= c < n:
                if self.grid[r][c]:
                    return False
                r, c = r + down, c + right
        return True

    def set(self, row: int, column: int, has_queen: bool) -> None:
        self.grid[row][column] = self.used[column] = has_queen


class BoardBacktracking(RowBacktracking):
    """Row by row, scanning the whole board to test a cell."""

    def clear(self, n: int) -> None:
        self.grid = [[False] * n for _ in range(n)]

    def is_safe(self, row: int, column: int) -> bool:
        for r in range(len(self.grid)):
            for c in range(len(self.grid)):
                if self.grid[r][c] and (c == column or abs(r - row) == abs(c - column)):
                    return False
        return True

    def set(self, row: int, column: int, has_queen: bool) -> None:
        self.grid[row][column] = has_queen
