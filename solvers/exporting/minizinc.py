"""A MiniZinc model with its data. It counts from 1, as MiniZinc's users expect."""

from collections.abc import Iterator

from nqsolve.board import Board


def minizinc(board: Board) -> Iterator[str]:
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
    yield "solve :: int_search(q, first_fail, indomain_min) satisfy;"
