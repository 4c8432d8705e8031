"""The classic rules as each language's users write them, in text that grows only with n."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from nqsolve.board import Board
from nqsolve.checking.symmetry import Symmetry
from nqsolve.solvers.exporting.booleans import symmetries_to_break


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
    yield from _smtlib_order(n, symmetries_to_break(board, unique))
    yield "(check-sat)"
    if n:
        yield f"(get-value ({' '.join(f'q_{row}' for row in rows)}))"


def _smtlib_order(n: int, symmetries: list[Symmetry]) -> Iterator[str]:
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


def minizinc(board: Board, unique: bool = False) -> Iterator[str]:
    """It counts from 1, as MiniZinc's users expect."""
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
        yield from _minizinc_order(symmetries)
    yield "solve :: int_search(q, first_fail, indomain_min) satisfy;"


def _minizinc_order(symmetries: list[Symmetry]) -> Iterator[str]:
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


def xcsp3(board: Board, unique: bool = False) -> Iterator[str]:
    n, symmetries = board.n, symmetries_to_break(board, unique)
    note = "the column of each row's queen, from 0"
    yield '<instance format="XCSP3" type="CSP">'
    yield "  <variables>"
    yield f'    <array id="q" note="{note}" size="[{n}]"> 0{f"..{n - 1}" if n > 1 else ""} </array>'
    if symmetries:  # lex takes variables, not expressions
        for name in "row_of", "q_flipped", "row_of_flipped":
            yield f'    <array id="{name}" size="[{n}]"> 0..{n - 1} </array>'
    yield "  </variables>"
    yield "  <constraints>"
    if n > 1:  # allDifferent needs two terms
        yield "    <allDifferent> q[] </allDifferent>"
        for operator in "add", "sub":
            terms = " ".join(f"{operator}(q[{row}],{row})" for row in range(n))
            yield f"    <allDifferent> {terms} </allDifferent>"
    for row, column in sorted(board.queens):
        yield f"    <intension> eq(q[{row}],{column}) </intension>"
    for row, cells in groupby(sorted(board.blocked), itemgetter(0)):
        conflicts = f"<conflicts> {' '.join(str(column) for _, column in cells)} </conflicts>"
        yield f"    <extension> <list> q[{row}] </list> {conflicts} </extension>"
    if symmetries:
        yield from _xcsp3_order(n, symmetries)
    yield "  </constraints>"
    yield "</instance>"


def _xcsp3_order(n: int, symmetries: list[Symmetry]) -> Iterator[str]:
    yield "    <channel> <list> q[] </list> <list> row_of[] </list> </channel>"
    for array in "q", "row_of":
        for i in range(n):
            yield f"    <intension> eq(add({array}[{i}],{array}_flipped[{i}]),{n - 1}) </intension>"
    for symmetry in symmetries:
        array = "row_of" if symmetry.transposes else "q"
        if symmetry.reverses_columns:
            array += "_flipped"
        indexes = reversed(range(n)) if symmetry.reverses_rows else range(n)
        lists = f"<list> q[] </list> <list> {' '.join(f'{array}[{i}]' for i in indexes)} </list>"
        yield f'    <lex note="{symmetry.name}"> {lists} <operator> le </operator> </lex>'


_ASP_RULES = """\
#defined given/2.
#defined blocked/2.
line(0..n-1).
{ queen(R,C) } :- line(R), line(C), not blocked(R,C).
:- given(R,C), not queen(R,C).
:- line(R), not { queen(R,C) } = 1.
:- line(C), not { queen(R,C) } = 1.
% Listing each diagonal's cells first keeps grounding quadratic.
on(rising(R+C),R,C) :- line(R), line(C).
on(falling(R-C),R,C) :- line(R), line(C).
diagonal(D) :- on(D,_,_).
:- diagonal(D), 2 { queen(R,C) : on(D,R,C) }.
#show queen/2."""

# The grounder finds the board's symmetries, so the asp backend shares no symmetry code.
_ASP_ORDER = """\
% A symmetry s(T,V,H) may transpose, then flip vertically, then flip horizontally.
flipped(0,I,I) :- line(I).
flipped(1,I,n-1-I) :- line(I).
image(s(0,V,H),R,C,R2,C2) :- flipped(V,R,R2), flipped(H,C,C2).
image(s(1,V,H),R,C,R2,C2) :- flipped(V,C,R2), flipped(H,R,C2).
spoiled(S) :- image(S,R,C,R2,C2), given(R,C), not given(R2,C2).
spoiled(S) :- image(S,R,C,R2,C2), blocked(R,C), not blocked(R2,C2).
% tied(S,R,C): before this cell, in reading order, the queens agree with their image.
tied(S,0,0) :- image(S,0,0,_,_), not spoiled(S), S != s(0,0,0).
tied(S,R,C+1) :- tied(S,R,C), image(S,R,C,_,_), not queen(R,C).
tied(S,R+1,0) :- tied(S,R,C), image(S,R,C,R2,C2), queen(R,C), queen(R2,C2).
:- tied(S,R,C), image(S,R,C,R2,C2), not queen(R,C), queen(R2,C2)."""


def asp(board: Board, unique: bool = False) -> Iterator[str]:
    yield f"% {board.n}-Queens. In queen(ROW,COLUMN), both count from 0."
    yield f"#const n = {board.n}."
    yield _ASP_RULES
    if unique:
        yield _ASP_ORDER
    yield from (f"given({row},{column})." for row, column in sorted(board.queens))
    yield from (f"blocked({row},{column})." for row, column in sorted(board.blocked))
