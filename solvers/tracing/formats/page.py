"""A trace as one HTML page that needs nothing else. Its script only replays what is here."""

from collections.abc import Iterable, Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from nqsolve.board import Board, Cell
from nqsolve.notation import file_name
from nqsolve.solvers.tracing.layout import lay_out
from nqsolve.solvers.tracing.sentences import narration, title, verdict
from nqsolve.solvers.tracing.steps import SearchTrace
from nqsolve.writing.pictures.shapes import QUEEN, STAR


def as_page(board: Board, searches: Sequence[SearchTrace]) -> str:
    environment = Environment(
        loader=PackageLoader("nqsolve.solvers.tracing"), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    data = {
        "n": board.n,
        "files": [file_name(column) for column in range(board.n)],
        "givens": _numbers(board.queens, board.n),
        "blocked": _numbers(board.blocked, board.n),
        "queen": QUEEN,
        "star": [(round(x, 2), round(y, 2)) for x, y in STAR],
        "searches": [_search(board, search) for search in searches],
    }
    return environment.get_template("page.html").render(
        title=title(board), board=board, searches=searches, verdict=verdict, data=data
    )


def _search(board: Board, search: SearchTrace) -> dict[str, object]:
    """Most steps recur all over the tree, so each distinct one is stored once, as a `move`."""
    n, layout = board.n, lay_out(search)
    moves: dict[object, int] = {}
    steps = []
    for step, sentence in zip(search.steps, narration(board, search), strict=True):
        lines, causes = (step.why.lines, step.why.cells) if step.why else ((), ())
        move = step.kind, sentence, _numbers(step.cells, n), lines, _numbers(causes, n)
        steps.append((moves.setdefault(move, len(moves)), step.node, step.checks))
    return {
        "moves": list(moves),
        "steps": steps,
        "nodes": [
            (node.parent, node.cell and _numbers([node.cell], n)[0], node.depth, round(across, 2))
            for node, across in zip(layout.nodes, layout.across, strict=True)
        ],
        "visited": len(search.nodes),
        "leaves": layout.leaves,
        "gaps": layout.gaps,
        "verdict": verdict(search),
        "checks": search.statistics.get("checks", 0),
    }


def _numbers(cells: Iterable[Cell], n: int) -> tuple[int, ...]:
    return tuple(sorted(row * n + column for row, column in cells))
