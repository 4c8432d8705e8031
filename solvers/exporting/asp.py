"""A logic program in clingo's language. The asp backend runs the same text."""

from collections.abc import Iterator

from nqsolve.board import Board

_RULES = """\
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


def asp(board: Board) -> Iterator[str]:
    yield f"% {board.n}-Queens. In queen(ROW,COLUMN), both count from 0."
    yield f"#const n = {board.n}."
    yield _RULES
    yield from (f"given({row},{column})." for row, column in sorted(board.queens))
    yield from (f"blocked({row},{column})." for row, column in sorted(board.blocked))
