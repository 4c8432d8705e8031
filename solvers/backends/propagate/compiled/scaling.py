"""How likely each cell is to hold a queen, estimated by scaling weights as Sinkhorn does.

Each line has a weight, and a cell's share is the product of its four lines' weights. The lines
are rescaled in turn, so that the shares sum to 1 in each row and column and to at most 1 on each
diagonal. The search tries the cells with large shares first.

The weights can also prove that there is no solution. A solution has a queen in every row and
column, and no diagonal weighs more than 1, so the product of its shares is at least the product
of all the weights. That is impossible if the rows' largest shares have a smaller product.
"""

from math import log

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.propagate.compiled.cells import LiveCells, Numbers

Reals = NDArray[np.float64]

_ROUNDS = 2_000
_SETTLED = 0.01  # a round that lowers the logarithm of the bound by less than this is the last
_MARGIN = 1e-3  # in the logarithm: a million times the rounding error of its sum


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
