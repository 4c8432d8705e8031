"""SMT-LIB 2, in quantifier-free linear integer arithmetic."""

from collections.abc import Iterator

from nqsolve.board import Board
from nqsolve.checking.symmetry import Symmetry
from nqsolve.solvers.exporting.lex_leader import symmetries_to_break


def smtlib(board: Board, unique: bool = False) -> Iterator[str]:
    n, rows = board.n, range(board.n)
    yield f"; {n}-Queens. q_ROW is the column of that row's queen. Both count from 0."
    yield "(set-option :produce-models true)"
    yield "(set-logic QF_LIA)"
    for row in rows:
        yield f"(declare-fun q_{row} () Int)"
        yield f"(assert (and (<= 0 q_{row}) (< q_{row} {n})))"
    if n > 1:  # distinct needs two terms
        for term in "q_{0}", "(+ q_{0} {0})", "(- q_{0} {0})":
            yield f"(assert (distinct {' '.join(map(term.format, rows))}))"
    for cells, relation in (board.queens, "="), (board.blocked, "distinct"):
        yield from (f"(assert ({relation} q_{row} {column}))" for row, column in sorted(cells))
    yield from _lex_leader(n, symmetries_to_break(board, unique))
    yield "(check-sat)"
    if n:
        yield f"(get-value ({' '.join(f'q_{row}' for row in rows)}))"


def _lex_leader(n: int, symmetries: list[Symmetry]) -> Iterator[str]:
    if any(symmetry.transposes for symmetry in symmetries):
        for column in range(n):
            terms = " ".join(f"(ite (= q_{row} {column}) {row} 0)" for row in range(n))
            yield f"(define-fun row_of_{column} () Int (+ {terms}))"
    for symmetry in symmetries:
        order = "true"
        for row in reversed(range(n)):
            index = n - 1 - row if symmetry.reverses_rows else row
            image = f"row_of_{index}" if symmetry.transposes else f"q_{index}"
            if symmetry.reverses_columns:
                image = f"(- {n - 1} {image})"
            order = f"(or (< q_{row} {image}) (and (= q_{row} {image}) {order}))"
        yield f"(assert {order}) ; {symmetry.name}"
