"""The rules of the puzzle for whole arrays of placements. `rules` words what they find."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board

Placements = NDArray[np.integer[Any]]
"""One placement in each row."""

Mask = NDArray[np.bool_]

# A line of attack is named by its slope: its cells share `column + slope * row`.
COLUMN, RISING, FALLING = 0, 1, -1

_WIDEST_FOR_BITS = 32  # the 2n - 1 diagonals fit in one word


def on_board(placements: Placements) -> Mask:
    """Which placements have every queen on the board."""
    n = placements.shape[1]
    if not placements.size or (placements.min() >= 0 and placements.max() < n):
        return np.ones(len(placements), bool)
    return np.asarray(((placements >= 0) & (placements < n)).all(axis=1))


def peaceful(placements: Placements, slopes: Iterable[int] = (COLUMN, RISING, FALLING)) -> Mask:
    """Which placements, all on the board, have no two queens on a line of these slopes."""
    n = placements.shape[1]
    kept = np.ones(len(placements), bool)
    starts = {COLUMN: np.zeros(n, int), RISING: np.arange(n), FALLING: np.arange(n)[::-1]}
    if n <= _WIDEST_FOR_BITS:
        word = np.uint32 if 2 * n <= 32 else np.uint64
        bits = np.left_shift(word(1), placements.T.astype(word, order="C"))
        for slope in slopes:
            taken = np.bitwise_or.reduce(bits << starts[slope].astype(word)[:, None], axis=0)
            kept &= np.bitwise_count(taken) == n
    else:
        for slope in slopes:
            lines = placements.astype(np.int32) + starts[slope].astype(np.int32)
            lines.sort(axis=1)
            kept &= (lines[:, 1:] != lines[:, :-1]).all(axis=1)
    return kept


class Restrictions:
    """A board's givens and blocked cells, laid out for checking arrays."""

    def __init__(self, board: Board) -> None:
        self._givens = np.array(list(board.queens), np.int64).reshape(-1, 2).T
        self._blocked = np.array(sorted(r * board.n + c for r, c in board.blocked), np.int64)

    def respected(self, placements: Placements) -> Mask:
        """Which placements, all on the board, hold every given and avoid every blocked cell."""
        n = placements.shape[1]
        kept = np.ones(len(placements), bool)
        if self._givens.size:
            rows, columns = self._givens
            kept &= (placements[:, rows] == columns).all(axis=1)
        if self._blocked.size:
            cells = placements.astype(np.int64) + np.arange(n) * n
            nearest = self._blocked.take(self._blocked.searchsorted(cells), mode="clip")
            kept &= (nearest != cells).all(axis=1)
        return kept
