"""Counts a board by joining its top and bottom halves, one set of top columns at a time.

Halves that use complementary columns can clash only on diagonals.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.simd.diagonals import Layout
from nqsolve.solvers.simd.halves_kernel import Band, Numbers, add_row, list_halves
from nqsolve.solvers.simd.lanes import LANES_64
from nqsolve.solvers.simd.masks import Masks, bits_of, union
from nqsolve.solvers.simd.pairs_kernel import BLOCK, TABLE, count_pairs

Half = tuple[Band, Band, Numbers]
"""Its small band, its large band, and the ways to share columns between them."""

_HALVES_PER_SLICE = 1_000_000


class Join:
    """One pass over the solutions of settled masks."""

    def __init__(self, masks: Masks, layout: Layout) -> None:
        self._masks, self._layout = masks, layout
        self.effort: Counter[str] = Counter()

    def counts(self) -> Iterator[int]:
        """How many solutions each slice of column sets has."""
        layout = self._layout
        reach = [union(self._masks[row] for row in rows) for rows in layout.halves]
        either = reach[0] & reach[1]
        wanted = len(layout.halves[0]) - (reach[0] & ~either).bit_count()
        if not 0 <= wanted <= either.bit_count():
            return
        top, top_sets = _half(layout, 0, reach[0], either, wanted)
        bottom, bottom_sets = _half(layout, 1, reach[1], either, either.bit_count() - wanted)
        bottom_sets = bottom_sets[::-1].copy()  # complements come in the opposite order

        numerical = np.arange(1 << layout.key_bits, dtype=np.uint32)
        # In Gray order, neighbouring keys have the most diagonals in common.
        orders = np.array([numerical, numerical ^ numerical >> 1])
        ends = np.zeros(len(numerical) + 1, np.uint32)
        tables, block = _aligned(7 * TABLE), _aligned(BLOCK)
        lists, done = _aligned(1 << 18), 0
        while done < len(top_sets):
            sets = top_sets[done:], bottom_sets[done:]
            scratch = orders, ends, lists, lists.view(np.uint16), tables, block
            joined, found, halves, tests = _join(top, bottom, *sets, layout.widths, *scratch)
            if not joined:
                lists = _aligned(2 * len(lists))
            done += joined
            self.effort.update(halves=halves, pair_tests=tests * BLOCK)
            yield found


def _half(layout: Layout, side: int, reach: int, either: int, wanted: int) -> tuple[Half, Numbers]:
    """A half's tables and its column sets, with the columns in its reach numbered from 0."""
    rows, columns = layout.halves[side], list(bits_of(reach))
    optional = [1 << index for index, column in enumerate(columns) if either >> column & 1]
    required = [1 << index for index, column in enumerate(columns) if not either >> column & 1]
    subsets = [_sums([0], 0)]
    for size in range(1, (len(rows) + 1) // 2 + 1):
        mixes = range(max(0, size - len(required)), min(size, wanted) + 1)
        grids = (np.add.outer(_sums(optional, k), _sums(required, size - k)) for k in mixes)
        subsets.append(np.concatenate([grid.ravel() for grid in grids]))
    cells, cut = layout.cells[:, columns], len(rows) // 2
    small, large = (_band(cells[part], subsets) for part in (rows[:cut], rows[cut:]))
    shares = _sums([1 << index for index in range(len(rows))], cut)
    return (small, large, shares), _sums(optional, wanted) + sum(required)


def _band(cells: Numbers, subsets: Sequence[Numbers]) -> Band:
    nothing = np.array([0] + [-1] * LANES_64, np.int64)
    band = nothing, np.zeros(1, np.int64), np.ones(1, np.int64)
    for size, row in enumerate(cells, 1):
        room = len(subsets[size]) * (factorial(size) + LANES_64) + LANES_64
        ranks = comb(len(row), size)
        longer = _aligned(room), np.zeros(ranks, np.int64), np.zeros(ranks, np.int64)
        add_row(band, np.ascontiguousarray(row), subsets[size], longer)
        band = longer
    return band


def _sums(bits: Sequence[int], size: int) -> Numbers:
    return np.array(list(map(sum, combinations(bits, size))), np.int64)


def _aligned(size: int) -> Numbers:
    """An array that starts on a cache line, so that no vector in it straddles two."""
    memory = np.empty(size + 8, np.int64)
    return memory[-memory.ctypes.data % 64 // 8 :][:size]


@compiled
def _join(
    top: Half,
    bottom: Half,
    top_sets: Numbers,
    bottom_sets: Numbers,
    widths: Numbers,
    orders: NDArray[np.uint32],
    ends: NDArray[np.uint32],
    lists: Numbers,
    offsets: NDArray[np.uint16],
    tables: Numbers,
    block: Numbers,
) -> tuple[int, int, int, int]:
    """Join column sets until the slice is done or `lists` is too small."""
    spare, unsorted = lists[: len(lists) // 2], lists[len(lists) // 2 :]
    joined = found = halves = tests = 0
    while joined < len(top_sets) and halves < _HALVES_PER_SLICE:
        tops = list_halves(top[0], top[1], top[2], top_sets[joined], unsorted)
        if tops < 0:
            break
        if tops:
            rest = unsorted[tops:]
            bottoms = list_halves(bottom[0], bottom[1], bottom[2], bottom_sets[joined], rest)
            if bottoms < 0:
                break
            pairs, lookups = count_pairs(
                unsorted[:tops], rest[:bottoms], widths, orders, ends, spare, offsets, tables, block
            )
            found, halves, tests = found + pairs, halves + tops + bottoms, tests + lookups
        joined += 1
    return joined, found, halves, tests
