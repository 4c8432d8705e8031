"""A trace in words. Rows and cells are named as the board beside them is labelled, as in chess."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from nqsolve.board import Board, Cell
from nqsolve.notation import chess_name, file_name
from nqsolve.outcome import StopReason
from nqsolve.solvers.tracing.interface import BoardLine, Deduction, Why
from nqsolve.solvers.tracing.layout import Arrival, arrivals, conflicts_left, move_from
from nqsolve.solvers.tracing.recording import SearchTrace, StepKind, TraceStatus
from nqsolve.wording import listed, plural, printable

_MOST_NAMED = 7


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
