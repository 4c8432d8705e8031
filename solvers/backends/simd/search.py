"""Backtracking on a whole vector of nodes at a time, without branching on any of them.

Each level, which is a row, keeps a stack of states. A step takes the next queen of a batch of
states, looks three rows ahead, and packs the survivors onto the next level's stack.
It runs in slices of a few milliseconds, so that it can always be stopped.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.lanes import (
    LANES_32,
    load,
    lowest_bit,
    minimum,
    nonzero_lanes,
    pack,
    popcount,
    splat,
    store,
)
from nqsolve.solvers.backends.simd.masks import Masks, Numbers, open_rows

BATCH = 256
FIELD = 2 * BATCH + 48
# A state is one word in each field. Trace field k holds the columns whose level has bit k set.
COLUMNS, LEFT, RIGHT, UNTRIED, TRACE = (field * FIELD for field in range(5))

_STEPS = 20_000
_NO_LIMIT = 1 << 62

Words = NDArray[np.uint32]


@compiled
def _push(stacks: Words, at: int, keep: int, columns: Any, left: Any, right: Any, rest: Any) -> int:
    pack(stacks, at + COLUMNS, columns, keep)
    pack(stacks, at + LEFT, left, keep)
    pack(stacks, at + RIGHT, right, keep)
    pack(stacks, at + UNTRIED, rest, keep)
    kept: int = popcount(keep)
    return at + kept


@compiled
def advance(
    rows: Numbers, allowed: Words, traces: int, stacks: Words, size: Numbers, steps: int, room: int
) -> tuple[int, bool]:
    """Search on for `steps` steps or `room` solutions: how many it found, and whether it ended.

    When tracing, the solutions stay on the last level's stack, and `room` must be at most BATCH.
    """
    last, stride = len(rows) - 1, TRACE + traces * FIELD
    level, floor = size[last + 1], size[last + 2]  # the levels above `floor` are exhausted
    zero, found = splat(stacks, 0), 0
    size[last] = 0
    while floor < last and found < room and steps > 0:
        if size[level] < (1 if level == floor else BATCH):
            floor += level == floor
            level = max(level - 1, floor)
            continue
        one, two, three = level + 1, min(level + 2, last), min(level + 3, last)
        gap1 = splat(stacks, rows[one] - rows[level])
        gap2, gap3 = splat(stacks, rows[two] - rows[one]), splat(stacks, rows[three] - rows[one])
        row1, row2 = splat(stacks, allowed[one]), splat(stacks, allowed[two])
        row3 = splat(stacks, allowed[three])
        base = level * stride
        end = base + size[level]
        parents = start = max(base, end - BATCH)
        children = base + stride + size[one]
        store(stacks, end + UNTRIED, zero)  # the lanes past the end have nothing to try
        for at in range(start, end, LANES_32):
            columns, left = load(stacks, at + COLUMNS), load(stacks, at + LEFT)
            right, untried = load(stacks, at + RIGHT), load(stacks, at + UNTRIED)
            queen = untried & (zero - untried)
            taken, lefts, rights = columns | queen, (left | queen) << gap1, (right | queen) >> gap1
            free1 = row1 & ~(taken | lefts | rights)
            free2 = row2 & ~(taken | lefts << gap2 | rights >> gap2)
            free3 = row3 & ~(taken | lefts << gap3 | rights >> gap3)
            alive = nonzero_lanes(minimum(minimum(queen, free1), minimum(free2, free3)))
            unfinished = nonzero_lanes(untried ^ queen)
            for bit in range(traces):
                field = TRACE + bit * FIELD
                trace = load(stacks, at + field)
                pack(stacks, parents + field, trace, unfinished)
                pack(stacks, children + field, trace | queen if level >> bit & 1 else trace, alive)
            parents = _push(stacks, parents, unfinished, columns, left, right, untried ^ queen)
            children = _push(stacks, children, alive, taken, lefts, rights, free1)
        size[level], size[one] = parents - base, children - base - stride
        size[last + 3] += end - start
        steps -= 1
        if one == last:  # one column is left, so each survivor is a solution
            found += size[one] - (found if traces else 0)
            size[one] = found if traces else 0
        elif size[one] >= BATCH:
            level = one
    size[last + 1], size[last + 2] = level, floor
    return found, floor == last


@compiled
def read_traces(rows: Numbers, traces: int, stacks: Words, placements: NDArray[np.uint8]) -> None:
    """Write the columns of `rows` into each placement, from the last level's stack."""
    last, size = len(rows) - 1, len(placements)
    base = last * (TRACE + traces * FIELD)
    queens = stacks[base + LEFT : base + RIGHT]  # a solution has no more use for this field
    for level in range(last + 1):
        for at in range(0, size, LANES_32):
            queen = load(stacks, base + at + (UNTRIED if level == last else COLUMNS))
            for bit in range(0 if level == last else traces):
                trace = load(stacks, base + at + TRACE + bit * FIELD)
                queen = queen & (trace if level >> bit & 1 else ~trace)
            store(queens, at, queen)
        row = placements[:, rows[level]]
        for index in range(size):
            row[index] = lowest_bit(queens[index])


class VectorSearch:
    """One pass over the solutions of settled masks."""

    def __init__(self, masks: Masks, tracing: bool = False) -> None:
        rows = open_rows(masks)  # none, or at least two: a last open row would be forced
        self._forced = np.array([mask.bit_length() - 1 for mask in masks], np.uint8)
        self._rows = np.array(rows, np.int64)
        self._allowed = np.array([masks[row] for row in rows], np.uint32)
        self._traces = (len(rows) - 1).bit_length() if tracing else 0
        self._stacks = np.zeros(len(rows) * (TRACE + self._traces * FIELD), np.uint32)
        self._size = np.zeros(len(rows) + 3, np.int64)  # then the level, the floor and the nodes
        if rows:
            self._stacks[UNTRIED], self._size[0] = self._allowed[0], 1

    @property
    def effort(self) -> dict[str, int]:
        return {"nodes": int(self._size[-1])}

    def counts(self, room: int = _NO_LIMIT) -> Iterator[int]:
        """How many solutions each slice finds. A slice ends early once it has found `room`."""
        ended = len(self._rows) == 0
        if ended:
            yield 1
        while not ended:
            found, ended = advance(
                self._rows, self._allowed, self._traces, self._stacks, self._size, _STEPS, room
            )
            yield found

    def placements(self, room: int = BATCH) -> Iterator[NDArray[np.uint8]]:
        """The solutions that each slice finds."""
        for found in self.counts(room):
            placements = np.empty((found, len(self._forced)), np.uint8)
            placements[:] = self._forced
            if found and len(self._rows):
                read_traces(self._rows, self._traces, self._stacks, placements)
            yield placements
