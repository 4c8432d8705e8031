"""OPB, the format of the pseudo-Boolean competitions. Its variables are numbered as in DIMACS."""

from collections.abc import Iterator
from itertools import count

from nqsolve.board import Board
from nqsolve.solvers.exporting.lex_leader import lex_leader_clauses
from nqsolve.solvers.exporting.lines import lines_of


def opb(board: Board, unique: bool = False) -> Iterator[str]:
    n, fresh = board.n, count(board.n**2 + 1)
    constraints = sum(1 for _ in _constraints(board, unique, fresh))
    yield f"* #variable= {next(fresh) - 1} #constraint= {constraints}"
    yield f"* {n}-Queens. The cell at (row, column), from 0, is variable row * {n} + column + 1."
    yield from _constraints(board, unique, count(n * n + 1))


def _constraints(board: Board, unique: bool, fresh: Iterator[int]) -> Iterator[str]:
    n = board.n
    for line in lines_of(n):
        sign, bound = ("+", "= 1") if line.needs_queen else ("-", ">= -1")  # OPB has no <=
        terms = " ".join(f"{sign}1 x{row * n + column + 1}" for row, column in line.cells)
        yield f"{terms} {bound} ;"
    for cells, value in (board.queens, 1), (board.blocked, 0):
        yield from (f"+1 x{row * n + column + 1} = {value} ;" for row, column in sorted(cells))
    for clause in lex_leader_clauses(board, unique, fresh):
        terms = " ".join(f"{'+' if literal > 0 else '-'}1 x{abs(literal)}" for literal in clause)
        yield f"{terms} >= {1 - sum(literal < 0 for literal in clause)} ;"
