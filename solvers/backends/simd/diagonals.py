"""Cuts a board into four bands of rows, and gives each diagonal that matters its bit in a piece."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.simd.grades import MOST_BAND_ROWS, cell_codes
from nqsolve.solvers.backends.simd.halves_kernel import DIAGONAL_BITS
from nqsolve.solvers.backends.simd.masks import Masks, Numbers, open_rows
from nqsolve.solvers.backends.simd.ranks import Ranks

LARGEST_JOIN = DIAGONAL_BITS // 2 + 1  # 2(n - 1) diagonals cross from one row to the next


@dataclass(frozen=True)
class HalfRows:
    """Both bands list their rows from the board's edge inward."""

    outer: list[int]
    inner: list[int]

    @property
    def rows(self) -> list[int]:
        return self.outer + self.inner


Halves = tuple[HalfRows, HalfRows]


@dataclass(frozen=True)
class DiagonalBits:
    cells: Numbers  # the seam and the reach of each cell
    width: int  # how many diagonals cross both halves; the busiest has the highest bit
    crossing: Numbers  # for each row, the bits of those diagonals that it has a cell on


def halves_of(masks: Masks, middle: int, ranks: Ranks | None) -> Halves | None:
    """The halves that meet above row `middle`, or None if they do not suit the kernels."""
    rows = open_rows(masks)
    if ranks:  # a forced queen still counts towards the ranks, unless she is in the centre
        rows = list(ranks.rows)
        if len(rows) % 2 and masks[middle] == 1 << ranks.columns[ranks.depth]:
            rows.remove(middle)
    top = _in_bands([row for row in rows if row < middle], ranks)
    bottom = _in_bands([row for row in reversed(rows) if row >= middle], ranks)
    bands = top.outer, top.inner, bottom.outer, bottom.inner
    if len(masks) > LARGEST_JOIN or not all(0 < len(band) <= MOST_BAND_ROWS for band in bands):
        return None
    # Bands that cross at most 64 diagonals surely fit, which saves laying them out.
    few_diagonals = all(2 * (len(masks) + abs(band[-1] - band[0])) <= 64 for band in bands)
    return (top, bottom) if few_diagonals or lay_out(masks, (top, bottom), ranks) else None


def _in_bands(rows: list[int], ranks: Ranks | None) -> HalfRows:
    outer_rows = ranks.lead if ranks else len(rows) // 2
    return HalfRows(rows[:outer_rows], rows[outer_rows:])


def lay_out(masks: Masks, halves: Halves, ranks: Ranks | None) -> DiagonalBits | None:
    """None if a band has too many diagonals. Blocking more cells never causes that."""
    n = len(masks)
    allowed = np.array(masks)[:, None] >> np.arange(n) & 1
    row, column = np.indices((n, n))
    through = np.array([row + column, 3 * n + row - column])  # the two diagonals of each cell
    chance = _chances(allowed)
    top, bottom = (_per_diagonal(through, chance, half.rows) for half in halves)
    width = int(np.count_nonzero(top * bottom))
    shared = np.argsort(-top * bottom, kind="stable")[:width][::-1]
    bits = np.zeros(4 * n, np.uint64)
    bits[shared] = _BITS[:width]
    crossing = np.bitwise_or.reduce(bits[through] * allowed.astype(np.uint64), axis=(0, 2))

    cells = np.zeros((n, n, 2), np.uint64)
    for half, inward in zip(halves, (1, -1), strict=True):
        last, seam = half.outer[-1], np.zeros(4 * n, np.uint64)
        passing = through[0, last, :][::inward][1:], through[1, last, :][::inward][:-1]
        seam[np.concatenate(passing)] = _BITS[: 2 * n - 2]
        for band in half.outer, half.inner:
            # The band's other diagonals borrow bits of the reach until the band is graded.
            crowded = _per_diagonal(through, allowed, band) > 1
            private = np.flatnonzero(crowded & (bits == 0) & (seam == 0))
            spare = _BITS[_BITS & np.bitwise_or.reduce(crossing[band]) == 0]
            if len(private) > len(spare):
                return None
            reach = bits.copy()
            reach[private] = spare[: len(private)]
            for word, of_diagonal in enumerate((seam, reach)):
                cells[band, :, word] = np.bitwise_or.reduce(of_diagonal[through[:, band]])
    if ranks:
        cells[:, :, 0] |= cell_codes(ranks, n)
    return DiagonalBits(cells.view(np.int64), width, crossing.view(np.int64))


_BITS = np.uint64(1) << np.arange(64, dtype=np.uint64)


def _chances(allowed: Numbers) -> NDArray[np.float64]:
    """Roughly how likely a queen is on each cell: scaled until rows and columns add up to one."""
    chance = allowed.astype(np.float64)
    for axis in (1, 0) * 3:
        chance /= np.maximum(chance.sum(axis, keepdims=True), 1e-9)
    return chance


def _per_diagonal(
    through: Numbers, values: NDArray[np.generic], rows: list[int]
) -> NDArray[np.float64]:
    weights = np.tile(values[rows].ravel(), 2).astype(np.float64)
    return np.bincount(through[:, rows].ravel(), weights, 4 * len(values)).astype(np.float64)
