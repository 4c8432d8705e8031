"""Predicts the time of a count from a random sample of its units."""

import random
import time
from statistics import fmean, stdev
from typing import NamedTuple

from nqsolve.solvers.counting.crew import ready
from nqsolve.solvers.counting.units import Split, random_unit
from nqsolve.solvers.counting.work import count_unit
from nqsolve.solvers.simd.masks import Masks

_FEWEST, _MOST = 5, 200
_SECONDS = 3.0


class Estimate(NamedTuple):
    seconds: float  # on one thread
    error: float  # the standard error of `seconds`
    samples: int


def estimate(masks: Masks, split: Split) -> Estimate:
    """Each sample's time, divided by its chance of being drawn, estimates the whole."""
    ready(join=split.middle > 0)
    chance, start = random.Random(), time.monotonic()
    wholes: list[float] = []
    while len(wholes) < _FEWEST or (len(wholes) < _MOST and time.monotonic() - start < _SECONDS):
        unit = random_unit(masks, split, chance)
        wholes.append(count_unit(unit.masks, split.middle).seconds / unit.share if unit else 0.0)
    return Estimate(fmean(wholes), stdev(wholes) / len(wholes) ** 0.5, len(wholes))
