"""Row by row, scanning the whole board to test a cell."""

from nqsolve.solvers.backends.backtrack.rows import RowBacktracking


class BoardBacktracking(RowBacktracking):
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
