"""Recounts stored units with a plain search that shares no code with the kernels."""

import heapq
import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.units import Unit
from nqsolve.solvers.running.background import awaited


class Recount(NamedTuple):
    unit: Unit
    stored: int
    found: int


def audit(stored: Iterable[tuple[Unit, int]], how_many: int) -> Iterator[Recount]:
    for unit, count in heapq.nsmallest(how_many, stored, key=lambda _: random.random()):
        yield Recount(unit, count, plain_count(unit.masks))


def plain_count(masks: tuple[int, ...]) -> int:
    n = len(masks)
    # A unit may allow a column only in the top rows. Without that deadline, most of the search
    # would be spent below top halves that have left such a column out.
    later, deadlines = 0, []
    for row in reversed(range(n)):
        deadlines.append((row + 1, (1 << n) - 1 & ~later))
        later |= masks[row]
    row, due = max(deadlines, key=lambda d: 2 * d[1].bit_count() - d[0], default=(0, 0))
    allowed, stack = np.array([*masks, 0], np.int64), np.zeros((n + 1, 5), np.int64)
    return awaited(lambda: _backtrack(allowed, row, due, stack)) if n else 1


@compiled
def _backtrack(allowed: NDArray[np.int64], due_row: int, due: int, stack: NDArray[np.int64]) -> int:
    """Row by row. The columns in `due` must all be taken above `due_row`."""
    n, row, found = len(allowed) - 1, 0, 0
    columns = left = right = 0
    untried, slack = allowed[0], due_row  # slack: the rows above due_row that may take others
    for column in range(n):
        slack -= due >> column & 1
    while untried or row:
        if not untried:
            row -= 1
            columns, left, right, untried, slack = stack[row]
            continue
        queen = untried & -untried
        untried ^= queen
        if row == n - 1:
            found += 1
            continue
        stack[row, 0], stack[row, 1], stack[row, 2] = columns, left, right
        stack[row, 3], stack[row, 4] = untried, slack
        row += 1
        slack -= (queen & due) == 0
        columns, left, right = columns | queen, (left | queen) << 1, (right | queen) >> 1
        untried = allowed[row] & ~(columns | left | right)
        if slack <= 0 and row < due_row:
            untried &= due
    return found
