"""Recounts stored units with plain methods that share no code with the kernels.

Its join lists halves by backtracking, and takes ranks straight from their definition. It has no
tables, keys or mirrors, and reads only the fields of `Ranks`.
"""

import heapq
import random
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations
from math import factorial, log2
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.count_unit import AMPLE_MEMORY
from nqsolve.solvers.backends.simd.ranks import Ranks
from nqsolve.solvers.backends.simd.units import Split, Unit
from nqsolve.solvers.running.background import awaited

Numbers = NDArray[np.int64]

_HALF_BYTES = 32  # two lists, and a copy of both


class Recount(NamedTuple):
    unit: Unit
    stored: int
    found: int


def audit(
    stored: Iterable[tuple[Unit, int]], split: Split, how_many: int, memory: int
) -> Iterator[Recount]:
    for unit, count in heapq.nsmallest(how_many, stored, key=lambda _: random.random()):
        yield Recount(unit, count, plain_count(unit.masks, split, memory))


def plain_count(masks: tuple[int, ...], split: Split, memory: int = AMPLE_MEMORY) -> int:
    if split.middle:  # backtracking would take years over a unit of the largest boards
        return awaited(lambda: plain_join(masks, split.middle, split.ranks, memory))
    allowed, stack = np.array([*masks, 0], np.int64), np.zeros((len(masks) + 1, 4), np.int64)
    return awaited(lambda: _backtrack(allowed, stack)) if masks else 1


@compiled
def _backtrack(allowed: Numbers, stack: Numbers) -> int:
    n, row, found = len(allowed) - 1, 0, 0
    columns = left = right = 0
    untried = allowed[0]
    while untried or row:
        if not untried:
            row -= 1
            columns, left, right, untried = stack[row]
            continue
        queen = untried & -untried
        untried ^= queen
        if row == n - 1:
            found += 1
            continue
        stack[row, 0], stack[row, 1], stack[row, 2], stack[row, 3] = columns, left, right, untried
        row += 1
        columns, left, right = columns | queen, (left | queen) << 1, (right | queen) >> 1
        untried = allowed[row] & ~(columns | left | right)
    return found


class _Half(NamedTuple):
    """The ways to fill some rows that have a rank of at most `bound`."""

    allowed: Numbers
    rows: Numbers  # from the board's edge inward
    middle: int
    ranked_rows: Numbers
    second_half: Numbers  # for each column, 1 if it is in the second half
    lead: int
    bound: int
    having: int = 0  # the diagonals that it must take
    lacking: int = 0  # and those that it must not


def plain_join(masks: tuple[int, ...], middle: int, ranks: Ranks | None, memory: int) -> int:
    """The number of solutions or, with `ranks`, the sum of their weights."""
    n, total = len(masks), 0
    rows = np.arange(middle), np.arange(middle, n)[::-1].copy()
    central = sorted(range(n), key=lambda column: abs(2 * column + 1 - n))
    diagonals = 1 << np.array([column + shift for column in central for shift in (0, 32)])
    for allowed in _cases(masks, middle, ranks):
        sides, second_half, lead, bound = _rule(allowed, middle, ranks)
        # A pair with no tie is counted under both bounds, which gives it weight 2.
        for highest in (bound, bound - 1) if ranks else (bound,):
            top, bottom = (
                _Half(np.array(allowed), half, middle, side, second_half, lead, highest)
                for half, side in zip(rows, sides, strict=True)
            )
            total += _pairs(top, bottom, diagonals, memory // _HALF_BYTES)
    return total


def _pairs(one: _Half, other: _Half, diagonals: Numbers, room: int) -> int:
    """The pairs that share none of the diagonals, with at most `room` halves in a list."""
    (some, size), (others, other_size) = _listed(one, room), _listed(other, room)
    if size * other_size == 0 or len(diagonals) == 0:
        return size * other_size
    if max(size, other_size) <= room:
        return _disjoint_pairs(np.concatenate([some, others]), size, diagonals, _words(66, 5))
    del some, others
    if size < other_size:
        one, other = other, one
    # Either the longer list's half lacks this diagonal, or it has it and the other half lacks it.
    diagonal = int(diagonals[0])
    parts = (
        (one._replace(lacking=one.lacking | diagonal), other),
        (
            one._replace(having=one.having | diagonal),
            other._replace(lacking=other.lacking | diagonal),
        ),
    )
    return sum(_pairs(*part, diagonals[1:], room) for part in parts)


def _cases(masks: tuple[int, ...], middle: int, ranks: Ranks | None) -> Iterator[list[int]]:
    """The board for each set of top columns, and for each middle queen if the ranks need her."""
    top, bottom = reduce(or_, masks[:middle]), reduce(or_, masks[middle:])
    either = [1 << column for column in range(len(masks)) if (top & bottom) >> column & 1]
    wanted = middle - (top & ~bottom).bit_count()
    for chosen in combinations(either, wanted) if wanted >= 0 else ():
        above = top & ~bottom | sum(chosen)
        allowed = [m & above if row < middle else m & ~above for row, m in enumerate(masks)]
        if ranks and ranks.centred:
            for queen in (1 << column for column in ranks.columns if allowed[middle] >> column & 1):
                yield [queen if row == middle else m & ~queen for row, m in enumerate(allowed)]
        else:
            yield allowed


def _rule(
    allowed: list[int], middle: int, ranks: Ranks | None
) -> tuple[Numbers, Numbers, int, int]:
    """The ranked rows of the top and bottom, each column's half, the lead, and the bound."""
    second_half = np.zeros(len(allowed), np.int64)
    if ranks is None:
        return np.zeros((2, 0), np.int64), second_half, 0, 0
    depth, columns = len(ranks.rows) // 2, ranks.columns
    above = reduce(or_, allowed[:middle])
    below = np.array([not above >> column & 1 for column in columns], np.int64)
    second_half[list(columns[depth:])] = 1
    if ranks.centred:
        on_middle_row = columns.index(allowed[middle].bit_length() - 1)
        second_half[columns[depth]] = on_middle_row > depth
        below[on_middle_row] = below[depth]
    bound = max(_rank(side[:depth].copy(), ranks.lead) for side in (below, below[::-1]))
    return np.array([ranks.rows[:depth], ranks.rows[::-1][:depth]]), second_half, ranks.lead, bound


@compiled
def _rank(halves: Numbers, lead: int) -> int:
    rank = 0
    for line in range(1, len(halves)):
        if line != lead:
            rank = 2 * rank + (halves[line] != halves[line - 1])
    return rank


def _words(*shape: int) -> Numbers:
    return np.empty(shape, np.int64)


def _listed(half: _Half, room: int) -> tuple[Numbers, int]:
    """Where the first `room` halves' diagonals cross row `middle`, and how many halves there are.

    A diagonal is the bit of its column on that row, and 32 more for the other direction.
    """
    found, n = _words(min(room, factorial(len(half.rows)))), len(half.allowed)
    size = _list(half, found, _words(n, 4), _words(n), _words(len(half.ranked_rows)))
    return found[:size], size


@compiled
def _list(half: _Half, found: Numbers, stack: Numbers, column_of: Numbers, halves: Numbers) -> int:
    allowed, rows, middle, side = half.allowed, half.rows, half.middle, half.ranked_rows
    n, level, size = len(allowed), 0, 0
    stack[0, 0] = stack[0, 1] = stack[0, 2] = 0  # columns, leftward, rightward, and then untried
    stack[0, 3] = allowed[rows[0]]
    while level >= 0:
        columns, left, right, untried = stack[level]
        if not untried:
            level -= 1
            continue
        queen = untried & -untried
        stack[level, 3] ^= queen
        column_of[rows[level]] = round(log2(queen))
        if level + 1 < len(rows):
            level += 1
            columns, left, right = columns | queen, (left | queen) << 1, (right | queen) >> 1
            stack[level, 0], stack[level, 1], stack[level, 2] = columns, left, right
            stack[level, 3] = allowed[rows[level]] & ~(columns | left | right)
            continue
        for line in range(len(side)):
            halves[line] = half.second_half[column_of[side[line]]]
        if _rank(halves, half.lead) > half.bound:
            continue
        crossings = 0
        for row in rows:
            one, other = column_of[row] + middle - row, column_of[row] - middle + row
            crossings |= 1 << one if 0 <= one < n else 0
            crossings |= 1 << 32 + other if 0 <= other < n else 0
        if crossings & (half.having | half.lacking) == half.having:
            if size < len(found):
                found[size] = crossings
            size += 1
    return size


@compiled
def _disjoint_pairs(lists: Numbers, tops: int, diagonals: Numbers, waiting: Numbers) -> int:
    """It divides the lists as `_pairs` does, but in place, until testing every pair is quick."""
    pairs, parts = 0, _wait(waiting, 0, (0, tops, tops, len(lists), 0))
    while parts:
        parts -= 1
        start, end, other_start, other_end, settled = waiting[parts]
        some, others = lists[start:end], lists[other_start:other_end]
        if settled < len(diagonals) and len(some) * len(others) > 100_000:
            cut = start + _lacking_first(some, diagonals[settled])
            other_cut = other_start + _lacking_first(others, diagonals[settled])
            # Swapping the two lists makes them take turns to be halved. The part that has all of
            # `others` must wait until last, because it undoes their order.
            parts = _wait(waiting, parts, (other_start, other_end, start, cut, settled + 1))
            parts = _wait(waiting, parts, (other_start, other_cut, cut, end, settled + 1))
            continue
        for one in some:
            for index in range(len(others)):
                pairs += one & others[index] == 0
    return pairs


@compiled
def _wait(waiting: Numbers, parts: int, part: tuple[int, ...]) -> int:
    for index in range(len(part)):
        waiting[parts, index] = part[index]
    return parts + 1


@compiled
def _lacking_first(halves: Numbers, diagonal: int) -> int:
    """Move the halves that lack the diagonal to the front. Returns how many they are."""
    cut = 0
    for index in range(len(halves)):
        if not halves[index] & diagonal:
            halves[cut], halves[index] = halves[index], halves[cut]
            cut += 1
    return cut
