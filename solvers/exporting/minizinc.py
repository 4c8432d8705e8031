"""A MiniZinc model with its data. It counts from 1, as MiniZinc's users expect."""

from collections.abc import Iterator

from nqsolve.board import Board
from nqsolve.checking.symmetry import Symmetry
from nqsolve.solvers.exporting.lex_leader import symmetries_to_break


def minizinc(board: Board, unique: bool = False) -> Iterator[str]:
    yield f"% {board.n}-Queens. q[row] is the column of that row's queen. Both count from 1."
    yield 'include "alldifferent.mzn";'
    yield f"int: n = {board.n};"
    yield "array[1..n] of var 1..n: q;"
    yield "constraint alldifferent(q);"
    yield "constraint alldifferent([q[row] + row | row in 1..n]);"
    yield "constraint alldifferent([q[row] - row | row in 1..n]);"
    for cells, relation in (board.queens, "="), (board.blocked, "!="):
        for row, column in sorted(cells):
            yield f"constraint q[{row + 1}] {relation} {column + 1};"
    if symmetries := symmetries_to_break(board, unique):
        yield from _lex_leader(symmetries)
    yield "solve :: int_search(q, first_fail, indomain_min) satisfy;"


def _lex_leader(symmetries: list[Symmetry]) -> Iterator[str]:
    yield 'include "inverse.mzn";'
    yield 'include "lex_lesseq.mzn";'
    yield "constraint let { array[1..n] of var 1..n: row_of } in inverse(q, row_of)"
    for symmetry in symmetries:
        array = "row_of" if symmetry.transposes else "q"
        image = f"{array}[n + 1 - i]" if symmetry.reverses_rows else f"{array}[i]"
        if symmetry.reverses_columns:
            image = f"n + 1 - {image}"
        yield f"  /\\ lex_lesseq(q, [{image} | i in 1..n])  % {symmetry.name}"
    yield ";"
