"""The rules, checked on whole arrays of placements as fast as `simd` makes them."""

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board
from nqsolve.compiling import compiled


class BulkCheck:
    """For boards up to n = 32, where each kind of line fits one word."""

    def __init__(self, board: Board) -> None:
        self._forbidden = np.ones((board.n, 256), np.int64)
        self._forbidden[:, : board.n] = 0
        for row, column in board.queens:
            self._forbidden[row] |= np.arange(256) != column
        for row, column in board.blocked:
            self._forbidden[row, column] = 1

    def first_invalid(self, placements: NDArray[np.uint8]) -> int | None:
        index = _first_invalid(placements, self._forbidden)
        return None if index < 0 else index


@compiled
def _first_invalid(placements: NDArray[np.uint8], forbidden: NDArray[np.int64]) -> int:
    size, n = placements.shape
    for index in range(size):
        columns = rising = falling = clashes = 0
        for row in range(n):
            column = placements[index, row]
            queen = 1 << (column & 31)
            clashes |= (columns | rising | falling) & queen | forbidden[row, column]
            columns, rising, falling = (
                columns | queen,
                (rising | queen) >> 1,
                (falling | queen) << 1,
            )
        if clashes:
            return index
    return -1
