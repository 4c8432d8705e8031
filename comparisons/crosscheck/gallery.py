"""A small board's solutions, summed up so that a report can draw them without solving."""

import numpy as np

from nqsolve.checking.symmetry import representative, symmetries_of
from nqsolve.comparisons.results import Gallery
from nqsolve.comparisons.sets.solutions import SolutionSet

MAX_SIZE = 16
MAX_SOLUTIONS = 1_000
MAX_DRAWN = 100


def gallery_of(solutions: SolutionSet) -> Gallery | None:
    n = solutions.board.n
    if not (solutions.board.by_rows and solutions.board.width == n):
        return None
    if not (0 < n <= MAX_SIZE and 0 < solutions.distinct <= MAX_SOLUTIONS):
        return None
    placements, symmetries = solutions.least(MAX_SOLUTIONS), symmetries_of(solutions.board)
    distinct = [p for p in placements if representative(p, symmetries) == p]
    heat = (np.bincount(columns, minlength=n).tolist() for columns in zip(*placements, strict=True))
    return Gallery(len(distinct), tuple(distinct[:MAX_DRAWN]), tuple(map(tuple, heat)))
