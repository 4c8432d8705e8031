"""A trace in words. Rows and cells are named as the board beside them is labelled, as in chess."""

from collections.abc import Iterable, Iterator, Sequence

from nqsolve.board import Board, Cell
from nqsolve.notation import chess_name, file_name
from nqsolve.outcome import StopReason
from nqsolve.solvers.tracing.interface import BoardLine, Deduction, Why
from nqsolve.solvers.tracing.steps import SearchTrace, StepKind, TraceStatus
from nqsolve.wording import listed, plural

_MOST_NAMED = 7
_SHARED = {
    Deduction.COLUMNS: "column",
    Deduction.RISING: "rising diagonal",
    Deduction.FALLING: "falling diagonal",
}


def title(board: Board) -> str:
    parts = [(len(board.queens), "given queen"), (len(board.blocked), "blocked cell")]
    extras = listed(plural(*part) for part in parts if part[0])
    return f"{board.n}-Queens" + (f" with {extras}" if extras else "")


def verdict(search: SearchTrace) -> str:
    """How the search ended. Only a complete one says how many solutions there are."""
    found = plural(len(search.solutions), "solution")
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
    n, at, solutions = board.n, 0, 0
    for index, step in enumerate(search.steps):
        cells = _cells(step.cells, n)
        start = search.nodes[step.node].parent if step.kind is StepKind.PLACE else step.node
        back, at = ("Back up. " if start != at else ""), step.node
        match step.kind, step.why:
            case StepKind.ROOT, _:
                yield f"Start with {cells} given." if cells else "Start with no queens."
            case StepKind.PLACE, _:
                yield f"{back}Place a queen on {cells}."
            case StepKind.REJECT, Why() as why:
                yield f"{back}Try {cells}: {_cause(why, 'it', n)}."
            case StepKind.PRUNE, Why() as why:
                yield f"Prune {cells}: {_cause(why, 'them' if step.cells[1:] else 'it', n)}."
            case StepKind.FAILURE, Why() as why:
                yield f"Failure: {_failure(why, board, at_once=index == 1)}."
            case _:
                solutions += 1
                yield f"Solution {solutions:,}."


def _cause(why: Why, them: str, n: int) -> str:
    lines, cells = _lines(why.lines, n), _cells(why.cells, n)
    if why.rule is Deduction.ATTACK:
        return f"the queen on {cells} attacks {them}"
    if why.rule is Deduction.LAST_CELL:
        return f"{lines} has only {cells} left, so a queen must stand there"
    if len(why.cells) == 1:
        return f"{lines} has only {cells} left, which attacks {them}"
    if why.rule is Deduction.SUPPORT:
        return f"{lines} has only {cells} left, and each attacks {them}"
    shared = plural(len(why.lines), _SHARED[why.rule])
    return f"{lines} have only {shared} between them, and need every one"


def _failure(why: Why, board: Board, at_once: bool) -> str:
    lines = _lines(why.lines, board.n)
    if why.rule is Deduction.DEAD_END:
        return f"no cell of {lines} is safe"
    if why.rule in _SHARED:
        return f"{lines} have only {plural(len(why.lines) - 1, _SHARED[why.rule])} between them"
    if at_once and any(("row", row) in why.lines for row, _ in board.queens):
        return f"the given queen of {lines} is on a blocked cell, or attacked by another"
    return f"{lines} has no live cell left"


def _cells(cells: Iterable[Cell], n: int) -> str:
    return listed((chess_name(cell, n) for cell in cells), _MOST_NAMED)


def _lines(lines: Sequence[BoardLine], n: int) -> str:
    names = (str(n - number) if axis == "row" else file_name(number) for axis, number in lines)
    return f"{lines[0].axis}{'s' if lines[1:] else ''} {listed(names, _MOST_NAMED)}"
