"""Row by row, keeping each column's row and comparing differences to test a cell."""

from nqsolve.solvers.backends.backtrack.rows import RowBacktracking


class ColumnBacktracking(RowBacktracking):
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
