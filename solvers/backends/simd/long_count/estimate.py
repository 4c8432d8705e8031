"""Predicts the time and the total of a count from random samples of its work."""

import random
import time
from collections.abc import Callable
from statistics import fmean, stdev

from nqsolve.solvers.backends.simd.count_unit import AMPLE_MEMORY, kernel_for, ready
from nqsolve.solvers.backends.simd.join import Join
from nqsolve.solvers.backends.simd.masks import Masks, settled
from nqsolve.solvers.backends.simd.units import Split, random_unit
from nqsolve.solvers.running.long_count import Estimate

FEWEST_SAMPLES = 10
_SAMPLES_FOR_A_RANGE = 60
# Sampling takes a thousandth of the count's time, within these limits. It does not stop because
# the error looks small, which would favour the runs that have missed the rare large samples.
_SHORTEST_SECONDS, _LONGEST_SECONDS = 3.0, 60.0


def estimate(
    masks: Masks,
    split: Split,
    on_progress: Callable[[int], object] = lambda samples: None,
    memory: int = AMPLE_MEMORY,
    seconds: float | None = None,
) -> Estimate:
    """For one thread with that much memory, sampling for `seconds` if that is given."""
    ready(join=split.middle > 0)
    chance, start = random.Random(), time.monotonic()
    times: list[float] = []
    totals: list[float] = []
    while len(times) < FEWEST_SAMPLES or time.monotonic() - start < (seconds or _patience(times)):
        spent, found = sample(masks, split, memory, chance, lambda: on_progress(len(times)))
        times.append(spent)
        totals.append(found)
    root = len(times) ** 0.5
    return Estimate(
        fmean(times), stdev(times) / root, len(times), fmean(totals), stdev(totals) / root
    )


def sample(
    masks: Masks, split: Split, memory: int, chance: random.Random, between: Callable[[], object]
) -> tuple[float, float]:
    """The seconds and the solutions of a random part, divided by its chance of being drawn."""
    unit = random_unit(masks, split, chance)
    if unit is None or (board := settled(unit.masks)) is None:
        return 0.0, 0.0
    seconds = solutions = 0.0
    start = time.perf_counter()
    kernel = kernel_for(board, split, memory, chance)
    for found in kernel.counts():
        scale = kernel.scale if isinstance(kernel, Join) else 1
        seconds += scale * (time.perf_counter() - start)
        solutions += scale * found
        between()
        start = time.perf_counter()
    return seconds / unit.share, solutions * unit.weight / unit.share


def _patience(times: list[float]) -> float:
    whole = fmean(times)
    if len(times) < _SAMPLES_FOR_A_RANGE:
        return min(max(whole, 2 * _SHORTEST_SECONDS), _LONGEST_SECONDS)
    return min(max(whole / 1000, _SHORTEST_SECONDS), _LONGEST_SECONDS, max(whole, 1))
