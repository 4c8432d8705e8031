"""Chooses how to split a count: by which kernel, and into units of what size."""

import random
from itertools import combinations
from math import comb

from nqsolve.solvers.backends.simd.diagonals import halves_of
from nqsolve.solvers.backends.simd.masks import Masks, bits_of, open_rows, turns_keeping, union
from nqsolve.solvers.backends.simd.ranks import ranks_of
from nqsolve.solvers.backends.simd.units import Split, Stage, keeps_stage

ONE_UNIT_ROWS = 13  # so few open rows take less time than planning would
_JOINED_ROWS = 15  # with fewer, the search is as quick, and takes a fifth as long to compile
# By open rows. A unit has every way to share these columns out, and takes up to a few minutes.
_OPEN_COLUMNS = {23: 10, 24: 10, 25: 8, 26: 6, 27: 4, 28: 2}
_UNIT_NODES = 2e9
_SMALL_NODES = 2e7
_PROBES = 200


def plan(masks: Masks) -> Split:
    """A split for settled masks."""
    rows = open_rows(masks)
    if len(rows) <= ONE_UNIT_ROWS:
        return Split()
    nodes = _nodes_by_depth(masks, rows)
    half, turns = len(rows) // 2, turns_keeping(masks)
    # In search nodes: listing the halves, and looking for their pieces even if there are none.
    join_cost = 25 * nodes[half] + 100 * comb(len(rows), half) * comb(half, half // 2)
    _, copies = _symmetry_breaker(masks, sum(nodes))
    if len(rows) >= _JOINED_ROWS and join_cost / len(turns) < sum(nodes) / min(copies, 4):
        split = joining(masks)
        if halves_of(masks, split.middle, split.ranks):
            return split
    return searching(masks, sum(nodes))


def joining(masks: Masks, open_columns: int | None = None) -> Split:
    """Units that fix the side of all but `open_columns` columns."""
    n, rows, ranks = len(masks), open_rows(masks), ranks_of(masks)
    stages: list[Stage] = []
    if open_columns is None:
        open_columns = _OPEN_COLUMNS.get(len(rows), 12)
    middle, columns = rows[len(rows) // 2], union(masks[row] for row in rows)
    if n % 2 and columns >> n // 2 & 1 and middle == n // 2:
        stages.append((("third", middle),))
        columns ^= 1 << middle
    pairs = [
        tuple(("side", c) for c in sorted({column, n - 1 - column}) if columns >> c & 1)
        for column in range((n + 1) // 2)
    ]
    pairs = [pair for pair in pairs if pair]
    left = columns.bit_count()
    while pairs and left > open_columns:
        left -= len(pairs[0])
        stages.append(pairs.pop(0))
    return Split(tuple(stages), middle=middle, ranks=ranks)


def searching(masks: Masks, nodes: float) -> Split:
    """Units that fix queens: first on lines that break the board's symmetry, then row by row."""
    rows, (breaker, copies) = open_rows(masks), _symmetry_breaker(masks, nodes)
    stages = [breaker] if breaker else []
    nodes /= copies * len(rows) ** len(breaker)
    target = max(min(_UNIT_NODES, nodes / 16), _SMALL_NODES)
    for row in rows:
        if nodes <= target:
            break
        if ("row", row) not in breaker:
            # Each queen so far takes some of this row's cells.
            nodes /= max(1.5, masks[row].bit_count() - 2.4 * sum(map(len, stages)))
            stages.append((("row", row),))
    return Split(tuple(stages))


def _symmetry_breaker(masks: Masks, nodes: float) -> tuple[Stage, int]:
    """The fewest central lines that the most symmetries keep, and how many keep them."""
    cross, turns = central_cross(len(masks)), turns_keeping(masks)
    stages: list[Stage] = [()]
    if nodes > _SMALL_NODES:
        stages += combinations(cross, 2)
    if nodes > _UNIT_NODES:  # its thousands of units take a second to make
        stages.append(cross)
    kept = [sum(keeps_stage(turn, stage, masks, 0) for turn in turns) for stage in stages[1:]]
    return max(zip(stages, [1, *kept], strict=True), key=lambda pair: pair[1])


def central_cross(n: int) -> Stage:
    """Two rows and two columns that all eight symmetries keep. Central queens attack the most."""
    return tuple((kind, line) for kind in ("row", "column") for line in (n // 2 - 1, n - n // 2))


def _nodes_by_depth(masks: Masks, rows: list[int]) -> list[float]:
    """Knuth's estimate of the plain search tree, from random dives."""
    chance, nodes = random.Random(0), [1.0] + [0.0] * len(rows)
    for _ in range(_PROBES):
        columns = rising = falling = 0
        width = 1.0
        for depth, row in enumerate(rows, 1):
            free = list(bits_of(masks[row] & ~(columns | rising >> row | falling << row >> 32)))
            if not free:
                break
            width *= len(free)
            nodes[depth] += width / _PROBES
            queen = 1 << chance.choice(free)
            columns |= queen
            rising |= queen << row
            falling |= queen << 32 - row
    return nodes
