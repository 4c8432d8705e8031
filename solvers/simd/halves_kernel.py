"""Lists the ways to fill half a board from a given set of columns.

A piece is a placement on a few rows, reduced to the bit mask of the diagonals that it takes.
Pieces on different rows and columns are compatible exactly when their masks are disjoint. A half
is two bands of rows, and a band's pieces are tabulated by the set of columns that they use.
"""

from math import comb

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled, helper
from nqsolve.solvers.simd.lanes import (
    LANES_64,
    load,
    lowest_bit,
    pack,
    popcount,
    splat,
    store,
    zero_lanes,
)

Numbers = NDArray[np.int64]
Band = tuple[Numbers, Numbers, Numbers]
"""Pieces, and where those of each column set start and end, by the set's rank."""

_CHOOSE = np.array([[comb(n, k) for k in range(8)] for n in range(32)], np.int64)


@helper
def _rank(columns: int) -> int:
    """A set's position among the sets of its size, in numerical order."""
    rank = taken = 0
    while columns:
        taken += 1
        rank += _CHOOSE[lowest_bit(columns), taken]
        columns &= columns - 1
    return rank


@helper
def _combine(pieces: Numbers, start: int, end: int, piece: int, out: Numbers, size: int) -> int:
    """Append the union of `piece` with each compatible one in a list. Lists end in padding."""
    this = splat(out, piece)
    while start < end:
        others = load(pieces, start)
        compatible = zero_lanes(others & this)
        pack(out, size, others | this, compatible)
        size += popcount(compatible)
        start += LANES_64
    return size


@compiled
def add_row(band: Band, cells: Numbers, column_sets: Numbers, longer: Band) -> None:
    """Fill `longer` with the band's pieces extended by a row. A blocked cell's mask is 0."""
    pieces, starts, ends = band
    out, size = longer[0], 0
    for columns in column_sets:
        longer[1][_rank(columns)] = size
        untried = columns
        while untried:
            column = lowest_bit(untried)
            untried &= untried - 1
            if cells[column]:
                others = _rank(columns ^ 1 << column)
                size = _combine(pieces, starts[others], ends[others], cells[column], out, size)
        longer[2][_rank(columns)] = size
        store(out, size, splat(out, -1))  # padding, which is compatible with no piece
        size += -size % LANES_64


@helper
def list_halves(small: Band, large: Band, shares: Numbers, columns: int, out: Numbers) -> int:
    """Write every half on `columns` to `out`. Returns how many, or -1 if there is no room.

    Each of `shares` is a way to share the columns: bit k gives the kth to the small band.
    """
    size = 0
    for share in shares:
        small_rank = large_rank = small_taken = large_taken = 0
        untried = columns
        while untried:
            column, is_small = lowest_bit(untried), share & 1
            small_taken += is_small
            large_taken += 1 - is_small
            small_rank += _CHOOSE[column, small_taken] * is_small
            large_rank += _CHOOSE[column, large_taken] * (1 - is_small)
            untried &= untried - 1
            share >>= 1
        first, last = small[1][small_rank], small[2][small_rank]
        start, end = large[1][large_rank], large[2][large_rank]
        if size + (last - first) * (end - start) + LANES_64 > len(out):
            return -1
        for index in range(first, last):
            size = _combine(large[0], start, end, small[0][index], out, size)
    return size
