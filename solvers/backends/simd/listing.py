"""Lists solutions with the search kernel: one of each symmetry class is found, the rest turned."""

from collections import Counter
from collections.abc import Iterator
from math import log

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.masks import (
    IDENTITY,
    Masks,
    Turn,
    open_rows,
    settled,
    turned,
    turns_keeping,
    undoing,
)
from nqsolve.solvers.backends.simd.planning import central_cross
from nqsolve.solvers.backends.simd.search import BATCH, VectorSearch
from nqsolve.solvers.backends.simd.units import branches

Placements = NDArray[np.uint8]

_CROSS_ROWS = 15  # below this, turning the board or splitting it costs more than it saves
_GATHERED = 16  # so many batches share the cost of each later call
_SIDES_UP: tuple[Turn, ...] = (
    IDENTITY,
    (False, True, False),
    (True, False, False),
    (True, True, False),
)


def list_all(masks: Masks, effort: Counter[str]) -> Iterator[Placements]:
    turns = turns_keeping(masks) if len(open_rows(masks)) >= _CROSS_ROWS else (IDENTITY,)
    if len(turns) == 1:
        upright, back = _best_side_up(masks)
        if upright is not None:
            yield from _search(upright, [back], effort)
        return
    for branch in branches(masks, turns, central_cross(len(masks)), 0):
        if ready := settled(branch.masks):
            yield from _search(ready, branch.images, effort)


def find_one(masks: Masks, effort: Counter[str]) -> Placements | None:
    """Search without tracing, which is quicker, and again with it only if there is a solution."""
    upright, back = _best_side_up(masks)
    if upright is None:
        return None
    search = VectorSearch(upright)
    try:
        if not any(search.counts(room=1)):
            return None
    finally:
        effort.update(search.effort)
    found = next(filter(len, VectorSearch(upright, tracing=True).placements(room=1)))
    return _images(found, np.array([back]))


def _search(masks: Masks, turns: list[Turn], effort: Counter[str]) -> Iterator[Placements]:
    search, wanted = VectorSearch(masks, tracing=True), np.array(turns)
    try:
        held: list[Placements] = []
        for placements in search.placements():
            held += [placements] if len(placements) else []
            if held and (len(placements) < BATCH or len(held) == _GATHERED):  # a lull delays none
                yield _images(np.concatenate(held), wanted)
                held.clear()
        if held:
            yield _images(np.concatenate(held), wanted)
    finally:
        effort.update(search.effort)


def _best_side_up(masks: Masks) -> tuple[Masks | None, Turn]:
    """The board with its tightest rows first, where they prune the most, and the turn back."""

    def breadth(turn: Turn) -> float:
        rows = turned(masks, turn)
        return sum(log(mask.bit_count()) * (len(rows) - row) for row, mask in enumerate(rows))

    if len(open_rows(masks)) < _CROSS_ROWS:
        return masks, IDENTITY
    turn = min(_SIDES_UP, key=breadth)
    # A column with one cell may now be a row, whose queen is forced and has yet to attack.
    return settled(turned(masks, turn)), undoing(turn)


def _images(placements: Placements, turns: NDArray[np.bool_]) -> Placements:
    images = np.empty((len(turns) * len(placements), placements.shape[1]), np.uint8)
    _turn_all(placements, turns, images)
    return images


@compiled
def _turn_all(placements: Placements, turns: NDArray[np.bool_], images: Placements) -> None:
    size, n = placements.shape
    for k in range(len(turns)):
        swap, reverse_rows, reverse_columns = turns[k, 0], turns[k, 1], turns[k, 2]
        row_from, row_step = (n - 1, -1) if reverse_rows else (0, 1)
        column_from, column_step = (n - 1, -1) if reverse_columns else (0, 1)
        for index in range(size):
            placement, image = placements[index], images[k * size + index]
            for row in range(n):
                column = int(np.int64(placement[row]))
                r, c = (column, row) if swap else (row, column)
                image[np.uint64(row_from + row_step * r)] = column_from + column_step * c
