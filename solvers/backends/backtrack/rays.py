"""Row by row, keeping the used columns and walking the four diagonals to test a cell."""

from nqsolve.solvers.backends.backtrack.rows import RowBacktracking


class RayBacktracking(RowBacktracking):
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
