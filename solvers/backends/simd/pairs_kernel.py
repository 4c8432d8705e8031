"""Counts the pairs of a top half and a bottom half that share no diagonal.

Bottom halves are taken in blocks, one for each bit of a vector. For each of a mask's four low
bytes, a table gives the block's members that avoid those diagonals. A top half then meets a whole
block in four look-ups and a population count. The bits above, with the busiest diagonals, are a
key: both lists are sorted by it, so most top halves are never tried against a given block.
"""

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import helper
from nqsolve.solvers.backends.simd.cpu import VECTOR_BITS
from nqsolve.solvers.backends.simd.lanes import (
    lane_popcounts,
    lane_sum,
    load,
    nonzero_lanes,
    splat,
    store,
)

Numbers = NDArray[np.int64]
Positions = NDArray[np.uint32]

BLOCK, WORDS = VECTOR_BITS, VECTOR_BITS // 64
TABLES = 6  # the four bytes, then the low and the high part of the key
TABLE = 257 * WORDS  # one entry more than it needs, so that tables start in different cache sets
KEY_SHIFT = 32
_NEVER_SHARED = 63  # so in a block of complements, this bit tells members from padding


@helper
def _sort_by_key(halves: Numbers, order: Positions, ends: Positions, out: Numbers) -> None:
    """Counting sort, with keys in the given order. Afterwards `ends[key]` ends that key's run."""
    for key in order:
        ends[key] = 0
    for index in range(len(halves)):
        ends[np.uint16(halves[index] >> KEY_SHIFT)] += 1
    start = 0
    for key in order:
        ends[key], start = start, start + ends[key]
    for index in range(len(halves)):
        half = halves[index]
        position = ends[np.uint16(half >> KEY_SHIFT)]
        ends[np.uint16(half >> KEY_SHIFT)] = position + 1
        out[position] = half


@helper
def _transpose(block: Numbers) -> None:
    """Turn 64 vectors of masks into one vector of members for each of the 64 bits."""
    distance, pattern = 32, 0xFFFF_FFFF
    while distance:
        shift, low = splat(block, distance), splat(block, pattern)
        for pair in range(32):
            at = (pair + (pair & -distance)) * WORDS
            one, other = load(block, at), load(block, at + distance * WORDS)
            swapped = (one >> shift ^ other) & low
            store(block, at, one ^ swapped << shift)
            store(block, at + distance * WORDS, other ^ swapped)
        distance >>= 1
        pattern ^= pattern << distance


@helper
def _tabulate(block: Numbers, widths: Numbers, tables: Numbers) -> None:
    for part in range(TABLES):
        table, lowest = part * TABLE, 8 * part if part < 5 else KEY_SHIFT + widths[4]
        store(tables, table, load(block, _NEVER_SHARED * WORDS))
        for bit in range(widths[part]):
            avoiding, filled = load(block, (lowest + bit) * WORDS), WORDS << bit
            for entry in range(table, table + filled, WORDS):
                store(tables, entry + filled, load(tables, entry) & avoiding)


@helper
def count_pairs(
    tops: Numbers,
    bottoms: Numbers,
    widths: Numbers,
    orders: Positions,
    ends: Positions,
    spare: Numbers,
    offsets: NDArray[np.uint16],
    tables: Numbers,
    block: Numbers,
) -> tuple[int, int]:
    """The compatible pairs, and how many times a top half was tried against a block.

    Table k covers `widths[k]` bits. `offsets` is a 16-bit view of `spare`.
    """
    size, low_bits, sorted_bottoms = len(bottoms), widths[4], spare[len(tops) :]
    _sort_by_key(bottoms, orders[1], ends, sorted_bottoms)
    _sort_by_key(tops, orders[0], ends[1:], spare)
    ends[0] = 0
    for index in range(len(tops)):  # spread the four bytes into four offsets into their tables
        halves = (spare[index] & 0xFFFF) | (spare[index] & 0xFFFF_0000) << 16
        spare[index] = ((halves | halves << 8) & 0x00FF_00FF_00FF_00FF) * WORDS

    total, tries = splat(block, 0), 0
    for first in range(0, size, BLOCK):
        members, common = sorted_bottoms[first : min(first + BLOCK, size)], -1
        for index in range(len(members)):
            block[index] = ~members[index]
            common &= members[index]
        for index in range(len(members), BLOCK):
            block[index] = 0
        _transpose(block)
        _tabulate(block, widths, tables)

        key = possible = orders.shape[1] - 1 & ~(common >> KEY_SHIFT)
        while True:
            start, end = ends[np.uint16(key)], ends[np.uint32(key + 1)]
            candidates = load(tables, 4 * TABLE + (key & (1 << low_bits) - 1) * WORDS)
            candidates = candidates & load(tables, 5 * TABLE + (key >> low_bits) * WORDS)
            end = end if nonzero_lanes(candidates) else start
            tries += int(np.int64(end) - np.int64(start))
            for top in range(start, end):
                matches = candidates
                for byte in range(4):
                    offset = offsets[np.uint64(4 * top + byte)]
                    matches = matches & load(tables, byte * TABLE + offset)
                total = total + lane_popcounts(matches)
            if key == 0:
                break
            key = key - 1 & possible
    return lane_sum(total), tries
