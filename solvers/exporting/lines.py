"""The lines of a board, for the formats that have one variable for each cell."""

from collections.abc import Iterator
from typing import NamedTuple

from nqsolve.board import Cell


class Line(NamedTuple):
    name: str
    cells: list[Cell]
    needs_queen: bool


def lines_of(n: int) -> Iterator[Line]:
    """Every row and column, and every diagonal with two cells or more."""
    for index in range(n):
        yield Line(f"row_{index}", [(index, column) for column in range(n)], True)
    for index in range(n):
        yield Line(f"column_{index}", [(row, index) for row in range(n)], True)
    for index in range(1, 2 * n - 2):
        rows = range(max(0, index - n + 1), min(n, index + 1))
        yield Line(f"rising_{index}", [(row, index - row) for row in rows], False)
        yield Line(f"falling_{index}", [(row, row + n - 1 - index) for row in rows], False)
