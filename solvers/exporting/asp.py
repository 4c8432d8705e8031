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

# The grounder finds the board's symmetries, so the asp backend shares no symmetry code.
_LEX_LEADER = """\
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
    yield _RULES
    if unique:
        yield _LEX_LEADER
    yield from (f"given({row},{column})." for row, column in sorted(board.queens))
    yield from (f"blocked({row},{column})." for row, column in sorted(board.blocked))
