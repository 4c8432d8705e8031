"""A search for a terminal: each board, beside the steps taken there."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest

from nqsolve.board import Board
from nqsolve.notation import file_name
from nqsolve.solvers.tracing.interface import BoardLine
from nqsolve.solvers.tracing.layout import (
    Arrival,
    CellState,
    arrivals,
    conflicts_left,
    move_from,
    position,
)
from nqsolve.solvers.tracing.recording import SearchStep, SearchTrace
from nqsolve.solvers.tracing.sentences import (
    counts,
    narration,
    piece,
    title,
    verdict,
    walk_narration,
)
from nqsolve.wording import plural, printable
from nqsolve.writing.terminal import Look, region_tints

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
    """Lines with their endings. The boards end after `most`, but the counts are of all."""
    yield f"{title(board)} by {printable(search.name)}\n"
    yield from (_walk if search.visits else _tree)(board, search, look, most)
    unit = "state" if search.visits else "node"
    if most and (left := len(search.visits or search.nodes) - most) > 0:
        yield f"... and {plural(left, 'more ' + unit)}, not shown.\n\n"
    if search.visits:
        yield from (
            line + "\n" for line in textwrap.wrap(_curve(search), max(look.width, _NARROWEST))
        )
    yield f"{counts(search)}\n{verdict(search)}\n"


def _tree(board: Board, search: SearchTrace, look: Look, most: int | None) -> Iterator[str]:
    absent = {CellState.GIVEN: not board.queens, CellState.BLOCKED: not board.blocked}
    names = {CellState.QUEEN: piece(board)} | (
        {CellState.BLOCKED: "wall"} if board.rules.walls else {}
    )
    key = (
        f"{_painted(mark, colour, look)} {names.get(state, name)}"
        for state, (mark, colour, name) in _MARKS.items()
        if not absent.get(state)
    )
    yield "  ".join(key) + "\n\n"
    if regions := board.rules.regions:
        names_grid = [[printable(str(name), 4) for name in row] for row in regions]
        size = 1 + max(len(name) for row in names_grid for name in row)
        yield from _beside(
            board,
            [[name.rjust(size) for name in row] for row in names_grid],
            size,
            ["The regions"],
            look,
        )
    told = zip(search.steps, narration(board, search), strict=True)
    taken: dict[int, list[SearchStep]] = defaultdict(list)
    for node, visit in groupby(told, key=lambda pair: pair[0].node):
        if node == most:
            break
        steps, sentences = zip(*visit, strict=True)
        heading = f"Node {node + 1:,}" + (" again" if node in taken else "")
        taken[node] += steps
        shown, size = position(board, search, node, taken[node]), 2 if board.width <= 26 else 3
        marks = [
            [" " * (size - 1) + _painted(*_MARKS[state][:2], look) for state in row]
            for row in shown.rows
        ]
        yield from _beside(board, marks, size, [heading, *sentences], look, shown.failed)


def _walk(board: Board, search: SearchTrace, look: Look, most: int | None) -> Iterator[str]:
    yield "Q queen  3 the conflicts left if the row's queen moves there  [3] the move taken\n\n"
    size = len(str(max(visit.conflicts for visit in search.visits) + 3)) + 2
    step, tries = 0, 0
    for index, sentence in enumerate(islice(walk_narration(board, search), most)):
        visit = search.visits[index]
        step, tries = step + (not visit.is_start), tries + visit.is_start
        left, move = conflicts_left(board, visit), move_from(search, index)
        size = max(size, len(str(max(left.values(), default=0))) + 2)
        fewest = min(left.values(), default=0)
        marks = {cell: (f"{k} ", "32" if k == fewest else "2") for cell, k in left.items()}
        marks |= dict.fromkeys(board.blocked, ("# ", "2"))
        marks |= dict.fromkeys(enumerate(visit.columns), ("Q ", "1"))
        marks |= dict.fromkeys(board.queens, ("G ", "1;34"))
        marks |= {move: (f"[{left[move]}]", "1;31")} if move else {}
        rows = [[marks.get((r, c), (". ", "2")) for c in range(board.n)] for r in range(board.n)]
        cells = [[_painted(mark.rjust(size), colour, look) for mark, colour in row] for row in rows]
        heading = f"Try {tries:,}" if visit.is_start else f"After step {step:,}"
        yield from _beside(board, cells, size, [heading, sentence], look, inset=1)


def _curve(search: SearchTrace) -> str:
    """The conflicts in turn. A plateau is written once, with its length, and | is a restart."""
    runs: list[list[int]] = []
    words = []
    for visit, kind in zip(search.visits, arrivals(search), strict=True):
        if kind in (Arrival.SIDEWAYS, Arrival.STAY):
            runs[-1][1] += 1
        else:
            runs.append([visit.conflicts, 1, kind is Arrival.RESTART])
    for conflicts, length, restarts in runs:
        words.append("| " * restarts + str(conflicts) + f"(x{length})" * (length > 1))
    return "conflicts: " + " ".join(
        words if len(words) <= 200 else [*words[:100], "...", *words[-100:]]
    )


def _beside(
    board: Board,
    cells: list[list[str]],
    size: int,
    sentences: list[str],
    look: Look,
    failed: Sequence[BoardLine] = (),
    inset: int = 0,
) -> Iterator[str]:
    """Each of the `cells` is `size` wide, and ends `inset` after its mark."""
    n, margin = board.n, len(str(board.n))
    width, marked = margin + size * board.width + 2, {line[:2] for line in failed}
    if look.colour and (regions := board.rules.regions):
        tints = region_tints(board)
        cells = [
            [f"\x1b[{tints[name]};38;5;16m{cell}\x1b[0m" for name, cell in zip(*row, strict=True)]
            for row in zip(regions, cells, strict=True)
        ]
    drawing = [
        f"{n - row:>{margin}}" + "".join(cells[row]) + (" <" if ("row", row) in marked else "  ")
        for row in range(n)
    ]
    columns = range(board.width)
    files = "".join(file_name(c).rjust(size - inset).ljust(size) for c in columns)
    drawing.append(" " * margin + files + "  ")
    if any(kind == "column" for kind, _ in marked):
        carets = "".join(("^" * (("column", c) in marked)).rjust(size) for c in columns)
        drawing.append(" " * margin + carets + "  ")
    beside = look.width - width - 2 >= _NARROWEST
    room = look.width - width - 2 if beside else max(look.width, _NARROWEST)
    words = [
        line for each in sentences for line in textwrap.wrap(each, room, subsequent_indent="  ")
    ]
    if beside:
        for left, right in zip_longest(drawing, words):
            yield f"{left or ' ' * width}  {right or ''}".rstrip() + "\n"
    else:
        yield from (line.rstrip() + "\n" for line in [words[0], *drawing, *words[1:]])
    yield "\n"


def _painted(mark: str, colour: str, look: Look) -> str:
    return f"\x1b[{colour}m{mark}\x1b[0m" if look.colour else mark
