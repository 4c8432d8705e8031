"""The rules and the symmetries for whole arrays of placements. `rules` words what they find.

A placement's key has a fixed width, and NumPy sorts keys in lexicographic order. It holds n
numbers, each below `limit`, which by default is n.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board, Placement
from nqsolve.checking.symmetry import Symmetry

Placements = NDArray[np.integer[Any]]
"""One placement in each row."""

Mask = NDArray[np.bool_]
Keys = NDArray[Any]

# A line of attack is named by its slope: its cells share `column + slope * row`.
COLUMN, RISING, FALLING = 0, 1, -1

_WIDEST_FOR_BITS = 32  # the 2n - 1 diagonals fit in one word
_NIBBLES = 16  # up to this n a key is one integer, which sorts far faster than a string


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


def column_type(n: int) -> np.dtype[Any]:
    """Big-endian, so that bytes compare as the numbers do."""
    return np.dtype("u1" if n <= 1 << 8 else ">u2" if n <= 1 << 16 else ">u4")


def _is_long(n: int, limit: int | None) -> bool:
    return n > 0 and max(n, limit or 0) > _NIBBLES


def key_type(n: int, limit: int | None = None) -> np.dtype[Any]:
    return np.dtype(f"S{n * column_type(limit or n).itemsize}" if _is_long(n, limit) else np.uint64)


def pack(placements: Placements, limit: int | None = None) -> Keys:
    """The keys of placements whose queens are all on the board."""
    count, n = placements.shape
    if _is_long(n, limit):
        return (
            placements.astype(column_type(limit or n), order="C")
            .view(key_type(n, limit))
            .reshape(count)
        )
    padded = np.zeros((count, _NIBBLES), np.uint8)
    padded[:, :n] = placements
    nibbles = padded.reshape(-1)
    return (nibbles[0::2] * np.uint8(16) + nibbles[1::2]).view(">u8").astype(np.uint64)


def unpack(keys: Keys, n: int, limit: int | None = None) -> Placements:
    if _is_long(n, limit):
        return np.ascontiguousarray(keys).view(column_type(limit or n)).reshape(len(keys), n)
    pairs = keys.astype(">u8").view(np.uint8)
    nibbles = np.empty(2 * len(pairs), np.uint8)
    nibbles[0::2], nibbles[1::2] = pairs >> 4, pairs & 15
    return nibbles.reshape(-1, _NIBBLES)[:, :n]


def as_tuples(keys: Keys, n: int, limit: int | None = None) -> list[Placement]:
    return list(map(tuple, unpack(keys, n, limit).tolist()))


def representatives(solutions: Placements, symmetries: Iterable[Symmetry]) -> Placements:
    """The least image of each solution, as `symmetry.representative` gives for one."""
    n = solutions.shape[1]
    transposed = solutions.argsort(axis=1)
    least = pack(solutions)
    for symmetry in symmetries:
        image = transposed if symmetry.transposes else solutions
        image = n - 1 - image if symmetry.reverses_columns and n else image
        keys = pack(image[:, ::-1] if symmetry.reverses_rows else image)
        least = np.where(keys < least, keys, least)
    return unpack(least, n)
