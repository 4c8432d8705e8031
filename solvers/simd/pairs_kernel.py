"""Counts the pairs of a top half and a bottom half that share no diagonal.

Bottom halves are taken in blocks, one for each bit of a vector. For each byte of a half's mask, a
table gives the block's members that avoid those diagonals. A top half then meets a whole block
in four look-ups and a population count. Two more bytes, with the busiest diagonals, form a key:
both lists are sorted by it, so most top halves are never tried against a given block.
"""

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import helper
from nqsolve.solvers.simd.cpu import VECTOR_BITS
from nqsolve.solvers.simd.lanes import (
    LANES_64,
    lane_popcounts,
    lane_sum,
    load,
    nonzero_lanes,
    splat,
    store,
)

Numbers = NDArray[np.int64]
Positions = NDArray[np.uint32]

BLOCK = VECTOR_BITS
LOOKUP_BYTES = (0, 2, 4, 6)
LOW_KEY_BYTE, HIGH_KEY_BYTE = 1, 3
TABLE = 256 * LANES_64
_LOOKUPS = 0x00FF_00FF_00FF_00FF
_NEVER_SHARED = 63  # so in a block of complements, this bit tells members from padding


@helper
def _key(half: int, low_bits: int) -> int:
    return (half >> 8 * HIGH_KEY_BYTE & 255) << low_bits | half >> 8 * LOW_KEY_BYTE & 255


@helper
def _sort_by_key(
    halves: Numbers, shared: int, low_bits: int, order: Positions, ends: Positions, out: Numbers
) -> None:
    """Counting sort. Afterwards `ends[key]` is where that key's run ends."""
    for key in order:
        ends[key] = 0
    for half in halves:
        ends[_key(half & shared, low_bits)] += 1
    start = 0
    for key in order:
        ends[key], start = start, start + ends[key]
    for half in halves:
        key = _key(half & shared, low_bits)
        out[ends[key]] = half & shared
        ends[key] += 1


@helper
def _transpose(block: Numbers) -> None:
    """Turn 64 vectors of masks into one vector of members for each of the 64 bits."""
    distance, pattern = 32, 0xFFFF_FFFF
    while distance:
        shift, low = splat(block, distance), splat(block, pattern)
        for pair in range(32):
            one = (pair + (pair & -distance)) * LANES_64
            other = one + distance * LANES_64
            swapped = (load(block, one) >> shift ^ load(block, other)) & low
            store(block, one, load(block, one) ^ swapped << shift)
            store(block, other, load(block, other) ^ swapped)
        distance >>= 1
        pattern ^= pattern << distance


@helper
def _tabulate(block: Numbers, widths: Numbers, tables: Numbers) -> None:
    for byte in range(7):
        table = byte * TABLE
        store(tables, table, load(block, _NEVER_SHARED * LANES_64))
        for bit in range(widths[byte]):
            avoiding, filled = load(block, (8 * byte + bit) * LANES_64), LANES_64 << bit
            for entry in range(table, table + filled, LANES_64):
                store(tables, entry + filled, load(tables, entry) & avoiding)


@helper
def count_pairs(
    tops: Numbers,
    bottoms: Numbers,
    widths: Numbers,
    orders: NDArray[np.uint32],
    ends: Positions,
    spare: Numbers,
    offsets: NDArray[np.uint16],
    tables: Numbers,
    block: Numbers,
) -> tuple[int, int]:
    """The compatible pairs, and the look-ups that it took. It reuses the memory of both lists.

    Byte k of a mask has `widths[k]` diagonals that cross both halves, in its lowest bits.
    `offsets` is a 16-bit view of `spare`.
    """
    shared, low_bits = 0, widths[LOW_KEY_BYTE]
    for byte in range(7):
        shared |= (1 << widths[byte]) - 1 << 8 * byte
    size, keys = len(bottoms), orders.shape[1]
    sorted_bottoms = spare[len(tops) :]
    _sort_by_key(bottoms, shared, low_bits, orders[1], ends, sorted_bottoms)
    _sort_by_key(tops, shared, low_bits, orders[0], ends[1:], spare)
    ends[0] = 0
    for index in range(len(tops)):
        spare[index] = (spare[index] & _LOOKUPS) * LANES_64

    total, tests = splat(block, 0), 0
    for first in range(0, size, BLOCK):
        members, common = sorted_bottoms[first : min(first + BLOCK, size)], -1
        for index in range(len(members)):
            block[index] = ~members[index]
            common &= members[index]
        for index in range(len(members), BLOCK):
            block[index] = 0
        _transpose(block)
        _tabulate(block, widths, tables)

        key = possible = keys - 1 & ~_key(common, low_bits)
        while True:
            start, end = ends[key], ends[key + 1]
            high, low = key >> low_bits, key & (1 << low_bits) - 1
            candidates = load(tables, HIGH_KEY_BYTE * TABLE + high * LANES_64)
            candidates = candidates & load(tables, LOW_KEY_BYTE * TABLE + low * LANES_64)
            end = end if nonzero_lanes(candidates) else start
            tests += np.int64(end) - np.int64(start)
            for top in range(start, end):
                at = np.uint64(4 * top)
                matches = candidates & load(tables, offsets[at])
                matches = matches & load(tables, 2 * TABLE + offsets[at + np.uint64(1)])
                matches = matches & load(tables, 4 * TABLE + offsets[at + np.uint64(2)])
                matches = matches & load(tables, 6 * TABLE + offsets[at + np.uint64(3)])
                total = total + lane_popcounts(matches)
            if key == 0:
                break
            key = key - 1 & possible
    return lane_sum(total), tests
