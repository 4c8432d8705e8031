"""A trace as one HTML page that needs nothing else. Its script only replays what is here."""

from collections.abc import Iterable, Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from nqsolve.board import Board, Cell
from nqsolve.notation import file_name
from nqsolve.solvers.tracing.interface import BoardLine, Why
from nqsolve.solvers.tracing.layout import arrivals, lay_out, move_from, regions_of
from nqsolve.solvers.tracing.recording import SearchTrace
from nqsolve.solvers.tracing.text import narration, title, verdict, walk_narration
from nqsolve.wording import printable
from nqsolve.writing.pictures.shapes import QUEEN, STAR


def as_page(board: Board, searches: Sequence[SearchTrace]) -> str:
    environment = Environment(
        loader=PackageLoader("nqsolve.solvers.tracing"), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    local = bool(searches[0].visits)
    data = {
        "n": board.n,
        "files": [file_name(column) for column in range(board.width)],
        "givens": _numbers(board.queens, board),
        "blocked": _numbers(board.blocked, board),
        "regions": [
            (printable(name, 6), colour, _numbers(cells, board))
            for name, colour, cells in regions_of(board)
        ],
        "classic": board.is_classic,
        "walls": board.rules.walls,
        "stars": board.rules.stars > 1,
        "local": local,
        "queen": QUEEN,
        "star": [(round(x, 2), round(y, 2)) for x, y in STAR],
        "searches": [(_walk if local else _tree)(board, search) for search in searches],
    }
    return environment.get_template("page.html").render(
        title=title(board), board=board, searches=searches, verdict=verdict, data=data, local=local
    )


def _tree(board: Board, search: SearchTrace) -> dict[str, object]:
    """Most steps and lines recur all over the tree, so each distinct one is stored once."""
    layout, steps = lay_out(search), []
    moves: dict[object, int] = {}
    lines: dict[BoardLine, int] = {}

    @cache
    def reason(why: Why | None) -> tuple[object, ...]:
        if why is None:
            return "", (), (), ()
        own, shared = (
            tuple(lines.setdefault(line, len(lines)) for line in each if line.kind != "total")
            for each in (why.lines, why.shared)
        )
        return why.rule, own, shared, _numbers(why.cells, board)

    for step, sentence in zip(search.steps, narration(board, search), strict=True):
        move = step.kind, sentence, _numbers(step.cells, board), *reason(step.why)
        steps.append((moves.setdefault(move, len(moves)), step.node, step.checks))
    return {
        "moves": list(moves),
        "steps": steps,
        "lines": [(line.kind, _numbers(line.cells, board)) for line in lines],
        "nodes": [
            (
                node.parent,
                node.cell and _numbers([node.cell], board)[0],
                node.depth,
                round(across, 2),
                node.jump and node.jump[0],
            )
            for node, across in zip(layout.nodes, layout.across, strict=True)
        ],
        "visited": len(search.nodes),
        "leaves": layout.leaves,
        "gaps": layout.gaps,
        "verdict": verdict(search),
        "checks": search.statistics.get("checks", 0),
    }


def _walk(board: Board, search: SearchTrace) -> dict[str, object]:
    told = zip(search.visits, arrivals(search), walk_narration(board, search), strict=True)
    return {
        "visits": [
            (kind, sentence, visit.conflicts, visit.columns, move_from(search, index))
            for index, (visit, kind, sentence) in enumerate(told)
        ]
    }


def _numbers(cells: Iterable[Cell], board: Board) -> tuple[int, ...]:
    return tuple(sorted(row * board.width + column for row, column in cells))
