"""The audit's join: halves by backtracking, and ranks straight from their definition.

It has no tables, keys or mirrors, and reads only the fields of `Ranks`.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from math import log2
from operator import or_

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.ranks import Ranks

Numbers = NDArray[np.int64]


def plain_join(masks: tuple[int, ...], middle: int, ranks: Ranks | None) -> int:
    """The number of solutions or, with `ranks`, the sum of their weights."""
    n, total = len(masks), 0
    rows = np.arange(middle), np.arange(middle, n)[::-1].copy()
    central = sorted(range(n), key=lambda column: abs(2 * column + 1 - n))
    diagonals = np.array([column + shift for column in central for shift in (0, 32)])
    for allowed in _cases(masks, middle, ranks):
        sides, second_half, lead, bound = _rule(allowed, middle, ranks)
        board = np.array(allowed, np.int64)
        (tops, clear_tops), (bottoms, clear_bottoms) = (
            _halves(board, half, middle, side, second_half, lead, bound)
            for half, side in zip(rows, sides, strict=True)
        )
        total += _disjoint_pairs(tops, bottoms, diagonals)
        if ranks:  # a pair with no tie counts a second time
            total += _disjoint_pairs(tops[clear_tops], bottoms[clear_bottoms], diagonals)
    return total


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


@compiled
def _halves(
    allowed: Numbers,
    rows: Numbers,
    middle: int,
    side: Numbers,
    second_half: Numbers,
    lead: int,
    bound: int,
) -> tuple[Numbers, NDArray[np.bool_]]:
    """Where each half's diagonals cross row `middle`, and whether its rank is below the bound."""
    n, level = len(allowed), 0
    column_of, halves = np.zeros(n, np.int64), np.zeros(len(side), np.int64)
    stack = np.zeros((len(rows), 4), np.int64)  # columns, leftward, rightward, untried
    stack[0, 3] = allowed[rows[0]]
    found, clear = [], []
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
            halves[line] = second_half[column_of[side[line]]]
        rank = _rank(halves, lead)
        if rank <= bound:
            crossings = 0
            for row in rows:
                one, other = column_of[row] + middle - row, column_of[row] - middle + row
                crossings |= 1 << one if 0 <= one < n else 0
                crossings |= 1 << 32 + other if 0 <= other < n else 0
            found.append(crossings)
            clear.append(rank < bound)
    return np.array(found), np.array(clear)


@compiled
def _disjoint_pairs(tops: Numbers, bottoms: Numbers, diagonals: Numbers) -> int:
    pairs, waiting = 0, [(tops, bottoms, 0)]
    while waiting:
        some, others, settled = waiting.pop()
        if settled < len(diagonals) and len(some) * len(others) > 100_000:
            taken = 1 << diagonals[settled]
            has, other_has = some & taken != 0, others & taken != 0
            # Swapping the two lists makes them take turns to be halved.
            waiting.append((others, some[~has], settled + 1))
            waiting.append((others[~other_has], some[has], settled + 1))
            continue
        for one in some:
            for index in range(len(others)):
                pairs += one & others[index] == 0
    return pairs
