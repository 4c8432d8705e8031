"""The cells of a board that can still take a queen, and how likely each is to hold one.

Each line has a weight, and a cell's share is the product of its four lines' weights. As Sinkhorn
does, the lines are rescaled in turn, so that the shares sum to 1 in each row and column and to at
most 1 on each diagonal. The search tries the cells with large shares first.

The weights can also prove that there is no solution. A solution has a queen in every row and
column, and no diagonal weighs more than 1, so the product of its shares is at least the product
of all the weights. That is impossible if the rows' largest shares have a smaller product.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain
from math import log

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board, Cell
from nqsolve.compiling import compiled

Numbers = NDArray[np.int64]

Reals = NDArray[np.float64]

_ROUNDS = 2_000
_SETTLED = 0.01  # a round that lowers the logarithm of the bound by less than this is the last
_MARGIN = 1e-3  # in the logarithm: a million times the rounding error of its sum


@dataclass(frozen=True)
class LiveCells:
    """Lines are numbered from 0: the open rows and columns, central ones first, then diagonals."""

    givens: Numbers  # each row's column, or -1 in an open row
    rows: Numbers  # each cell's row on the board
    columns: Numbers
    lines: Numbers  # four rows: each cell's row, column and two diagonals, as line numbers
    needed: int  # the lines below this number are rows and columns, and must hold a queen

    def numbers(self) -> dict[Cell, int]:
        """Each cell's place in these arrays."""
        cells = zip(self.rows.tolist(), self.columns.tolist(), strict=True)
        return {cell: number for number, cell in enumerate(cells)}


def live_cells(board: Board) -> LiveCells | None:
    """None if the givens clash, or leave a row or column without a cell."""
    n = board.n
    given_rows, given_columns = _coordinates(board.queens)
    sums, differences = given_rows + given_columns, given_rows - given_columns + n
    taken = np.zeros((4, 2 * n), np.bool_)
    for family, lines in enumerate((given_rows, given_columns, sums, differences)):
        taken[family, lines] = True
    if np.count_nonzero(taken) < 4 * len(board.queens) or board.queens & board.blocked:
        return None

    open_rows, open_columns = np.flatnonzero(~taken[0, :n]), np.flatnonzero(~taken[1, :n])
    live = ~taken[2][open_rows[:, None] + open_columns]
    live &= ~taken[3][open_rows[:, None] - open_columns + n]
    rows, columns = _coordinates(board.blocked)
    inside = ~taken[0][rows] & ~taken[1][columns]
    live[_places(open_rows, n)[rows[inside]], _places(open_columns, n)[columns[inside]]] = False
    if not (live.any(axis=0).all() and live.any(axis=1).all()):
        return None

    from_centre = np.abs(2 * np.concatenate([open_rows, open_columns]) - (n - 1))
    numbers = np.argsort(np.argsort(from_centre, kind="stable"))
    needed = len(numbers)
    i, j = np.nonzero(live)
    rows, columns = open_rows[i], open_columns[j]
    _, diagonals = np.unique([rows + columns, rows - columns + 3 * n], return_inverse=True)
    lines = np.vstack([numbers[i], numbers[j + len(open_rows)], needed + diagonals.reshape(2, -1)])
    givens = np.full(n, -1, np.int64)
    givens[given_rows] = given_columns
    return LiveCells(givens, rows, columns, lines, needed)


def _coordinates(cells: Collection[Cell]) -> tuple[Numbers, Numbers]:
    flat = np.fromiter(chain.from_iterable(cells), np.int64, 2 * len(cells))
    return flat[0::2], flat[1::2]


def _places(lines: Numbers, n: int) -> NDArray[np.uint8]:
    """For each of these lines, its place among them."""
    places = np.zeros(n, np.uint8)
    places[lines] = np.arange(len(lines))
    return places


def shares_of(cells: LiveCells) -> Reals | None:
    """Each cell's share, or None if the weights prove that there is no solution."""
    shares, lines = np.ones(len(cells.rows)), cells.lines.max() + 1
    feasible = _scale(cells.lines, cells.needed, shares, np.ones(lines), np.zeros(lines))
    return shares if feasible else None


@compiled
def _scale(lines: Numbers, needed: int, shares: Reals, weights: Reals, sums: Reals) -> bool:
    before = np.inf
    for _ in range(_ROUNDS):
        for family in range(3, -1, -1):
            for cell in range(len(shares)):
                sums[lines[family, cell]] += shares[cell]
            for line in range(len(weights)):
                if sums[line] > 0:
                    weight = weights[line] / sums[line]
                    weights[line] = weight if line < needed or weight < 1 else 1.0
                    sums[line] = 0
            for cell in range(len(shares)):
                crossing = weights[lines[0, cell]] * weights[lines[1, cell]]
                shares[cell] = crossing * weights[lines[2, cell]] * weights[lines[3, cell]]

        for cell in range(len(shares)):  # each row's largest share
            if shares[cell] > sums[lines[0, cell]]:
                sums[lines[0, cell]] = shares[cell]
        entropy = largest = 0.0
        for line in range(len(weights)):
            if not 1e-60 < weights[line] < 1e60:  # a product of four could leave a float's range
                return True
            entropy -= log(weights[line])
            if sums[line] > 0:
                largest += log(sums[line])
                sums[line] = 0
        if entropy + largest < -_MARGIN:
            return False
        if before - entropy < _SETTLED:
            break
        before = entropy
    return True
