"""Predicts the time of a count from a random sample of its units."""

import random
import time
from collections.abc import Callable
from statistics import fmean, stdev

from nqsolve.solvers.backends.simd.count_unit import count_unit, ready
from nqsolve.solvers.backends.simd.masks import Masks
from nqsolve.solvers.backends.simd.units import Split, random_unit
from nqsolve.solvers.long_count import Estimate

FEWEST_SAMPLES, _MOST_SAMPLES = 5, 200
_SECONDS = 3.0


def estimate(masks: Masks, split: Split, on_progress: Callable[[int], object] = int) -> Estimate:
    """Each sample's time, divided by its chance of being drawn, estimates the whole."""
    ready(join=split.middle > 0)
    chance, start = random.Random(), time.monotonic()
    wholes: list[float] = []

    def between_slices() -> bool:
        on_progress(len(wholes))
        return False

    while len(wholes) < (_MOST_SAMPLES if time.monotonic() - start < _SECONDS else FEWEST_SAMPLES):
        unit = random_unit(masks, split, chance)
        if unit is None:
            wholes.append(0.0)
        else:
            wholes.append(count_unit(unit.masks, split.middle, between_slices).seconds / unit.share)
    return Estimate(fmean(wholes), stdev(wholes) / len(wholes) ** 0.5, len(wholes))
