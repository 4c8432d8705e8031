"""Row-by-row backtracking on bit masks, in lexicographic order and without recursion."""

from collections.abc import Iterator
from itertools import accumulate, product
from operator import or_

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.backends.backtrack import geometry
from nqsolve.solvers.interface import Backend


class MaskBacktracking(Backend):
    gives_least = True

    def solutions(self, board: Board) -> Iterator[Placement]:
        if not board.is_classic:
            yield from geometry.placements(board, self.statistics)
            return
        with self.building():
            allowed = _allowed_columns(board)
        self.statistics["nodes"] = 1
        yield from self.search(allowed, [0] * board.n)

    def representatives(self, board: Board) -> Iterator[Placement]:
        with self.building():
            allowed, turns = _allowed_columns(board), turns_of(board)
        self.statistics["nodes"] = 1
        for part in narrowed(allowed, turns):
            yield from self.search(part, _due_columns(part))

    def search(self, allowed: list[int], due: list[int]) -> Iterator[Placement]:
        """`due` has, for each row, the columns that no lower row can fill."""
        n = len(allowed)
        placement = [0] * n
        # Bit c of each mask says that column c of the current row is attacked, or is untried.
        columns, falling, rising, untried = 0, 0, 0, allowed[0] if n else 0
        above: list[tuple[int, int, int, int]] = []
        row, nodes, full = 0, 0, (1 << n) - 1
        try:
            if n == 0:
                yield ()
            while untried or above:
                if not untried:
                    columns, falling, rising, untried = above.pop()
                    row -= 1
                    continue
                queen = untried & -untried
                untried ^= queen
                placement[row] = queen.bit_length() - 1
                nodes += 1
                if row == n - 1:
                    yield tuple(placement)
                    continue
                above.append((columns, falling, rising, untried))
                row += 1
                columns |= queen
                falling = (falling | queen) << 1 & full
                rising = (rising | queen) >> 1
                untried = allowed[row] & ~(columns | falling | rising)
                if due[row] and (unfilled := due[row] & ~columns):
                    untried &= 0 if unfilled & unfilled - 1 else unfilled
        finally:
            self.statistics["nodes"] += nodes


def _due_columns(allowed: list[int]) -> list[int]:
    below = [*accumulate(reversed(allowed), or_, initial=0)][:-1]
    return [(1 << len(allowed)) - 1 & ~columns for columns in reversed(below)]


def _allowed_columns(board: Board) -> list[int]:
    """Each row's usable columns: its given queen's, or all that no given queen attacks."""
    n = board.n
    columns = falling = rising = 0
    for row, column in board.queens:
        columns |= 1 << column
        falling |= 1 << (column - row + n)
        rising |= 1 << (column + row)
    unused = (1 << n) - 1 & ~columns
    allowed = [unused & ~(falling >> (n - row) | rising >> row) for row in range(n)]
    given: dict[int, int] = {}
    for row, column in board.queens:
        given[row] = allowed[row] = 0 if row in given else 1 << column
    for row, column in board.blocked:
        allowed[row] &= ~(1 << column)
    return allowed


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
