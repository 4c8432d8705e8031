"""Symmetry breaking by orbital branching.

Take one row's cells in turn. Either the cell holds a queen, or no image of it under the board's
symmetries does: a solution with a queen on an image can be turned into one with a queen on the
cell. Removing whole orbits keeps the rest of the board symmetric, so the argument repeats.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board, Cell
from nqsolve.solvers.backends.propagate.compiled.cells import LiveCells


def orbital_branches(board: Board, cells: LiveCells) -> Iterator[NDArray[np.bool_]]:
    """The cells allowed in each of some disjoint searches, which together meet every class."""
    allowed = np.ones(len(cells.rows), np.bool_)
    symmetries = _symmetries(board)
    if len(symmetries) == 1:
        yield allowed
        return
    places = list(zip(cells.rows.tolist(), cells.columns.tolist(), strict=True))
    numbers = {place: number for number, place in enumerate(places)}
    # Central lines prune the most, but the middle row of an odd board has fewer images.
    row = min((row for row, _ in places), key=lambda row: abs(2 * row - board.n + 1) or board.n)
    in_row = cells.rows == row
    for number in sorted(np.flatnonzero(in_row), key=lambda k: abs(2 * places[k][1] - board.n + 1)):
        if allowed[number]:
            branch = allowed & ~in_row
            branch[number] = True
            yield branch
            allowed[[numbers[symmetry(places[number])] for symmetry in symmetries]] = False


def _symmetries(board: Board) -> list[Callable[[Cell], Cell]]:
    def image(move: tuple[bool, ...], cell: Cell) -> Cell:
        transposed, upended, mirrored = move
        row, column = cell[::-1] if transposed else cell
        return board.n - 1 - row if upended else row, board.n - 1 - column if mirrored else column

    moves = [partial(image, move) for move in product((False, True), repeat=3)]
    marked = board.queens, board.blocked
    return [move for move in moves if all(move(c) in cells for cells in marked for c in cells)]
