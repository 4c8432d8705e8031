"""A trace in words, and beside its boards for a terminal. Cells are named as in chess."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, zip_longest

from nqsolve.board import Board, Cell
from nqsolve.notation import chess_name, file_name
from nqsolve.outcome import StopReason
from nqsolve.solvers.tracing.interface import BoardLine, Deduction, Why
from nqsolve.solvers.tracing.layout import (
    Arrival,
    CellState,
    arrivals,
    conflicts_left,
    move_from,
    position,
)
from nqsolve.solvers.tracing.recording import SearchStep, SearchTrace, StepKind, TraceStatus
from nqsolve.wording import listed, plural, printable
from nqsolve.writing.terminal import Look, region_tints

_MOST_NAMED = 7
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


def title(board: Board) -> str:
    rules, blocked = board.rules, "wall" if board.rules.walls else "blocked cell"
    parts = [(len(board.queens), "given queen"), (len(board.blocked), blocked)]
    extras = [plural(*part) for part in parts if part[0]]
    if board.is_classic:
        return f"{board.n}-Queens" + (f" with {listed(extras)}" if extras else "")
    extras[:0] = ["regions"] if rules.regions else []
    extras += [f"the {rules.attack} attack"] if rules.attack in ("torus", "knight") else []
    name = f"{plural(board.total or 0, piece(board))} on {board.n}x{board.width}"
    return name + (f" with {listed(extras)}" if extras else "")


def piece(board: Board) -> str:
    return "star" if board.rules.stars > 1 else "queen"


def verdict(search: SearchTrace) -> str:
    """How the search ended. Only a complete one says how many solutions there are."""
    found = plural(len(search.solutions), "solution")
    if search.visits:
        steps = plural(int(search.statistics["steps"]), "step")
        if restarts := int(search.statistics["restarts"]):
            steps += f" and {plural(restarts, 'restart')}"
        if search.solutions:
            return f"Solved in {steps}."
        if search.reason is StopReason.GAVE_UP:
            return f"Gave up after {steps}. A solution may still exist."
        return f"Incomplete: stopped at a limit after {steps}."
    if search.status is TraceStatus.COMPLETE:
        return f"Complete: {found if search.solutions else 'no solution'}."
    if search.status is TraceStatus.FOUND:
        return "Stopped at the first solution, as asked."
    limit = "time limit" if search.reason is StopReason.TIME else "limit"
    nodes = plural(len(search.nodes), "node")
    where = f"after {nodes}" if search.reason is StopReason.TIME else f"of {nodes}"
    return f"Incomplete: stopped at the {limit} {where}, with {found} so far."


def counts(search: SearchTrace) -> str:
    return ", ".join(f"{key}: {value:,}" for key, value in search.statistics.items())


def summary(search: SearchTrace) -> str:
    return f"{search.name} ({counts(search)}). {verdict(search)}"


def narration(board: Board, search: SearchTrace) -> Iterator[str]:
    """A sentence or two for each step."""
    at, solutions = 0, 0
    for step in search.steps:
        cells, node = _cells(step.cells, board), search.nodes[step.node]
        start = node.parent if step.kind is StepKind.PLACE else step.node
        back, at = ("Back up. " if start != at else ""), step.node
        match step.kind, step.why:
            case StepKind.ROOT, _:
                yield f"Start with {cells} given." if cells else f"Start with no {piece(board)}s."
            case StepKind.PLACE, Why() as why:
                lines = _lines(why.lines, board)
                left = "just the cells that it needs" if why.cells[1:] else "one cell"
                because = f"{lines[0].upper()}{lines[1:]} has {left} left"
                yield f"{back}{because}: place a {piece(board)} on {cells}."
            case StepKind.PLACE, _:
                yield f"{back}Place a {piece(board)} on {cells}."
            case StepKind.REJECT, Why() as why:
                yield f"{back}Try {cells}: {_cause(why, 'it', board)}."
            case StepKind.PRUNE, Why() as why:
                yield f"Prune {cells}: {_cause(why, 'them' if step.cells[1:] else 'it', board)}."
            case StepKind.FAILURE, Why() as why:
                yield f"Failure: {_failure(why, board)}."
            case StepKind.JUMP, _:
                target = search.nodes[node.jump[0]].cell if node.jump else None
                cells = listed(chess_name(cell, board.n) for cell in step.cells) or "empty"
                if target:
                    latest = chess_name(target, board.n)
                    yield f"{back}The conflict set is {cells}. Jump back to the latest, {latest}."
                else:
                    yield f"{back}The conflict set is {cells}. No move can help: the search ends."
            case _:
                solutions += 1
                yield f"Solution {solutions:,}."


def walk_narration(board: Board, search: SearchTrace) -> Iterator[str]:
    """For each state of a local search: its conflicts, and what the search does next."""
    kinds = list(arrivals(search))
    for index, (visit, following) in enumerate(zip_longest(search.visits, kinds[1:])):
        now = plural(visit.conflicts, "conflict")
        if search.has_population and not visit.is_start:
            now = f"The best state has {now}"
        if not visit.conflicts:
            then = "This is a solution."
        elif following is None and search.reason is not StopReason.GAVE_UP:
            then = "The trace stops here."
        elif following in (None, Arrival.RESTART):
            fewest = min(conflicts_left(board, visit).values(), default=visit.conflicts + 1)
            then = "It has no steps left"
            if fewest >= visit.conflicts and not search.has_population:
                then = "No move is better: this is a "
                then += "plateau" if fewest == visit.conflicts else "local minimum"
            then += ". Restart." if following else ". Give up."
        elif cell := move_from(search, index):
            origin, left = (cell[0], visit.columns[cell[0]]), search.visits[index + 1].conflicts
            how = {Arrival.SIDEWAYS: " sideways", Arrival.WORSE: " for the worse"}.get(
                following, ""
            )
            path = " to ".join(chess_name(each, board.n) for each in (origin, cell))
            then = f"Move{how} from {path}, which leaves {left:,}."
        else:
            then = "Make the next generation." if search.has_population else "No queen moves."
        yield f"{now}. {then}"


def _cause(why: Why, them: str, board: Board) -> str:
    lines, cells, one = _lines(why.lines, board), _cells(why.cells, board), piece(board)
    if why.shared:
        need = "and need every one" if why.shared[1:] else "which leaves no room for others"
        return f"{_confined(why, board)}, {need}"
    match why.rule:
        case Deduction.ATTACK:
            verb = "touches" if board.rules.attack == "touch" else "attacks"
            return f"the {one} on {cells} {verb} {them}"
        case Deduction.FULL:
            return f"{lines} has its {one}{'s' * (len(why.cells) > 1)}, on {cells}"
        case Deduction.TRIED:
            return f"an earlier branch has tried {them}"
        case Deduction.TOO_FEW:
            return f"a {one} there would leave {lines} too few cells"
        case Deduction.LAST_CELL:
            return f"{lines} has only {cells} left, so a queen must stand there"
    verb = f"attacks {them}" if board.is_classic else f"rules {them} out"
    if why.cells[1:]:
        return f"{lines} has only {cells} left, and each {verb}"
    return f"{lines} has one cell left, {cells}, which {verb}"


def _failure(why: Why, board: Board) -> str:
    lines, cells = _lines(why.lines, board), _cells(why.cells, board)
    if why.shared:
        return f"{_confined(why, board)}, which is not enough"
    match why.rule:
        case Deduction.DEAD_END:
            return f"no cell of {lines} is safe"
        case Deduction.TOO_FEW:
            return f"{lines} has too few cells left for its {piece(board)}s"
        case Deduction.NO_ROOM:
            return f"the board has no room for {plural(board.total or 0, piece(board))}"
        case Deduction.CLASH if why.lines:
            return f"{lines} has too many givens: {cells}"
        case Deduction.CLASH if why.cells[1:]:
            return f"the givens on {cells} attack each other"
        case Deduction.CLASH:
            return f"the given on {cells} is on a blocked cell"
    return f"{lines} has no live cell left"


def _confined(why: Why, board: Board) -> str:
    lines, shared = _lines(why.lines, board), _lines(why.shared, board)
    return (
        f"{lines} have only {shared} between them" if why.lines[1:] else f"{lines} lies in {shared}"
    )


def _cells(cells: Iterable[Cell], board: Board) -> str:
    return listed((chess_name(cell, board.n) for cell in cells), _MOST_NAMED)


def _lines(lines: Sequence[BoardLine], board: Board) -> str:
    def name(line: BoardLine) -> str:
        if line.kind == "region":
            return printable(str(line.name), 20)
        if board.rules.walls or line.kind not in ("row", "column"):  # by its two ends
            ends = sorted({line.cells[0], line.cells[-1]}, key=lambda cell: cell[1])
            return "-".join(chess_name(cell, board.n) for cell in ends)
        return str(board.n - int(line.name)) if line.kind == "row" else file_name(int(line.name))

    if not lines or lines[0].kind == "total":
        return "the board"
    return f"{lines[0].kind}{'s' if lines[1:] else ''} {listed(map(name, lines), _MOST_NAMED)}"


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
