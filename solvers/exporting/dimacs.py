"""DIMACS CNF. Every auxiliary variable is fixed by the cells, so models and solutions pair off."""

from collections.abc import Iterator
from itertools import count

from nqsolve.board import Board
from nqsolve.solvers.backends.sat.encodings import Clause, ladder, pairwise
from nqsolve.solvers.exporting.lines import lines_of

LARGEST_PAIRWISE = 32


def dimacs(board: Board) -> Iterator[str]:
    n, fresh = board.n, count(board.n**2 + 1)
    clauses = sum(1 for _ in _clauses(board, fresh))
    yield f"c {n}-Queens. The cell at (row, column), from 0, is variable row * {n} + column + 1."
    yield f"p cnf {next(fresh) - 1} {clauses}"
    cells = " ".join(map(str, [*range(1, n * n + 1), 0]))
    yield f"c p show {cells}"  # the model counting competition's syntax
    yield f"c ind {cells}"  # ApproxMC's and Ganak's older one
    for clause in _clauses(board, count(n * n + 1)):
        yield " ".join(map(str, clause)) + " 0"


def _clauses(board: Board, fresh: Iterator[int]) -> Iterator[Clause]:
    n = board.n
    at_most_one = pairwise if n <= LARGEST_PAIRWISE else ladder
    yield from ([row * n + column + 1] for row, column in sorted(board.queens))
    yield from ([-(row * n + column + 1)] for row, column in sorted(board.blocked))
    for line in lines_of(n):
        variables = [row * n + column + 1 for row, column in line.cells]
        if line.needs_queen:
            yield variables
        yield from at_most_one(variables, fresh)
