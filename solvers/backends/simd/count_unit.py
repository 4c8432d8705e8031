"""Counts one unit. This is all that a thread or a cluster worker does."""

import random
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from nqsolve.board import Board
from nqsolve.solvers.backends.simd.diagonals import halves_of
from nqsolve.solvers.backends.simd.join import Join, least_memory
from nqsolve.solvers.backends.simd.masks import Masks, masks_of, settled
from nqsolve.solvers.backends.simd.search import VectorSearch
from nqsolve.solvers.backends.simd.units import Split
from nqsolve.solvers.running.background import awaited

AMPLE_MEMORY = 1 << 31  # no thread has a use for more
_SEARCHED = Split()


@dataclass(frozen=True)
class Tally:
    count: int
    seconds: float
    effort: Mapping[str, int]


class Abandoned(Exception):
    """The unit was told to stop, so it has no count."""


def count_unit(
    masks: Masks,
    split: Split = _SEARCHED,
    memory: int = AMPLE_MEMORY,
    stopped: Callable[[], bool] = lambda: False,
) -> Tally:
    """Join the halves as the split says, in about `memory` bytes, or else search."""
    start, count = time.perf_counter(), 0
    if (unit := settled(masks)) is None:
        return Tally(0, time.perf_counter() - start, {})
    kernel, paused = kernel_for(unit, split, memory), time.perf_counter()
    ready(join=isinstance(kernel, Join))
    start += time.perf_counter() - paused  # compiling is no part of a unit's time
    for found in kernel.counts():
        if stopped():
            raise Abandoned
        count += found
    return Tally(count, time.perf_counter() - start, kernel.effort)


def kernel_for(
    masks: Masks, split: Split, memory: int, chance: random.Random | None = None
) -> Join | VectorSearch:
    halves = halves_of(masks, split.middle, split.ranks)
    assert halves or not split.ranks, "only the join can weigh solutions"
    return Join(masks, halves, split.ranks, memory, chance) if halves else VectorSearch(masks)


def memory_needed(masks: Masks, split: Split) -> int:
    """The fewest bytes that one thread needs for the units of settled masks."""
    halves = halves_of(masks, split.middle, split.ranks)
    return least_memory(masks, halves) if halves else 1


@cache
def ready(join: bool) -> None:
    """Compile a kernel, or load it from the cache, without going deaf to Ctrl-C."""
    split = Split(middle=4 if join else 0)
    awaited(lambda: sum(kernel_for(masks_of(Board(8)), split, AMPLE_MEMORY).counts()))
