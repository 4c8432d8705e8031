"""The problem statement that every backend receives."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import SupportsIndex

from nqsolve.errors import InputError
from nqsolve.wording import quoted

Cell = tuple[int, int]
"""A row and a column, from 0, with row 0 on top."""

Placement = tuple[int, ...]
"""The column of each row's queen."""

MAX_SIZE = 20_000_000


@dataclass(frozen=True, init=False)
class Board:
    """An n×n board with given queens and blocked cells.

    A blocked cell holds no queen but stops no attack. Givens that attack each other make a
    board with no solution, not an error.
    """

    n: int
    queens: frozenset[Cell]
    blocked: frozenset[Cell]

    def __init__(self, n: int, queens: Iterable[Cell] = (), blocked: Iterable[Cell] = ()) -> None:
        n = whole(n, "a board's size")
        if n < 0:
            raise InputError(f"a board's size cannot be negative, and this is {n}")
        if n > MAX_SIZE:
            raise InputError(f"that board is too large: the limit is n = {MAX_SIZE:,}")
        object.__setattr__(self, "n", n)
        object.__setattr__(self, "queens", _cells(n, queens, "queens"))
        object.__setattr__(self, "blocked", _cells(n, blocked, "blocked"))

    @property
    def is_empty(self) -> bool:
        """Whether this is the classic problem, with no givens and no blocked cells."""
        return not self.queens and not self.blocked

    def replacing(
        self, queens: Iterable[Cell] | None = None, blocked: Iterable[Cell] | None = None
    ) -> "Board":
        """A copy with other givens, other blocked cells, or both."""
        queens = self.queens if queens is None else queens
        return Board(self.n, queens, self.blocked if blocked is None else blocked)

    def adding(self, queens: Iterable[Cell] = (), blocked: Iterable[Cell] = ()) -> "Board":
        """A copy with more givens and blocked cells."""
        return self.replacing([*self.queens, *queens], [*self.blocked, *blocked])

    def __repr__(self) -> str:
        parts = [str(self.n)]
        if self.queens:
            parts.append(f"queens={sorted(self.queens)}")
        if self.blocked:
            parts.append(f"blocked={sorted(self.blocked)}")
        return f"Board({', '.join(parts)})"

    def _repr_svg_(self) -> str | None:
        from nqsolve.writing.pictures.sheets import notebook_svg

        return notebook_svg(self)


def as_board(board: Board | int) -> Board:
    return board if isinstance(board, Board) else Board(board)


def whole(value: object, what: str) -> int:
    if type(value) is int:  # far quicker than the protocol check
        return value
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        raise InputError(f"{what} must be a whole number, not {quoted(value)}")
    return operator.index(value)


def _cells(n: int, cells: Iterable[Cell], what: str) -> frozenset[Cell]:
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise InputError(f"{what} must be a list of (row, column) pairs, not {quoted(cells)}")
    return frozenset(_on_board(n, cell) for cell in cells)


def _on_board(n: int, cell: Cell) -> Cell:
    try:
        if isinstance(cell, str):  # "b4" would unpack
            raise TypeError
        row, column = cell
    except (TypeError, ValueError):
        raise InputError(f"a cell is a (row, column) pair, not {quoted(cell)}") from None
    if type(row) is not int or type(column) is not int:
        row, column = whole(row, "a row"), whole(column, "a column")
    if not (0 <= row < n and 0 <= column < n):
        raise InputError(f"cell {row}:{column} is off the {n}x{n} board (both count from 0)")
    return row, column
