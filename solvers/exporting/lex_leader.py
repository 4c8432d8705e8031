"""Symmetry breaking for the exports: keep a placement only if no image of it comes earlier."""

from collections.abc import Iterator

from nqsolve.board import Board
from nqsolve.checking.symmetry import SYMMETRIES, Symmetry, symmetries_of


def symmetries_to_break(board: Board, unique: bool) -> list[Symmetry]:
    if not unique or board.n < 2:
        return []
    return [symmetry for symmetry in symmetries_of(board) if symmetry != SYMMETRIES[0]]


def lex_leader_clauses(board: Board, unique: bool, fresh: Iterator[int]) -> Iterator[list[int]]:
    """Clauses over the cells, numbered as in DIMACS. The cells decide every variable of `fresh`.

    In reading order, the first cell where a placement differs from its image must hold a queen.
    """
    n = board.n
    for symmetry in symmetries_to_break(board, unique):
        differed: list[int] = []  # a literal that is true once an earlier cell has differed
        for cell in range(1, n * n + 1):
            row, column = symmetry.of_cell(divmod(cell - 1, n), n)
            if (image := row * n + column + 1) == cell:
                continue
            tied = next(fresh)  # no cell up to this one differs
            yield [*differed, cell, -image]
            yield [*differed, cell, tied]
            yield [*differed, -image, tied]
            yield [-tied, -cell, image]
            yield from ([-tied, -literal] for literal in differed)
            differed = [-tied]
