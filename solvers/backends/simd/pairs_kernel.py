"""Weighs the pairs of two lists of any length, by dividing them until they fit in the cache.

No pair has a diagonal in both its halves. So the pairs are those of the tops that have it with the
bottoms that lack it, and those of the tops that lack it with all the bottoms. That leaves out a
fifth of the pairs for a central diagonal, and neither part needs to look at the diagonal again.
"""

import numpy as np

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.blocks_kernel import (
    DIVIDED,
    LOOKED_UP_BITS,
    MOST_KEY_BITS,
    PAIR_TESTS,
    Workspace,
    weigh_by_blocks,
)
from nqsolve.solvers.backends.simd.lanes import LANES_64, load, pack, popcount, splat, zero_lanes
from nqsolve.solvers.backends.simd.masks import Numbers

Pairing = tuple[int, int, int, int, int]
"""Where the tops start and end, where the bottoms do, and how many low diagonals may clash."""

Tuning = tuple[int, int]
"""The most halves to sort together, and the fewest tops that should share a key on average."""

_FEW_PAIRS = 4096  # testing so many one at a time is quicker than making a block


@compiled
def weigh_pairs(lists: Numbers, whole: Pairing, tuning: Tuning, work: Workspace) -> int:
    """The pairs that share no diagonal, with weight 2 if both halves are clear of the bound."""
    most_sorted, run = tuning
    weight, waiting, pairing = 0, 0, whole
    while True:
        top, top_end, bottom, bottom_end, width = pairing
        tops, bottoms = lists[top:top_end], lists[bottom:bottom_end]
        if len(tops) > len(bottoms):  # the longer list makes blocks with more in common
            tops, bottoms = bottoms, tops
        key_bits = 0
        while run << key_bits + 1 <= len(tops) and key_bits < min(width, MOST_KEY_BITS - 2):
            key_bits += 1
        if width == 0:
            weight += len(tops) * len(bottoms) + _clear(tops) * _clear(bottoms)
        elif len(tops) * len(bottoms) <= _FEW_PAIRS:
            weight += _weigh_one_by_one(tops, bottoms, width)
            work.effort[PAIR_TESTS] += len(tops) * len(bottoms)
        elif len(tops) + len(bottoms) <= most_sorted and width - LOOKED_UP_BITS <= key_bits + 2:
            key_bits = max(key_bits, width - LOOKED_UP_BITS)
            weight += weigh_by_blocks(tops, bottoms, width, key_bits, work)
        else:
            pairing, later = divide(lists, pairing, work)
            for index in range(5):
                work.stack[waiting + index] = later[index]
            waiting += 5
            continue
        if not waiting:
            return weight
        waiting -= 5
        saved = work.stack[waiting:]
        pairing = saved[0], saved[1], saved[2], saved[3], saved[4]


@compiled
def divide(lists: Numbers, pairing: Pairing, work: Workspace) -> tuple[Pairing, Pairing]:
    """Two pairings without the highest diagonal. Weighing the second spoils the first."""
    top, top_end, bottom, bottom_end, width = pairing
    width -= 1
    top_cut = top + _partition(lists[top:top_end], 1 << width, work.spare)
    bottom_cut = bottom + _partition(lists[bottom:bottom_end], 1 << width, work.spare)
    work.effort[DIVIDED] += top_end - top + bottom_end - bottom
    if bottom_cut - bottom < top_cut - top:  # use the shorter list twice
        having = top_cut, top_end, bottom, bottom_cut, width
        lacking = top, top_cut, bottom, bottom_end, width
    else:
        having = top, top_cut, bottom_cut, bottom_end, width
        lacking = top, top_end, bottom, bottom_cut, width
    return having, lacking


@compiled
def _partition(halves: Numbers, diagonal: int, spare: Numbers) -> int:
    """Move the halves that lack the diagonal to the front. Returns how many they are."""
    bit, without, moved, at = splat(halves, diagonal), 0, 0, 0
    while at + LANES_64 <= len(halves):
        some = load(halves, at)
        lacking = zero_lanes(some & bit)
        pack(halves, without, some, lacking)
        pack(spare, moved, some, lacking ^ (1 << LANES_64) - 1)
        at += LANES_64
        without += popcount(lacking)
        moved = at - without
    for half in halves[at:]:
        halves[np.uint64(without)] = spare[np.uint64(moved)] = half
        without += half & diagonal == 0
        moved += half & diagonal != 0
    for index in range(moved):
        halves[np.uint64(without + index)] = spare[index]
    return without


@compiled
def _weigh_one_by_one(tops: Numbers, bottoms: Numbers, width: int) -> int:
    weight = 0
    for top in tops:
        for index in range(len(bottoms)):
            both = top & bottoms[index]
            weight += 0 if both & (1 << width) - 1 else 2 if both < 0 else 1
    return weight


@compiled
def _clear(halves: Numbers) -> int:
    clear = 0
    for half in halves:
        clear += half < 0
    return clear
