"""The sets of columns that a half can have, and the tables of pieces that it is listed from."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations
from math import factorial

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.simd.diagonals import DiagonalBits, HalfRows, Halves
from nqsolve.solvers.backends.simd.grades import (
    MOST_BAND_ROWS,
    UNRANKED,
    inner_grades,
    outer_grades,
)
from nqsolve.solvers.backends.simd.halves_kernel import Band, Half, add_row, grade
from nqsolve.solvers.backends.simd.lanes import LANES_64, scratch
from nqsolve.solvers.backends.simd.masks import (
    ROW_KEEPING_TURNS,
    Masks,
    Numbers,
    bits_of,
    turned,
    union,
)
from nqsolve.solvers.backends.simd.ranks import Ranks


class HalfTables:
    """For the column sets with `wanted` of the columns `either`, and all the half's other columns.

    Within the tables, the columns that the half can use are numbered from 0.
    """

    def __init__(
        self,
        name: str,
        masks: Masks,
        half: HalfRows,
        layout: DiagonalBits,
        ranks: Ranks | None,
        either: int,
        wanted: int,
    ) -> None:
        self._name, self._half, self._layout, self._ranks = name, half, layout, ranks
        columns = list(bits_of(union(masks[row] for row in half.rows)))
        optional = [1 << index for index, column in enumerate(columns) if either >> column & 1]
        required = [1 << index for index, column in enumerate(columns) if not either >> column & 1]
        self.column_sets = unions(optional, wanted) + sum(required)
        self._subsets = [unions([0], 0)]  # by size: the parts of those column sets
        for size in range(1, max(len(half.outer), len(half.inner)) + 1):
            mixes = range(max(0, size - len(required)), min(size, wanted) + 1)
            grids = (np.add.outer(unions(optional, k), unions(required, size - k)) for k in mixes)
            self._subsets.append(np.concatenate([grid.ravel() for grid in grids]))
        self._cells = layout.cells.take(columns, axis=1)
        self._allowed = (np.array(masks)[:, None] >> columns & 1) @ (1 << np.arange(len(columns)))
        grades = inner_grades(ranks) if ranks else UNRANKED
        self._inner = self._graded("inner", half.inner, *self._ungraded(half.inner), grades)
        self._outer = self._ungraded(half.outer)

    def up_to(self, bound: int) -> Half:
        """The half without the outer pieces whose rank is above `bound`, until the next call."""
        rows = self._half.outer
        grades = outer_grades(self._ranks, bound) if self._ranks else UNRANKED
        outer = self._graded("outer", rows, *self._outer, grades)
        lowest = np.empty(len(rows) + 1, np.int64)
        chosen = _band("chosen", 3 * factorial(MOST_BAND_ROWS), lowest)  # it needs no places
        return Half(outer, self._inner, len(rows), lowest, chosen)

    def _ungraded(self, rows: list[int]) -> tuple[Band, int]:
        # Column sets of different sizes never collide, so all the lengths share their places.
        places = self._places("ungraded")
        places[:2] = 0, 1
        band, pieces = _band("draft 0", 1, places), 1
        band.seams[0] = band.reaches[0] = 0
        for size, row in enumerate(rows, 1):
            sets = self._subsets[size]
            room = min(len(sets) * factorial(size), pieces * (self._cells.shape[1] - size + 1))
            name = f"{self._name} ungraded" if size == len(rows) else f"draft {size % 2}"
            shorter, band = band, _band(name, room, places)
            pieces = add_row(shorter, self._cells[row], self._allowed[row], sets, band)
        return band, pieces

    def _graded(self, kind: str, rows: list[int], band: Band, pieces: int, grades: Numbers) -> Band:
        sets = self._subsets[len(rows)]
        room = len(grades) * pieces + len(sets) * LANES_64
        graded = _band(f"{self._name} {kind}", room, self._places(kind))
        grade(band, sets, grades, np.bitwise_or.reduce(self._layout.crossing[rows]), graded)
        return graded

    def _places(self, kind: str) -> Numbers:
        return scratch(f"{self._name} {kind} places", 2 << self._cells.shape[1])


def _band(name: str, pieces: int, places: Numbers) -> Band:
    room = pieces + 2 * LANES_64
    return Band(scratch(f"{name} seams", room), scratch(f"{name} reaches", room), places)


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
