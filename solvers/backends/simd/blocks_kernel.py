"""Weighs the pairs of a top half and a bottom half that share no diagonal, a block at a time.

Bottom halves are taken in blocks, one for each bit of a vector. The low bits of a half are four
fields, and for each a table gives the block's members that avoid those diagonals. A top half then
meets a whole block in four look-ups. The bits above, with the busiest diagonals, are a key: both
lists are sorted by it, so most top halves are never tried against a given block.

A pair weighs 2 if both halves are clear of the bound, which makes them negative, and otherwise 1.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.lanes import (
    VECTOR_BITS,
    lane_popcounts,
    lane_sum,
    load,
    nonzero_lanes,
    scratch,
    splat,
    store,
)
from nqsolve.solvers.backends.simd.masks import Numbers

Positions = NDArray[np.uint32]

BLOCK, WORDS = VECTOR_BITS, VECTOR_BITS // 64
LOOKED_UP_BITS, MOST_KEY_BITS = 32, 14
FIELDS = 6  # the four that are looked up for each top, then the low and the high part of the key
TABLE = 257 * WORDS  # the last entry has no members
GROUP = 4  # tops are tried so many at a time

_PADDING_BIT = 62  # no half has it, and padding has every bit

EFFORT = "halves", "halves_divided", "halves_sorted", "blocks", "key_visits", "pair_tests"
HALVES, DIVIDED, SORTED, BLOCKS, KEY_VISITS, PAIR_TESTS = range(len(EFFORT))


class Workspace(NamedTuple):
    """The arrays in which pairs of halves are weighed."""

    spare: Numbers  # the sorted lists
    offsets: NDArray[np.uint16]  # a view of `spare`
    starts: Positions  # where each key's run of tops starts
    cursors: Positions
    fields: Numbers  # the lowest bit of each field, and the end of the last
    tables: Numbers
    block: Numbers
    stack: Numbers  # the pairings that wait their turn
    effort: Numbers


def workspace(halves: int, effort: Numbers) -> Workspace:
    """For sorting or dividing so many halves at once."""
    spare = scratch("spare", halves + (GROUP << MOST_KEY_BITS) + 2 * BLOCK)
    starts, cursors = np.empty((2, (1 << MOST_KEY_BITS) + 1), np.uint32)
    return Workspace(
        spare=spare,
        offsets=spare.view(np.uint16),
        starts=starts,
        cursors=cursors,
        fields=np.empty(FIELDS + 1, np.int64),
        tables=scratch("tables", FIELDS * TABLE),
        block=scratch("block", BLOCK + WORDS),
        stack=np.empty(5 * 64, np.int64),
        effort=effort,
    )


@compiled
def weigh_by_blocks(
    tops: Numbers, bottoms: Numbers, width: int, key_bits: int, work: Workspace
) -> int:
    """Only the lowest `width` diagonals count, and the highest `key_bits` of those are the key."""
    shift, keys = width - key_bits, 1 << key_bits
    for field in range(4):
        work.fields[field] = shift * field // 4
    work.fields[4], work.fields[5], work.fields[6] = shift, shift + key_bits // 2, width
    sort_tops(tops, shift, keys, work)
    tied_tops = work.spare[work.starts[keys] : work.cursors[keys]]
    sorted_bottoms = work.spare[work.starts[keys] + len(tied_tops) :]
    tied_bottoms, size = sort_bottoms(bottoms, shift, keys, work.cursors, sorted_bottoms)
    _to_offsets(work.spare, work.starts[keys], work.fields)

    weight = 0
    for first in range(0, size, BLOCK):
        tied_lanes = min(max(tied_bottoms - first, 0) // 64, WORDS)
        common = _fill(work.block, sorted_bottoms[first:], tied_lanes)
        _transpose(work.block)
        _tabulate(work.block, work.fields, work.tables)
        weight += _meet_one_by_one(tied_tops, work.fields, work.tables)
        store(work.block, 0, _meet_by_key(keys - 1 & ~(common >> shift), work))
        for lane in range(WORDS):
            weight += work.block[lane] * (1 if lane < tied_lanes else 2)
        work.effort[BLOCKS] += 1
        work.effort[PAIR_TESTS] += len(tied_tops) * BLOCK
    work.effort[SORTED] += len(tops) + len(bottoms)
    return weight


@compiled
def _to_offsets(tops: Numbers, size: int, fields: Numbers) -> None:
    """Replace each top by four 16-bit offsets into the tables. Padding gets the empty entry."""
    one, two, three, four = fields[1], fields[2], fields[3], fields[4]
    for index in range(size):
        top = tops[index]
        entries = top & (1 << one) - 1 if top < 0 else 256
        entries |= (top & (1 << two) - (1 << one)) << 16 - one
        entries |= (top & (1 << three) - (1 << two)) << 32 - two
        entries |= (top & (1 << four) - (1 << three)) << 48 - three
        tops[index] = entries * WORDS


@compiled
def _fill(block: Numbers, members: Numbers, tied_lanes: int) -> int:
    """Put the members' complements in the block. Returns the diagonals that they have in common.

    The first members fill `tied_lanes` whole lanes, so that each lane has one weight.
    """
    for row in range(64):
        tied, clear = row * tied_lanes, 64 * tied_lanes + row * (WORDS - tied_lanes)
        store(block, row * WORDS, ~load(members, tied))
        store(block, row * WORDS + tied_lanes, ~load(members, clear))
    common = -1
    for index in range(BLOCK):
        common &= members[index]
    return common


@compiled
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


@compiled
def _tabulate(block: Numbers, fields: Numbers, tables: Numbers) -> None:
    store(tables, 256 * WORDS, splat(tables, 0))
    for field in range(FIELDS):
        table, filled = field * TABLE, WORDS
        store(tables, table, load(block, _PADDING_BIT * WORDS))
        for bit in range(fields[field], fields[field + 1]):
            avoiding = load(block, bit * WORDS)
            for entry in range(table, table + filled, WORDS):
                store(tables, entry + filled, load(tables, entry) & avoiding)
            filled *= 2


@compiled
def _meet_one_by_one(tops: Numbers, fields: Numbers, tables: Numbers) -> int:
    pairs = splat(tables, 0)
    for top in tops:
        matches = splat(tables, -1)
        for field in range(FIELDS):
            entry = (top & (1 << fields[field + 1]) - 1) >> fields[field]
            matches = matches & load(tables, field * TABLE + entry * WORDS)
        pairs = pairs + lane_popcounts(matches)
    total: int = lane_sum(pairs)
    return total


@compiled
def _meet_by_key(possible: int, work: Workspace) -> Any:
    """Each lane's pairs with the sorted tops whose keys lie within `possible`."""
    tables, offsets, low_bits = work.tables, work.offsets, work.fields[5] - work.fields[4]
    ones = twos = fours = splat(tables, 0)  # each member's pairs in binary; `fours` by lane
    key, visits, tries = possible, 0, 0
    while True:
        top, end = np.int64(work.starts[np.uint64(key)]), np.int64(work.starts[np.uint64(key + 1)])
        members = load(tables, 4 * TABLE + (key & (1 << low_bits) - 1) * WORDS)
        members = members & load(tables, 5 * TABLE + (key >> low_bits) * WORDS)
        end = end if nonzero_lanes(members) else top
        visits, tries = visits + 1, tries + int(end - top)
        while top < end:
            a = _meet(members, tables, offsets, top)
            b = _meet(members, tables, offsets, top + 1)
            ones, carry = _add(ones, a, b)
            c = _meet(members, tables, offsets, top + 2)
            d = _meet(members, tables, offsets, top + 3)
            ones, other_carry = _add(ones, c, d)
            twos, carry = _add(twos, carry, other_carry)
            fours = fours + lane_popcounts(carry)
            top += GROUP
        if key == 0:
            break
        key = key - 1 & possible
    work.effort[KEY_VISITS] += visits
    work.effort[PAIR_TESTS] += tries * BLOCK
    pairs = fours + fours + lane_popcounts(twos)
    return pairs + pairs + lane_popcounts(ones)


@compiled
def _meet(members: Any, tables: Numbers, offsets: NDArray[np.uint16], top: Any) -> Any:
    for field in range(4):
        members = members & load(tables, field * TABLE + offsets[np.uint64(4 * top + field)])
    return members


@compiled
def _add(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """A full adder in every bit: the sum and the carry. Four tops then need one count."""
    odd = a ^ b
    return odd ^ c, odd & c | ~odd & a


@compiled
def sort_tops(tops: Numbers, shift: int, keys: int, work: Workspace) -> None:
    """A counting sort by key into `spare`, with each run padded to whole groups by zeros."""
    _measure_runs(tops, shift, keys, work.cursors)
    start = 0
    for key in range(keys + 1):
        length = int(np.int64(work.cursors[key]))
        work.starts[key] = work.cursors[key] = start
        store(work.spare, start + length, splat(tops, 0))
        start += length + GROUP - 1 & -GROUP
    _deal(tops, shift, keys, work.cursors, work.spare)


@compiled
def sort_bottoms(
    bottoms: Numbers, shift: int, keys: int, cursors: Positions, out: Numbers
) -> tuple[int, int]:
    """Returns where the tied ones end, and where all do. Padding fills their lanes and blocks."""
    _measure_runs(bottoms, shift, keys, cursors)
    start = tied = int(np.int64(cursors[keys])) + 63 & -64
    cursors[keys] = tied - cursors[keys]
    for index in range(cursors[keys]):
        out[index] = -1
    for step in range(keys):
        key = step ^ step >> 1  # in Gray order, neighbours have the most diagonals in common
        cursors[key], start = start, start + cursors[key]
    _deal(bottoms, shift, keys, cursors, out)
    for index in range(BLOCK):
        out[np.uint64(start + index)] = -1
    return tied, start


@compiled
def _run_of(half: int, shift: int, keys: int) -> Any:
    """Its key, or one more run for the few halves that tie with the bound."""
    return np.uint64(half >> shift & keys - 1 if half < 0 else keys)


@compiled
def _measure_runs(halves: Numbers, shift: int, keys: int, lengths: Positions) -> None:
    for key in range(keys + 1):
        lengths[key] = 0
    for index in range(len(halves)):
        lengths[_run_of(halves[index], shift, keys)] += 1


@compiled
def _deal(halves: Numbers, shift: int, keys: int, cursors: Positions, out: Numbers) -> None:
    for index in range(len(halves)):
        half = halves[index]
        run = _run_of(half, shift, keys)
        position = cursors[run]
        cursors[run] = position + 1
        out[position] = half
