"""Symmetry breaking by orbital branching.

Take one row's cells in turn. Either the cell holds a queen, or no image of it under the board's
symmetries does: a solution with a queen on an image can be turned into one with a queen on the
cell. Removing whole orbits keeps the rest of the board symmetric, so the argument repeats. Each
class is therefore met in exactly one branch, by all its members that have that branch's queen.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.backends.propagate.compiled.cells import LiveCells


class _Move(NamedTuple):
    """A symmetry of the square, as up to three flips in this order."""

    transposed: bool
    upended: bool
    mirrored: bool

    def cell(self, cell: Cell, n: int) -> Cell:
        row, column = cell[::-1] if self.transposed else cell
        return n - 1 - row if self.upended else row, n - 1 - column if self.mirrored else column

    def placement(self, columns: Placement) -> Placement:
        n = len(columns)
        if self.transposed:
            columns = tuple(sorted(range(n), key=columns.__getitem__))
        if self.upended:
            columns = columns[::-1]
        return tuple([n - 1 - column for column in columns]) if self.mirrored else columns


class Orbits:
    def __init__(self, board: Board) -> None:
        n = self._n = board.n
        moves = [_Move(*flips) for flips in product((False, True), repeat=3)]
        marked = board.queens, board.blocked
        self._moves = [m for m in moves if all(m.cell(c, n) in of for of in marked for c in of)]
        open_rows = set(range(n)).difference(row for row, _ in board.queens)
        # Central lines prune the most, but the middle row of an odd board has fewer images.
        self._row = min(open_rows, key=lambda row: (self._from_centre(row) or n, row), default=None)

    def branches(self, cells: LiveCells) -> Iterator[NDArray[np.bool_]]:
        """The cells allowed in each of some disjoint searches, which together meet every class."""
        allowed = np.ones(len(cells.rows), np.bool_)
        if len(self._moves) == 1:
            yield allowed
            return
        numbers, in_row = cells.numbers(), cells.rows == self._row
        row = [cell for cell in numbers if cell[0] == self._row]
        for cell in sorted(row, key=lambda cell: self._from_centre(cell[1])):
            if allowed[numbers[cell]]:
                branch = allowed & ~in_row
                branch[numbers[cell]] = True
                yield branch
                allowed[[numbers[move.cell(cell, self._n)] for move in self._moves]] = False

    def least_members(self, found: Iterator[Placement]) -> Iterator[Placement]:
        """From what those searches find, the least member of each class, once."""
        row = self._row
        for placement in found:
            images = [move.placement(placement) for move in self._moves]
            met = (image for image in images if row is None or image[row] == placement[row])
            if placement == min(met):
                yield min(images)

    def _from_centre(self, line: int) -> int:
        return abs(2 * line - self._n + 1)
