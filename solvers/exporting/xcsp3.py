"""XCSP3-core, the format of the XCSP competitions."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from nqsolve.board import Board


def xcsp3(board: Board) -> Iterator[str]:
    n = board.n
    note = "the column of each row's queen, from 0"
    yield '<instance format="XCSP3" type="CSP">'
    yield "  <variables>"
    yield f'    <array id="q" note="{note}" size="[{n}]"> 0{f"..{n - 1}" * (n > 1)} </array>'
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
    yield "  </constraints>"
    yield "</instance>"
