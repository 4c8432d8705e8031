"""Labelled queens: the n! ways to call a solution's queens q1, q2 and so on."""

import heapq
from collections.abc import Iterable, Iterator
from itertools import permutations

from nqsolve.board import Cell, Placement

Labels = tuple[int, ...]
"""The number, from 1, of each row's queen."""


def cells_by_label(placement: Placement, labels: Labels) -> list[Cell]:
    return sorted(enumerate(placement), key=lambda cell: labels[cell[0]])


def labellings(placement: Placement) -> Iterator[tuple[Placement, Labels]]:
    """Every labelling, ordered by the cell of q1, then of q2, and so on."""
    n = len(placement)
    for rows in permutations(range(n)):
        yield placement, tuple(queen + 1 for queen in sorted(range(n), key=rows.__getitem__))


def merged_labellings(placements: Iterable[Placement]) -> Iterator[tuple[Placement, Labels]]:
    """The labellings of all the placements in that one order, which is Pepcoding's."""
    yield from heapq.merge(*map(labellings, placements), key=lambda pair: cells_by_label(*pair))
