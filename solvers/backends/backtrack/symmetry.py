"""Symmetry breaking by the edge rule: no edge queen is nearer to a corner than the top one."""

from collections.abc import Iterator
from itertools import product

from nqsolve.board import Board, Cell

Turn = tuple[bool, ...]
"""Whether to swap rows with columns, then to flip top to bottom, and then left to right."""


def turned(turn: Turn, row: int, column: int, n: int) -> Cell:
    swaps, flips_rows, flips_columns = turn
    if swaps:
        row, column = column, row
    return n - 1 - row if flips_rows else row, n - 1 - column if flips_columns else column


def turns_of(board: Board) -> list[Turn]:
    """The board's own symmetries, apart from the identity."""
    return [
        turn
        for turn in product((False, True), repeat=3)
        if any(turn)
        and all(turned(turn, *cell, board.n) in board.queens for cell in board.queens)
        and all(turned(turn, *cell, board.n) in board.blocked for cell in board.blocked)
    ]


def narrowed(allowed: list[int], turns: list[Turn], row: int = 0) -> Iterator[list[int]]:
    """Masks of each row's columns that, between them, keep the least solution of every class.

    A queen on an image of a cell to the left of this row's queen would make a lesser solution.
    """
    n = len(allowed)
    if not turns or row == min(n, 2):
        yield allowed
        return
    allowed = allowed.copy()
    for column in range(n):
        if allowed[row] >> column & 1:
            # A queen in the corner is its own image in the diagonal, so the next row decides.
            tied = [turn for turn in turns if turned(turn, row, column, n) == (row, column)]
            yield from narrowed([*allowed[:row], 1 << column, *allowed[row + 1 :]], tied, row + 1)
        for r, c in (turned(turn, row, column, n) for turn in turns):
            allowed[r] &= ~(1 << c)
