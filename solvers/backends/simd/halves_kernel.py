"""Lists the ways to fill half a board from a given set of columns.

A piece is a placement on a few rows, reduced to the bit mask of the diagonals that it takes.
Pieces on different rows and columns are compatible exactly when their masks are disjoint. A half
is two bands of rows, and a band's pieces are tabulated by the set of columns that they use.
"""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled, helper
from nqsolve.solvers.backends.simd.lanes import (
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
Band = tuple[Numbers, Numbers]
"""Pieces, and an index: for column set S, entries 2S and 2S + 1 say where its pieces lie."""

Half = tuple[Band, Band, Numbers]
"""Its small band, its large band, and room for the ways to share columns between them."""

_ALL_BITS = cast(int, np.int64(-1))  # a plain constant would compile a second copy of its callee


@helper
def _combine(
    pieces: Numbers, start: int, end: int, piece: int, kept: int, out: Numbers, size: int
) -> int:
    """Append the `kept` bits of `piece` joined with each compatible piece of a padded list."""
    this, wanted = splat(out, piece), splat(out, kept)
    while start < end:
        others = load(pieces, start)
        compatible = zero_lanes(others & this)
        pack(out, size, (others | this) & wanted, compatible)
        size += popcount(compatible)
        start += LANES_64
    return size


@compiled
def add_row(band: Band, cells: Numbers, column_sets: Numbers, out: Numbers) -> None:
    """Fill `out` with the band's pieces extended by a row. A blocked cell's mask is 0."""
    (pieces, index), size = band, 0
    for columns in column_sets:
        index[2 * columns] = size
        untried = columns
        while untried:
            column = lowest_bit(untried)
            untried &= untried - 1
            if cells[column]:
                others = 2 * (columns ^ 1 << column)
                start, end = index[others], index[others + 1]
                size = _combine(pieces, start, end, cells[column], _ALL_BITS, out, size)
        index[2 * columns + 1] = size
        store(out, size, splat(out, _ALL_BITS))  # padding, which is compatible with no piece
        size += -size % LANES_64


@helper
def list_halves(half: Half, columns: int, shared: int, out: Numbers) -> int:
    """Write the `shared` bits of every half on `columns`. Returns how many, or -1 for no room."""
    (small, small_index), (large, large_index), shares = half
    small_rows, ways, subset = popcount(columns) // 2, 0, columns
    while subset:  # every way to share the columns between the bands
        shares[ways] = subset
        ways += popcount(subset) == small_rows
        subset = subset - 1 & columns
    size = 0
    for share in shares[:ways]:
        first, last = small_index[2 * share], small_index[2 * share + 1]
        start, end = large_index[2 * (columns ^ share)], large_index[2 * (columns ^ share) + 1]
        if size + (last - first) * (end - start) + LANES_64 > len(out):
            return -1
        for at in range(first, last):
            size = _combine(large, start, end, small[at], shared, out, size)
    return size
