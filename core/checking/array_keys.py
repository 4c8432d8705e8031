"""Placements as fixed-width keys that NumPy sorts in lexicographic order.

A placement has n numbers, each below `limit`, which by default is n.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Placement
from nqsolve.checking.array_rules import Placements

Keys = NDArray[Any]

_NIBBLES = 16  # up to this n a key is one integer, which sorts far faster than a string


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
