"""The CPLEX LP format, which GLPK, HiGHS, SCIP, CBC, CPLEX and Gurobi read."""

from collections.abc import Iterator, Sequence
from itertools import count

from nqsolve.board import Board, Cell
from nqsolve.solvers.exporting.lex_leader import lex_leader_clauses
from nqsolve.solvers.exporting.lines import lines_of

_TERMS_A_LINE = 8  # some readers refuse a line of more than 255 characters


def lp(board: Board, unique: bool = False) -> Iterator[str]:
    n = board.n
    yield f"\\ {n}-Queens. x_ROW_COLUMN, from 0, is 1 where a queen stands."
    yield "Minimize"
    yield " nothing: 0 x_0_0"
    yield "Subject To"
    for line in lines_of(n):
        yield f" {line.name}:"
        yield from _wrapped(line.cells, "+ ")
        yield "  = 1" if line.needs_queen else "  <= 1"
    for kind, cells, value in ("given", board.queens, 1), ("blocked", board.blocked, 0):
        for row, column in sorted(cells):
            yield f" {kind}_{row}_{column}: x_{row}_{column} = {value}"
    fresh = count(n * n + 1)
    for index, clause in enumerate(lex_leader_clauses(board, unique, fresh)):
        terms = (f"{'+' if literal > 0 else '-'} {_name(abs(literal), n)}" for literal in clause)
        yield f" order_{index}: {' '.join(terms)} >= {1 - sum(literal < 0 for literal in clause)}"
    yield "Binary"
    for row in range(n):
        yield from _wrapped([(row, column) for column in range(n)], "")
    yield from (f"  {_name(variable, n)}" for variable in range(n * n + 1, next(fresh)))
    yield "End"


def _name(variable: int, n: int) -> str:
    row, column = divmod(variable - 1, n)
    return f"x_{row}_{column}" if row < n else f"tied_{variable - n * n}"


def _wrapped(cells: Sequence[Cell], sign: str) -> Iterator[str]:
    for at in range(0, len(cells), _TERMS_A_LINE):
        terms = (f"{sign}x_{row}_{column}" for row, column in cells[at : at + _TERMS_A_LINE])
        yield "  " + " ".join(terms)
