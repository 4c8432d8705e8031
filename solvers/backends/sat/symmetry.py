"""Symmetry-breaking clauses in the manner of Shatter: a short lex-leader chain for each one."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from nqsolve.board import Board, Cell
from nqsolve.solvers.backends.sat.encodings import Clause


def breaking_clauses(
    board: Board, variables: Mapping[Cell, int], fresh: Iterator[int]
) -> Iterator[Clause]:
    """Where a model first differs from its image, the model has the queen.

    The chain starts in the central rows, which constrain most. Two rows settle nearly every tie.
    """
    cells = sorted(variables, key=lambda cell: (abs(2 * cell[0] + 1 - board.n), cell))
    for move in _symmetries(board):
        pairs = ((variables[cell], variables[move(*cell)]) for cell in cells if move(*cell) != cell)
        untied: Clause = ()
        for own, image in islice(pairs, 2 * board.n):
            tied = next(fresh)
            yield *untied, own, -image
            yield *untied, own, tied
            yield *untied, -image, tied
            untied = (-tied,)


def _symmetries(board: Board) -> Iterator[Callable[[int, int], Cell]]:
    last = board.n - 1
    moves: list[Callable[[int, int], Cell]] = [
        lambda r, c: (r, last - c),
        lambda r, c: (last - r, c),
        lambda r, c: (last - r, last - c),
        lambda r, c: (c, r),
        lambda r, c: (c, last - r),
        lambda r, c: (last - c, r),
        lambda r, c: (last - c, last - r),
    ]
    for move in moves:
        if all(move(*cell) in cells for cells in (board.queens, board.blocked) for cell in cells):
            yield move
