"""Gives each diagonal that matters to a join its bit in a 64-bit mask."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.simd.masks import Masks, open_rows
from nqsolve.solvers.backends.simd.pairs_kernel import KEY_SHIFT

MIN_HALF_ROWS, MAX_HALF_ROWS = 2, 12

# The best width of the key, by the number of top rows: some fifty halves should share a key.
_KEY_BITS = {8: 6, 9: 7, 10: 9, 11: 12, 12: 14}


@dataclass(frozen=True)
class DiagonalBits:
    halves: tuple[list[int], list[int]]  # the open rows of the top half, and of the bottom half
    cells: NDArray[np.int64]  # each cell's diagonals; 0 where it is blocked
    shared: int  # the bits of the diagonals that cross both halves
    widths: NDArray[np.int64]  # how many of those bits each look-up table covers

    @property
    def key_bits(self) -> int:
        return (self.shared >> KEY_SHIFT).bit_length()


def lay_out(masks: Masks, middle: int) -> DiagonalBits | None:
    """The layout for halves that meet above row `middle`, or None if they do not fit one."""
    n, rows = len(masks), open_rows(masks)
    halves = [row for row in rows if row < middle], [row for row in rows if row >= middle]
    if not all(MIN_HALF_ROWS <= len(half) <= MAX_HALF_ROWS for half in halves):
        return None
    allowed = np.array(masks)[:, None] >> np.arange(n) & 1
    row, column = np.indices((n, n))
    through = np.array([row + column, 3 * n + row - column])  # the two diagonals of each cell
    chance = allowed / allowed.sum(axis=1, keepdims=True)
    top, bottom = (_per_diagonal(through, chance, half) for half in halves)

    shared = np.argsort(-top * bottom, kind="stable")[: np.count_nonzero(top * bottom)].tolist()
    key_bits = min(len(shared), max(len(shared) - 32, _KEY_BITS.get(len(halves[0]), 4)))
    if key_bits > 16:
        return None
    looked_up = len(shared) - key_bits
    positions = [KEY_SHIFT + bit for bit in reversed(range(key_bits))]
    positions += [index % 4 * 8 + index // 4 for index in range(looked_up)]
    widths = [(looked_up + 3 - byte) // 4 for byte in range(4)]
    widths += [key_bits // 2, key_bits - key_bits // 2]
    bits = np.zeros(4 * n, np.uint64)
    bits[shared] = [1 << position for position in positions]

    spare = [1 << position for position in range(64) if position not in positions]
    cells = np.zeros((n, n), np.uint64)
    for half in halves:
        crowded = _per_diagonal(through, allowed, half) > 1
        private = np.flatnonzero(crowded & (bits == 0))
        if len(private) > len(spare):
            return None
        own = bits.copy()
        own[private] = spare[: len(private)]
        cells[half] = (own[through[0, half]] | own[through[1, half]]) * allowed[half].astype("u8")
        if np.count_nonzero(cells[half]) != allowed[half].sum():  # a cell that looks blocked
            return None
    return DiagonalBits(halves, cells.view(np.int64), int(bits.sum()), np.array(widths, np.int64))


def _per_diagonal(
    through: NDArray[np.int64], values: NDArray[np.generic], rows: list[int]
) -> NDArray[np.float64]:
    weights = np.tile(values[rows].ravel(), 2).astype(np.float64)
    return np.bincount(through[:, rows].ravel(), weights, 4 * len(values)).astype(np.float64)
