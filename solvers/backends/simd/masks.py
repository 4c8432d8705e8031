"""A board as one bit mask of allowed columns for each row, and its symmetries in that form.

The checker has symmetry code too. This is separate on purpose: a shared bug would hide itself.
"""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from itertools import product
from operator import and_, or_

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board, Cell

Masks = tuple[int, ...]
Numbers = NDArray[np.int64]

Turn = tuple[bool, bool, bool]
"""Whether to swap rows with columns, then to reverse the rows, then to reverse the columns."""

TURNS: tuple[Turn, ...] = tuple((a, b, c) for a, b, c in product((False, True), repeat=3))
IDENTITY: Turn = (False, False, False)
HALF_TURN: Turn = (False, True, True)
QUARTER_TURN: Turn = (True, False, True)
ROW_KEEPING_TURNS = (False, False, True), (False, True, False), HALF_TURN
"""The two mirrors and the half turn, which take rows to rows."""


def masks_of(board: Board) -> Masks:
    masks = [(1 << board.n) - 1] * board.n
    for row, column in board.blocked:
        masks[row] &= ~(1 << column)
    return with_queens(tuple(masks), board.queens)


def with_queens(masks: Masks, queens: Iterable[Cell]) -> Masks:
    """Each queen's row keeps only her cell, and the other rows lose the cells that she attacks."""
    for row, column in queens:
        masks = tuple(map(and_, masks, _spared_by(row, column, len(masks))))
    return masks


@cache
def _spared_by(row: int, column: int, n: int) -> Masks:
    queen, gaps = 1 << column, (abs(r - row) for r in range(n))
    return tuple(~(queen | queen << gap | queen >> gap) if gap else queen for gap in gaps)


def settled(masks: Masks) -> Masks | None:
    """The masks once every forced queen is placed, or None if a row or column has no cell left."""
    placed: set[int] = set()
    while all(masks):
        forced = [r for r, mask in enumerate(masks) if mask.bit_count() == 1 and r not in placed]
        if not forced:
            return masks if union(masks).bit_count() == len(masks) else None
        placed.update(forced)
        masks = with_queens(masks, [(row, masks[row].bit_length() - 1) for row in forced])
    return None


def masks_text(masks: Masks) -> str:
    return " ".join(f"{mask:x}" for mask in masks)


def open_rows(masks: Masks) -> list[int]:
    return [row for row, mask in enumerate(masks) if mask.bit_count() > 1]


def union(masks: Iterable[int]) -> int:
    return reduce(or_, masks, 0)


def bits_of(mask: int) -> Iterator[int]:
    while mask:
        yield (mask & -mask).bit_length() - 1
        mask &= mask - 1


@cache
def turned_cell(cell: Cell, turn: Turn, n: int) -> Cell:
    row, column = (cell[1], cell[0]) if turn[0] else cell
    return n - 1 - row if turn[1] else row, n - 1 - column if turn[2] else column


def turned(masks: Masks, turn: Turn) -> Masks:
    rows = [format(mask, f"0{len(masks)}b")[::-1] for mask in masks]
    if turn[0]:
        rows = ["".join(column) for column in zip(*rows, strict=True)]
    if turn[1]:
        rows.reverse()
    return tuple(int(row if turn[2] else row[::-1], 2) for row in rows)


def undoing(turn: Turn) -> Turn:
    return (True, turn[2], turn[1]) if turn[0] else turn


def turns_keeping(masks: Masks) -> tuple[Turn, ...]:
    return tuple(turn for turn in TURNS if turned(masks, turn) == masks)


def turns_of(board: Board) -> tuple[Turn, ...]:
    """The symmetries of the board as it was given, which are the ones that define its classes."""
    marked = board.queens, board.blocked
    return tuple(
        turn
        for turn in TURNS
        if all(turned_cell(cell, turn, board.n) in cells for cells in marked for cell in cells)
    )
