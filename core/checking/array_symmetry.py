"""Symmetry classes, for whole arrays of solutions."""

from collections.abc import Iterable

import numpy as np

from nqsolve.checking.array_keys import pack, unpack
from nqsolve.checking.array_rules import Placements
from nqsolve.checking.symmetry import Symmetry


def representatives(solutions: Placements, symmetries: Iterable[Symmetry]) -> Placements:
    """The least image of each solution, as `symmetry.representative` gives for one."""
    n = solutions.shape[1]
    transposed = solutions.argsort(axis=1)
    least = pack(solutions)
    for symmetry in symmetries:
        image = transposed if symmetry.transposes else solutions
        image = n - 1 - image if symmetry.reverses_columns and n else image
        keys = pack(image[:, ::-1] if symmetry.reverses_rows else image)
        least = np.where(keys < least, keys, least)
    return unpack(least, n)
