"""Counts one unit. This is all that a thread or a cluster worker does."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from nqsolve.solvers.backends.simd.diagonals import lay_out
from nqsolve.solvers.backends.simd.join import Join
from nqsolve.solvers.backends.simd.masks import Masks, settled
from nqsolve.solvers.backends.simd.search import VectorSearch
from nqsolve.solvers.running.background import awaited


@dataclass(frozen=True)
class Tally:
    count: int
    seconds: float
    effort: Mapping[str, int]


class Abandoned(Exception):
    """The unit was told to stop, so it has no count."""


def count_unit(masks: Masks, middle: int, stopped: Callable[[], bool] = bool) -> Tally:
    """Join the halves that meet at `middle`, or search if that is 0 or they do not fit."""
    start, count = time.perf_counter(), 0
    if (unit := settled(masks)) is None:
        return Tally(0, time.perf_counter() - start, {})
    kernel, paused = _kernel_for(unit, middle), time.perf_counter()
    ready(join=isinstance(kernel, Join))
    start += time.perf_counter() - paused  # compiling is no part of a unit's time
    for found in kernel.counts():
        if stopped():
            raise Abandoned
        count += found
    return Tally(count, time.perf_counter() - start, dict(kernel.effort))


@cache
def ready(join: bool) -> None:
    """Compile a kernel, or load it from the cache, without going deaf to Ctrl-C."""
    awaited(lambda: sum(_kernel_for((255,) * 8, 4 * join).counts()))


def _kernel_for(masks: Masks, middle: int) -> Join | VectorSearch:
    layout = lay_out(masks, middle)
    return Join(masks, layout) if layout else VectorSearch(masks)
