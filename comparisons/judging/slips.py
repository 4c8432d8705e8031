"""What a search gives after one common slip: a check that is too weak, or a faulty step."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from nqsolve.board import Board, Cell
from nqsolve.checking.arrays import COLUMN, FALLING, RISING, Mask, Placements, peaceful

LARGEST = 10  # for a slip that is run
_BITS = 16  # a state of the count is three masks of this many bits
_MOST_STATES = 400_000
_SLOPES = COLUMN, RISING, FALLING

Queens = frozenset[Cell]


@dataclass(frozen=True)
class WeakCheck:
    """The lines on which it sees an attack: from any row, or only from the row before."""

    everywhere: tuple[int, ...]
    next_row: tuple[int, ...] = ()
    misses_top: tuple[int, ...] = ()  # the diagonals whose scan stops short of the top row
    misses_side: tuple[int, ...] = ()  # or of the column at the edge

    def allow(self, placements: Placements) -> Mask:
        steps = np.diff(placements.astype(np.int32), axis=1)
        short = {*self.misses_top, *self.misses_side}
        allowed = peaceful(placements, set(self.everywhere) - short)
        n = placements.shape[1]
        for slope in short:
            rows, columns = np.arange(n), placements.astype(np.int32)
            unseen = self._misses(slope, rows, columns, n)
            lines = np.sort(np.where(unseen, 3 * n + rows, columns + slope * rows), axis=1)
            allowed &= (lines[:, 1:] != lines[:, :-1]).all(axis=1)
        for slope in self.next_row:
            allowed &= (steps != -slope).all(axis=1)
        return allowed

    def _misses(self, slope: int, row: Any, column: Any, n: int) -> Any:
        """Whether the scan fails to reach a queen there. It takes numbers or arrays."""
        side = 0 if slope == FALLING else n - 1
        at_top = (row == 0) & (slope in self.misses_top)
        return at_top | ((column == side) & (slope in self.misses_side))

    def count(self, board: Board) -> int | None:
        """How many placements they allow, or None if finding out would take too long.

        It goes row by row, and merges the placements that attack the same cells of the next row.
        """
        n = board.n
        if n > _BITS:
            return None
        full = (1 << n) - 1
        states, ways = np.zeros(1, np.int64), np.ones(1, np.int64)
        for row in range(n):
            if len(states) > _MOST_STATES:
                return None
            masks = {slope: states >> _BITS * (slope + 1) & full for slope in _SLOPES}
            attacked = masks[COLUMN] | masks[RISING] | masks[FALLING]
            following, weights = [states[:0]], [ways[:0]]
            for column in _open_columns(board, row):
                free = attacked >> column & 1 == 0
                state = np.zeros(free.sum(), np.int64)
                for slope in self.everywhere + self.next_row:
                    queen = 0 if self._misses(slope, row, column, n) else 1 << column
                    mask = masks[slope][free] * (slope in self.everywhere) | queen
                    mask = mask >> 1 if slope == RISING else mask << (slope == FALLING) & full
                    state |= mask << _BITS * (slope + 1)
                following.append(state)
                weights.append(ways[free])
            states, merged = np.unique(np.concatenate(following), return_inverse=True)
            ways = np.zeros(len(states), np.int64)
            np.add.at(ways, merged, np.concatenate(weights))
        return int(ways.sum())


def _open_columns(board: Board, row: int) -> list[int]:
    givens = {column for given_row, column in board.queens if given_row == row}
    return [c for c in range(board.n) if givens <= {c} and (row, c) not in board.blocked]


def transposed(queens: Queens) -> Queens:
    return frozenset((column, row) for row, column in queens)


def mirrored(queens: Queens, n: int) -> Queens:
    return frozenset((row, n - 1 - column) for row, column in queens)


def right(n: int) -> list[Queens]:
    return list(_search(n, lambda row, column: row - column))


def with_absolute_keys(n: int) -> list[Queens]:
    return list(_search(n, lambda row, column: abs(row - column)))


def never_lifted(n: int) -> Iterator[list[Queens]]:
    """Queens stay on the grid, which is either only drawn, or also scanned for attacks."""
    drawn: set[Cell] = set()
    yield [frozenset(drawn) for _ in _search(n, lambda r, c: r - c, drawn.add)]
    grid: set[Cell] = set()

    def scan(row: int) -> Iterator[Queens]:
        if row == n:
            yield frozenset(grid)
        for column in range(n) if row < n else ():
            if not any(r < row and abs(c - column) in (0, row - r) for r, c in grid):
                grid.add((row, column))
                yield from scan(row + 1)

    yield list(scan(0))


def halves(
    solutions: list[Queens], n: int, image: Callable[[Queens], Queens]
) -> list[list[Queens]]:
    """The left half and its images. An odd board's middle column is doubled too, or added once."""
    left = [queens for queens in solutions if min(queens)[1] < n // 2]
    middle = [queens for queens in solutions if 2 * min(queens)[1] == n - 1]
    once = [*left, *map(image, left), *middle]
    return [[*once, *map(image, middle)], once]


def _search(
    n: int,
    falling: Callable[[int, int], int],
    on_place: Callable[[Cell], None] | None = None,
    rows: int = 0,
) -> Iterator[Queens]:
    def extend(queens: tuple[Cell, ...], taken: frozenset[tuple[int, int]]) -> Iterator[Queens]:
        if (row := len(queens)) == (rows or n):
            yield frozenset(queens)
            return
        for column in range(n):
            lines = (0, column), (1, row + column), (2, falling(row, column))
            if taken.isdisjoint(lines):
                if on_place:
                    on_place((row, column))
                yield from extend((*queens, (row, column)), taken.union(lines))

    return extend((), frozenset())


def a_row_short(n: int) -> list[Queens]:
    return list(_search(n, lambda row, column: row - column, rows=n - 1))
