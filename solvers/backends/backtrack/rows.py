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
