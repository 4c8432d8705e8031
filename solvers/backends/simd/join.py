"""Counts a board by joining its top and bottom halves, one set of top columns at a time.

Halves that use complementary columns can clash only on diagonals.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from math import comb, factorial

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.diagonals import DiagonalBits
from nqsolve.solvers.backends.simd.halves_kernel import Band, Half, Numbers, add_row, list_halves
from nqsolve.solvers.backends.simd.lanes import LANES_64
from nqsolve.solvers.backends.simd.masks import Masks, bits_of, union
from nqsolve.solvers.backends.simd.pairs_kernel import BLOCK, TABLE, TABLES, Positions, count_pairs
from nqsolve.solvers.backends.simd.scratch import scratch

_HALVES_PER_SLICE = 1_000_000


class Join:
    """One pass over the solutions of settled masks."""

    def __init__(self, masks: Masks, layout: DiagonalBits) -> None:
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
        tables, block = scratch("tables", TABLES * TABLE), scratch("block", BLOCK)
        lists, done = scratch("lists", 1 << 18), 0
        while done < len(top_sets):
            memory = orders, ends, lists, lists.view(np.uint16), tables, block
            joined, found, halves, tries = _join(
                top,
                bottom,
                top_sets[done:],
                bottom_sets[done:],
                layout.shared,
                layout.widths,
                memory,
            )
            if not joined:
                lists = scratch("lists", 2 * len(lists))
            done += joined
            self.effort.update(halves=halves, pair_tests=tries * BLOCK)
            yield found


def _half(
    layout: DiagonalBits, side: int, reach: int, either: int, wanted: int
) -> tuple[Half, Numbers]:
    """A half's tables and its column sets, with the columns in its reach numbered from 0."""
    rows, columns = layout.halves[side], list(bits_of(reach))
    optional = [1 << index for index, column in enumerate(columns) if either >> column & 1]
    required = [1 << index for index, column in enumerate(columns) if not either >> column & 1]
    subsets = [_sums([0], 0)]
    cut = len(rows) // 2
    for size in range(1, len(rows) - cut + 1):
        mixes = range(max(0, size - len(required)), min(size, wanted) + 1)
        grids = (np.add.outer(_sums(optional, k), _sums(required, size - k)) for k in mixes)
        subsets.append(np.concatenate([grid.ravel() for grid in grids]))
    cells = layout.cells[:, columns]
    small = _band(cells[rows[:cut]], subsets, f"small {side}")
    large = _band(cells[rows[cut:]], subsets, f"large {side}")
    shares = np.empty(comb(len(rows), cut) + 1, np.int64)
    return (small, large, shares), _sums(optional, wanted) + sum(required)


def _band(cells: Numbers, subsets: Sequence[Numbers], name: str) -> Band:
    # Column sets of different sizes never collide, so all the lengths of a band share one index.
    index = scratch(f"{name} index", 2 << cells.shape[1])
    index[:2] = 0, 1
    band = np.array([0] + [-1] * LANES_64, np.int64), index
    for size, row in enumerate(cells, 1):
        room = len(subsets[size]) * (factorial(size) + LANES_64) + LANES_64
        longer = scratch(name if size == len(cells) else f"draft {size % 2}", room)
        add_row(band, np.ascontiguousarray(row), subsets[size], longer)
        band = longer, index
    return band


def _sums(bits: Sequence[int], size: int) -> Numbers:
    """Every union of `size` of the bits, in lexicographic order."""
    sums: Numbers = np.dot(_choices(len(bits), size), np.array(bits, np.int64))
    return sums


@lru_cache(maxsize=256)
def _choices(among: int, size: int) -> NDArray[np.int8]:
    chosen = np.array(list(combinations(range(among), size)), np.intp)
    flags = np.zeros((len(chosen), among), np.int8)
    np.put_along_axis(flags, chosen.reshape(len(flags), size), 1, axis=1)
    return flags


@compiled
def _join(
    top: Half,
    bottom: Half,
    top_sets: Numbers,
    bottom_sets: Numbers,
    shared: int,
    widths: Numbers,
    memory: tuple[Positions, Positions, Numbers, NDArray[np.uint16], Numbers, Numbers],
) -> tuple[int, int, int, int]:
    """Join column sets until the slice is done or `lists` is too small."""
    orders, ends, lists, offsets, tables, block = memory
    spare, unsorted = lists[: len(lists) // 2], lists[len(lists) // 2 :]
    joined = found = halves = tests = 0
    while joined < len(top_sets) and halves < _HALVES_PER_SLICE:
        tops = list_halves(top, top_sets[joined], shared, unsorted)
        if tops < 0:
            break
        if tops:
            rest = unsorted[tops:]
            bottoms = list_halves(bottom, bottom_sets[joined], shared, rest)
            if bottoms < 0:
                break
            pairs, lookups = count_pairs(
                unsorted[:tops], rest[:bottoms], widths, orders, ends, spare, offsets, tables, block
            )
            found, halves, tests = found + pairs, halves + tops + bottoms, tests + lookups
        joined += 1
    return joined, found, halves, tests
