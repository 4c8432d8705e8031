"""DIMACS CNF, with the header of the model counting competition."""

from collections.abc import Iterator
from itertools import count

from nqsolve.board import Board
from nqsolve.solvers.backends.sat import encodings
from nqsolve.solvers.exporting.formats import AtMostOne
from nqsolve.solvers.exporting.lex_leader import lex_leader_clauses
from nqsolve.solvers.exporting.lines import lines_of


def dimacs(board: Board, unique: bool = False, encoding: AtMostOne | None = None) -> Iterator[str]:
    n, fresh = board.n, count(board.n**2 + 1)
    # In both defaults the cells decide every other variable, so models and solutions pair off.
    at_most_one = getattr(encodings, encoding or ("pairwise" if n <= 32 else "ladder"))
    clauses = sum(1 for _ in _clauses(board, unique, at_most_one, fresh))
    yield f"c {n}-Queens. The cell at (row, column), from 0, is variable row * {n} + column + 1."
    yield f"p cnf {next(fresh) - 1} {clauses}"
    yield "c t pmc"
    # Ganak and CryptoMiniSat refuse a file that also has the older "c ind" line.
    yield "c p show " + " ".join(map(str, [*range(1, n * n + 1), 0]))
    for clause in _clauses(board, unique, at_most_one, count(n * n + 1)):
        yield " ".join(map(str, clause)) + " 0"


def _clauses(
    board: Board, unique: bool, at_most_one: encodings.Encoding, fresh: Iterator[int]
) -> Iterator[encodings.Clause]:
    n = board.n
    yield from ([row * n + column + 1] for row, column in sorted(board.queens))
    yield from ([-(row * n + column + 1)] for row, column in sorted(board.blocked))
    for line in lines_of(n):
        variables = [row * n + column + 1 for row, column in line.cells]
        if line.needs_queen:
            yield variables
        yield from at_most_one(variables, fresh)
    yield from lex_leader_clauses(board, unique, fresh)
