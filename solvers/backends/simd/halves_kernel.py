"""Lists the ways to fill half a board from a given set of columns.

A half is two bands of rows: the outer one at the board's edge, and the inner one. A piece is a
placement on one band, and a band's pieces are tabulated by the set of columns that they use.
A piece is two bit masks of the diagonals that it takes:

- its *seam* has those that cross from one band to the other, so two pieces fit if it is disjoint;
- its *reach* has those that cross to the other half, and is all that a listed half keeps.

The bits above the diagonals apply the ranks, as if they were more diagonals (see grades.py).
"""

from typing import NamedTuple

import numpy as np

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.lanes import (
    LANES_64,
    load,
    lowest_bit,
    pack,
    popcount,
    prefetch,
    splat,
    store,
    zero_lanes,
)
from nqsolve.solvers.backends.simd.masks import Numbers

Span = tuple[int, int]

DIAGONAL_BITS = 54
RANK_SHIFT = 56  # where an inner piece's seam holds its rank
TOP_BIT = -1 << 63
NO_ROOM = -1


class Band(NamedTuple):
    seams: Numbers
    reaches: Numbers
    places: Numbers  # for column set S, entries 2S and 2S + 1 say where its pieces lie


class Half(NamedTuple):
    outer: Band
    inner: Band
    outer_rows: int
    lowest: Numbers  # room for the lowest columns of a set: none, one, two and so on
    chosen: Band  # room for the pieces of one share


@compiled
def add_row(band: Band, cells: Numbers, allowed: int, column_sets: Numbers, out: Band) -> int:
    """Fill `out` with the band's pieces extended by a row. Returns how many there are."""
    size = 0
    for columns in column_sets:
        out.places[2 * columns] = size
        untried = columns & allowed
        while untried:
            column = lowest_bit(untried)
            untried &= untried - 1
            seam, reach = splat(cells, cells[column, 0]), splat(cells, cells[column, 1])
            at, end = _span(band, columns ^ 1 << column)
            while at < end:
                seams, reaches = load(band.seams, at), load(band.reaches, at)
                fitting = zero_lanes(seams & seam | reaches & reach)
                fitting &= (1 << min(end - at, LANES_64)) - 1
                pack(out.seams, size, seams | seam, fitting)
                pack(out.reaches, size, reaches | reach, fitting)
                size += popcount(fitting)
                at += LANES_64
        out.places[2 * columns + 1] = size
    return size


@compiled
def grade(band: Band, column_sets: Numbers, grades: Numbers, kept: int, out: Band) -> None:
    """Copy the pieces with their `kept` reach, as the grades for each one's code say.

    A grade is whether to make a copy, and the bits that the copy's seam and reach gain.
    """
    size = 0
    for columns in column_sets:
        out.places[2 * columns] = size
        for copy in range(len(grades)):
            for at in range(*_span(band, columns)):
                seam, to = band.seams[np.uint64(at)], np.uint64(size)
                code = np.uint64(seam) >> np.uint64(DIAGONAL_BITS)
                out.seams[to] = seam & (1 << DIAGONAL_BITS) - 1 | grades[copy, code, 1]
                out.reaches[to] = band.reaches[np.uint64(at)] & kept | grades[copy, code, 2]
                size += grades[copy, code, 0]
        out.places[2 * columns + 1] = size
        store(out.seams, size, splat(out.seams, -1))  # padding, which fits no piece
        size += -size % LANES_64


@compiled
def list_halves(half: Half, columns: int, bound: int, care: int, taken: int, out: Numbers) -> int:
    """Write the reach of each half on `columns` that, of the diagonals in `care`, has `taken`.

    `bound` is for the inner band's rank. Returns how many halves there are, or NO_ROOM.
    """
    outer, inner, chosen = half.outer, half.inner, half.chosen
    half.lowest[0] = size = 0
    for count in range(half.outer_rows):
        others = columns ^ half.lowest[count]
        half.lowest[count + 1] = half.lowest[count] | others & -others
    share = half.lowest[half.outer_rows]
    while share and size != NO_ROOM:  # every share of the columns that the outer band can have
        outers, inners = _span(outer, share), _span(inner, columns ^ share)
        carried = (share | ~columns) + (share & -share) & columns
        share = carried | half.lowest[half.outer_rows - popcount(carried)] if carried else 0
        _prefetch(outer, share)
        _prefetch(inner, columns ^ share)
        if not care:
            size = _combine(outer, outers, inner, inners, bound, out, size)
        part, more = taken, care != 0
        while more and size != NO_ROOM:  # every way to share `taken` between the bands
            these = _choose(outer, outers, care, part, chosen, 0)
            if these[1]:
                those = _choose(inner, inners, care, taken ^ part, chosen, these[1])
                size = _combine(chosen, these, chosen, those, bound, out, size)
            part, more = part - 1 & taken, part != 0
    return size


@compiled
def _span(band: Band, columns: int) -> Span:
    return band.places[np.uint64(2 * columns)], band.places[np.uint64(2 * columns + 1)]


@compiled
def _prefetch(band: Band, columns: int) -> None:
    start, _ = _span(band, columns)
    for at in range(0, 32, 8):
        prefetch(band.seams, start + at)
        prefetch(band.reaches, start + at)


@compiled
def _combine(
    outer: Band, outers: Span, inner: Band, inners: Span, bound: int, out: Numbers, size: int
) -> int:
    """Append every pair of pieces that fit. The inner ones are padded."""
    top_bit, limit = splat(out, TOP_BIT), splat(out, bound << RANK_SHIFT)
    headroom = splat(out, 127 - bound << RANK_SHIFT)
    start, end = inners
    while start < end:
        if size + (outers[1] - outers[0] + 1) * LANES_64 > len(out):
            return NO_ROOM
        seams, reaches = load(inner.seams, start), load(inner.reaches, start)
        reaches = reaches | (seams - limit) & top_bit  # a rank below the bound borrows that bit
        seams = seams + headroom  # and a rank above it carries into that bit
        for at in range(outers[0], outers[1]):
            fitting = zero_lanes(seams & splat(out, outer.seams[np.uint64(at)]))
            pack(out, size, reaches | splat(out, outer.reaches[np.uint64(at)]), fitting)
            size += popcount(fitting)
        start += LANES_64
    return size


@compiled
def _choose(band: Band, among: Span, care: int, taken: int, out: Band, start: int) -> Span:
    """Copy to `start` the pieces that, of the diagonals in `care`, have `taken`, and pad them."""
    cared, wanted = splat(out.seams, care), splat(out.seams, taken)
    (at, end), size = among, start
    while at < end:
        reaches = load(band.reaches, at)
        matching = zero_lanes(reaches & cared ^ wanted) & (1 << min(end - at, LANES_64)) - 1
        pack(out.seams, size, load(band.seams, at), matching)
        pack(out.reaches, size, reaches, matching)
        size += popcount(matching)
        at += LANES_64
    store(out.seams, size, splat(out.seams, -1))
    return start, size
