"""The model as tables, in which placing a queen is one AND over all the domains.

Each open row and column has a domain: a mask with a bit for each of its own live cells, not for
each place across the board. So lanes are narrow on a sparse board, and n plays no part. A line
that holds a queen keeps that one bit, and two queens that clash empty each other's domains.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.propagate.compiled.cells import LiveCells, Numbers, Reals
from nqsolve.solvers.backends.propagate.compiled.vectors import LANES

Masks = NDArray[Any]  # unsigned, as wide as a lane

_CACHE_LINE = 64


class Tables(NamedTuple):
    spared: Masks  # [cell, line]: the line's cells that a queen on this cell leaves alive
    filled: NDArray[np.uint64]  # [cell]: its row and column as a set; last, the unused lanes
    cell_at: NDArray[np.uint16]  # [line, bit]
    shares: Reals  # [cell]


def lane_bits(cells: LiveCells) -> int:
    """The width of the lanes that hold this board in the fewest bytes."""
    longest = np.bincount(cells.lines[:2].ravel()).max()
    return next(bits for bits in (32, 16, 64) if longest <= bits and cells.needed <= LANES[bits])


def tables_of(cells: LiveCells, shares: Reals) -> Tables:
    width = lane_bits(cells)
    lanes, mask = LANES[width], np.dtype(f"uint{width}")
    crossing, every = cells.lines[:2], np.arange(len(shares))
    places = _places(crossing, shares)
    bits = mask.type(1) << places.astype(mask)

    on_line = np.zeros((cells.lines.max() + 1, lanes), mask)
    for side in 0, 1:
        where = cells.lines * lanes + crossing[side]
        np.add.at(on_line.ravel(), where.ravel(), np.tile(bits[side], 4))
    spared = aligned(len(shares), width)
    np.invert(np.bitwise_or.reduce(on_line[cells.lines]), out=spared)
    spared[every, crossing] = bits

    filled = np.zeros((len(shares) + 1, lanes), np.bool_)
    filled[every, crossing] = filled[-1, cells.needed :] = True
    cell_at = np.zeros((lanes, 64), np.uint16)
    cell_at[crossing, places] = every
    words = np.packbits(filled, axis=1, bitorder="little").view(np.uint64)
    return Tables(spared, words, cell_at, shares)


def domains_of(cells: LiveCells, tables: Tables, allowed: NDArray[np.bool_]) -> Masks:
    """The domains that hold the allowed cells. An unused lane holds one bit for ever."""
    domains: Masks = np.zeros_like(tables.spared[0])
    domains[cells.needed :] = 1
    for lines in cells.lines[:2]:
        np.add.at(domains, lines[allowed], tables.spared[allowed, lines[allowed]])
    return domains


def aligned(rows: int, width: int) -> Masks:
    """A table of domains in which no register's load crosses a cache line."""
    size = rows * LANES[width] * width // 8
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(f"uint{width}").reshape(rows, -1)


def _places(crossing: Numbers, shares: Reals) -> Numbers:
    """Each cell's bit in its row and in its column. Likelier cells get lower bits."""
    likeliest = np.argsort(-shares, kind="stable")
    lines = crossing[:, likeliest].ravel()
    order = np.argsort(lines.astype(np.uint8), kind="stable")
    ranks = np.empty_like(lines)
    ranks[order] = np.arange(len(lines)) - np.searchsorted(lines[order], lines[order])
    places = np.empty_like(crossing)
    places[:, likeliest] = ranks.reshape(2, -1)
    return places
