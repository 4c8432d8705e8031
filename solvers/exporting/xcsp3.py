"""XCSP3-core, the format of the XCSP competitions."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from nqsolve.board import Board
from nqsolve.checking.symmetry import Symmetry
from nqsolve.solvers.exporting.lex_leader import symmetries_to_break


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
        yield from _lex_leader(n, symmetries)
    yield "  </constraints>"
    yield "</instance>"


def _lex_leader(n: int, symmetries: list[Symmetry]) -> Iterator[str]:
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
