"""Turns ranks into bits of a piece, so that listing halves applies them at no extra cost.

While a band is built, the top of a piece's seam collects a *code*: a bit for each row, set if its
queen is in the second half of the columns, and then which row has the middle column. Grading
replaces the code:

- An outer piece whose rank is above the bound is dropped. One that is below it marks its reach as
  *clear* of the bound. One that equals it takes the seam's top bit.
- An inner piece keeps its rank. Listing gives it the seam's top bit if that is above the bound,
  and marks it as clear if it is below.

So a half above the bound is never listed, and a half that ties with it is not marked as clear.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.simd.halves_kernel import DIAGONAL_BITS, RANK_SHIFT, TOP_BIT
from nqsolve.solvers.backends.simd.masks import Numbers
from nqsolve.solvers.backends.simd.ranks import Ranks, changes

MOST_BAND_ROWS = 7
UNRANKED = np.array([[[1, 0, TOP_BIT]]], np.int64)  # keep every piece, as clear of the bound

_CODES = np.arange(1 << 64 - DIAGONAL_BITS)
# An inner piece takes one of these, for the half that the middle row's queen is in.
_MIDDLE_QUEEN = np.array([1, 2]) << DIAGONAL_BITS


@lru_cache(maxsize=8)
def cell_codes(ranks: Ranks, n: int) -> NDArray[np.uint64]:
    """What a queen on each cell adds to the seam of her piece."""
    codes, depth = np.zeros((n, n), np.uint64), ranks.depth
    for rows in ranks.rows[:depth], ranks.rows[depth:][::-1]:
        for line, row in enumerate(rows):
            place = line if line < ranks.lead else line - ranks.lead
            codes[row, ranks.columns[depth:]] = 1 << place
            if ranks.centred and line < depth:
                codes[row, ranks.columns[depth]] |= np.uint64(place + 1 << MOST_BAND_ROWS)
    return codes << np.uint64(DIAGONAL_BITS)


@lru_cache(maxsize=256)
def outer_grades(ranks: Ranks, bound: int) -> Numbers:
    # A piece with the middle column has two ranks, and is copied for each if they grade apart.
    first, second = (np.sign(_rank(ranks.lead, half) - bound) for half in (0, 1))
    differs = first != second
    copies = [
        [second <= 0, (second == 0) * TOP_BIT | differs * _MIDDLE_QUEEN[0], (second < 0) * TOP_BIT],
        [differs & (first <= 0), (first == 0) * TOP_BIT | _MIDDLE_QUEEN[1], (first < 0) * TOP_BIT],
    ]
    return np.array(copies[: 2 if ranks.centred else 1], np.int64).transpose(0, 2, 1).copy()


@lru_cache(maxsize=8)
def inner_grades(ranks: Ranks) -> Numbers:
    lines = ranks.depth - ranks.lead
    half = _CODES >> lines & 1  # the middle row comes last
    seam = np.where(half, _rank(lines, 1), _rank(lines, 0)) << RANK_SHIFT | _MIDDLE_QUEEN[half]
    return np.stack([np.ones_like(seam), seam, np.zeros_like(seam)], axis=1)[None]


def _rank(lines: int, middle_half: int) -> Numbers:
    """Each code's rank, if the middle column counts as being in that half."""
    line, codes = np.arange(lines), _CODES[:, None]
    return changes(np.where(codes >> MOST_BAND_ROWS == line + 1, middle_half, codes >> line & 1))
