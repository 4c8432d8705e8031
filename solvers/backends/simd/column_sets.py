"""The sets of columns that the top half can have."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.simd.diagonals import Halves
from nqsolve.solvers.backends.simd.masks import ROW_KEEPING_TURNS, Masks, Numbers, turned, union
from nqsolve.solvers.backends.simd.ranks import Ranks


def unions(bits: Sequence[int], size: int) -> Numbers:
    """Every union of `size` of the bits, in lexicographic order."""
    sums: Numbers = np.dot(_choices(len(bits), size), np.array(bits, np.int64))
    return sums


@lru_cache(maxsize=256)
def _choices(among: int, size: int) -> NDArray[np.int8]:
    chosen = np.array(list(combinations(range(among), size)), np.intp)
    flags = np.zeros((len(chosen), among), np.int8)
    np.put_along_axis(flags, chosen.reshape(len(flags), size), 1, axis=1)
    return flags


def copies(sets: Numbers, masks: Masks, halves: Halves, ranks: Ranks | None) -> Numbers:
    """How many of the sets each one stands for under the board's mirrors; 0 if another does."""
    n, (top, bottom) = len(masks), halves
    every_column = union(masks[row] for row in top.rows + bottom.rows)
    halves_swap = [n - 1 - row for row in top.rows] == bottom.rows
    images = [sets]
    for turn in ROW_KEEPING_TURNS if ranks is None or ranks.survive_mirrors(n) else ():
        _, reverse_rows, reverse_columns = turn
        if (halves_swap or not reverse_rows) and turned(masks, turn) == masks:
            image = every_column ^ sets if reverse_rows else sets
            if reverse_columns:
                image = (image[:, None] >> np.arange(n) & 1) @ (1 << np.arange(n))[::-1]
            images.append(image)
    fixed_by = np.sum(np.equal(images, sets), axis=0)
    return np.where(sets == np.max(images, axis=0), len(images) // fixed_by, 0)
