"""A search for a terminal: the board at each visit to a node, beside the steps taken there."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, zip_longest

from nqsolve.board import Board
from nqsolve.notation import file_name
from nqsolve.solvers.tracing.positions import CellState, Position, position
from nqsolve.solvers.tracing.sentences import counts, narration, title, verdict
from nqsolve.solvers.tracing.steps import SearchStep, SearchTrace
from nqsolve.wording import plural, printable
from nqsolve.writing.terminal import Look

# Each state's mark, its colour as an ANSI code, and its name in the key.
_MARKS = {
    CellState.QUEEN: ("Q", "1", "queen"),
    CellState.GIVEN: ("G", "1;34", "given"),
    CellState.LIVE: ("o", "32", "live"),
    CellState.CROSSED: ("x", "1;31", "ruled out here"),
    CellState.GONE: (".", "2", "ruled out earlier"),
    CellState.BLOCKED: ("#", "2", "blocked"),
}
_NARROWEST = 24  # with less room than this, the sentences go under the board


def lines(board: Board, search: SearchTrace, look: Look, most: int | None = None) -> Iterator[str]:
    """Lines with their endings. The steps end after `most` nodes, but the counts are of all."""
    absent = {CellState.GIVEN: not board.queens, CellState.BLOCKED: not board.blocked}
    key = (f"{_mark(state, look)} {_MARKS[state][2]}" for state in _MARKS if not absent.get(state))
    yield f"{title(board)} by {printable(search.name)}\n"
    yield "  ".join(key) + "\n\n"
    told = zip(search.steps, narration(board, search), strict=True)
    taken: dict[int, list[SearchStep]] = defaultdict(list)
    for node, visit in groupby(told, key=lambda pair: pair[0].node):
        if node == most:
            yield f"... and {plural(len(search.nodes) - node, 'more node')}, not shown.\n\n"
            break
        steps, sentences = zip(*visit, strict=True)
        heading = f"Node {node + 1:,}" + (" again" if node in taken else "")
        taken[node] += steps
        yield from _beside(position(board, search, node, taken[node]), [heading, *sentences], look)
        yield "\n"
    yield f"{counts(search)}\n{verdict(search)}\n"


def _beside(shown: Position, sentences: list[str], look: Look) -> Iterator[str]:
    n = len(shown.rows)
    margin, cell = len(str(n)), 2 if n <= 26 else 3
    width, gap = margin + cell * n + 2, " " * (cell - 1)
    drawing = [
        f"{n - row:>{margin}}"
        + "".join(gap + _mark(state, look) for state in states)
        + (" <" if ("row", row) in shown.failed else "  ")
        for row, states in enumerate(shown.rows)
    ]
    drawing.append(" " * margin + "".join(f"{file_name(c):>{cell}}" for c in range(n)) + "  ")
    for axis, column in shown.failed:
        if axis == "column":
            drawing.append("^".rjust(margin + cell * (column + 1)).ljust(width))
    beside = look.width - width - 2 >= _NARROWEST
    room = look.width - width - 2 if beside else max(look.width, _NARROWEST)
    words = [
        line for each in sentences for line in textwrap.wrap(each, room, subsequent_indent="  ")
    ]
    if not beside:
        yield from (line.rstrip() + "\n" for line in [words[0], *drawing, *words[1:]])
        return
    for left, right in zip_longest(drawing, words):
        yield f"{left or ' ' * width}  {right or ''}".rstrip() + "\n"


def _mark(state: CellState, look: Look) -> str:
    mark, colour, _ = _MARKS[state]
    return f"\x1b[{colour}m{mark}\x1b[0m" if look.colour else mark
