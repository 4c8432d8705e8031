"""Recounts stored units with plain methods that share no code with the kernels."""

import heapq
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.count_unit import AMPLE_MEMORY
from nqsolve.solvers.backends.simd.long_count.plain_join import plain_join
from nqsolve.solvers.backends.simd.units import Split, Unit
from nqsolve.solvers.running.background import awaited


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
def _backtrack(allowed: NDArray[np.int64], stack: NDArray[np.int64]) -> int:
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
