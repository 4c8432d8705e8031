"""Searches as one picture: trees with small boards as deep as they fit, or curves of conflicts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, groupby, takewhile

from nqsolve.board import Board, Cell
from nqsolve.notation import chess_name
from nqsolve.solvers.tracing.layout import (
    Arrival,
    CellState,
    Position,
    arrivals,
    edges,
    lay_out,
    position,
    regions_of,
)
from nqsolve.solvers.tracing.recording import Node, SearchStep, SearchTrace, StepKind, TraceStatus
from nqsolve.solvers.tracing.text import counts, summary, title, verdict
from nqsolve.wording import printable
from nqsolve.writing.pictures import shapes
from nqsolve.writing.pictures.canvas import Canvas, Lettering, Pen
from nqsolve.writing.pictures.shapes import CELL, QUEEN, STAR

RED, GREEN = "#c2331a", "#0b7a53"
_GREY = Pen(2, "#c9ced6")
_FILLS: dict[CellState, Pen | None] = {
    CellState.GONE: _GREY,
    CellState.QUEEN: _GREY,
    CellState.CROSSED: Pen(2, "#ffd9b8"),
    CellState.BLOCKED: Pen(2, "#4a4f57"),
    CellState.GIVEN: Pen(2, "#1f5fa8"),
}
_QUEENS = {CellState.QUEEN: Pen(4, "#14181d"), CellState.GIVEN: Pen(4, "#ffffff")}
_GRID, FRAME, FAILED = Pen(3, "#aab1bb", 0.5), Pen(5, "#59626e", 1), Pen(6, RED, 2)
_VEILED, _WALL, _BORDER = Pen(2, "#6b7280b0"), Pen(2, "#7a3e2b"), Pen(5, "#14181d", 1.3)
_PLATEAU, _RESTART = Pen(3, "#e69f00", 5), Pen(1, "#59626e", 1, dashed=True)
_STAR_PIECE = tuple((20 + 19 * x, 22 + 19 * y) for x, y in STAR)
_MARGIN, _HEADING, _BETWEEN = 20, 68, 40
_PAGE, _WIDEST = 2_400, 4_800  # a tree grows past the first only to keep its leaves apart
_ROW_OF_TREES = 1_500
_LARGEST_DRAWN = 16
_INK = "#14181d"
_BLUE, _ORANGE = "#1f5fa8", "#b45f06"
_SOLVED, _UNSEARCHED = Pen(6, GREEN, 2.5), Pen(1, _INK, 1.2, dashed=True)


def picture_of(board: Board, searches: Sequence[SearchTrace]) -> Canvas:
    canvas = Canvas(printable(f"{title(board)}. " + " ".join(map(summary, searches))))
    x, y = float(_MARGIN), float(_MARGIN)
    for tree in ((_Curve if search.visits else _Tree)(board, search) for search in searches):
        if x > _MARGIN and x + tree.width > _ROW_OF_TREES:
            x, y = _MARGIN, canvas.height + _BETWEEN / 2
        tree.draw(canvas, x, y)
        canvas.width = max(canvas.width, x + tree.width)
        canvas.height = max(canvas.height, y + tree.height)
        x += tree.width + _BETWEEN
    _draw_key(canvas, board, searches)
    canvas.width, canvas.height = canvas.width + _MARGIN, canvas.height + _MARGIN
    return canvas


class _Tree:
    def __init__(self, board: Board, search: SearchTrace) -> None:
        self.board, self.search, self.layout = board, search, lay_out(search)
        n, leaves, gaps = max(board.n, board.width, 1), self.layout.leaves, self.layout.gaps
        roomy = min(16, max((108 if board.rules.regions else 72) // n, 6))
        snug = min(roomy, (_PAGE // leaves - 8) // n)
        if n <= _LARGEST_DRAWN and snug >= 6:  # a board at every node
            self.cell, self.pitch = snug, float(snug * n + max(8, snug))
        else:
            self.cell, self.pitch = roomy, min(max(_PAGE / leaves, 4), 28, _WIDEST / leaves)
        self.side = self.cell * board.width if n <= _LARGEST_DRAWN else 0
        fitting = takewhile(lambda gap: 0 < self.side <= gap * self.pitch - 6, gaps)
        self.boarded = len(list(fitting))  # how many levels have boards
        self.inset = max(0.0, self.side - self.pitch) / 2
        span = leaves * self.pitch + 2 * self.inset
        self.zoom = max(1.0, span / _ROW_OF_TREES)  # a heading stays legible when scaled to fit
        drop, heading = min(max(span / 40, 24), 80), _HEADING * self.zoom
        self.sizes = [
            self.cell * board.n if depth < self.boarded else 0 for depth in range(len(gaps))
        ]
        self.tops = list(accumulate((size + drop for size in self.sizes), initial=heading))
        sets = (self.tops[x.depth + 1] + 10 * len(x.jump[1]) for x in search.nodes if x.jump)
        self.height = max([self.tops[-1], *sets]) - drop + 26
        self.width = max(span, *(label.width for label in _heading(board, search, 0, 0, self.zoom)))
        self.inset += (self.width - span) / 2

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        canvas.labels += _heading(self.board, self.search, left, top, self.zoom)
        steps: dict[int, list[SearchStep]] = defaultdict(list)
        for step in self.search.steps:
            steps[step.node].append(step)
        xs = [left + self.inset + across * self.pitch for across in self.layout.across]
        solved = [k for k, node in enumerate(self.search.nodes) if node.ending is StepKind.SOLUTION]
        fruitful = {id(node) for number in solved for node in self.search.path(number)}
        thin = min(max(self.pitch / 10, 0.5), 1.2)
        for number, node in enumerate(self.layout.nodes):
            x, y, size = xs[number], top + self.tops[node.depth], self.sizes[node.depth]
            pen = Pen(1, GREEN, 2 * thin) if id(node) in fruitful else Pen(0, "#8b949e", thin)
            if number >= len(self.search.nodes):
                pen = _UNSEARCHED
                canvas.labels.append(Lettering(x, y + 15, "?", 16, bold=True, centred=True))
            if node.parent is not None:
                above = top + self.tops[node.depth - 1] + self.sizes[node.depth - 1]
                canvas.line(pen, (xs[node.parent], above), (x, y))
            if pen is _UNSEARCHED:
                continue
            if size:
                shown = position(self.board, self.search, number, steps[number])
                frame = _SOLVED if node.ending is StepKind.SOLUTION else FRAME
                _draw_board(canvas, self.board, shown, x - self.side / 2, y, self.cell, frame)
            elif node.cell and self.layout.gaps[node.depth] * self.pitch >= 27:
                name = Lettering(x, y - 2, chess_name(node.cell, self.board.n), 10, centred=True)
                canvas.box(Pen(2, "#ffffff"), x - name.width / 2 - 1, y - 11, name.width + 2, 11)
                canvas.labels.append(name)
            radius = min(max(self.pitch / 2.4, 1.5), 4.5)
            _draw_ending(canvas, node.ending, x, y + size + (13 if size else radius), radius)
            if node.jump:
                self._draw_jump(canvas, node, xs, number, top)

    def _draw_jump(
        self, canvas: Canvas, node: Node, xs: list[float], number: int, top: float
    ) -> None:
        """An arrow round the right of the branch, with the conflict set where there is room."""
        assert node.jump
        target, conflict_set = node.jump
        (x, y), (to_x, to_y) = (
            (
                xs[k] + (self.side / 2 if self.sizes[d] else 2),
                top + self.tops[d] + self.sizes[d] / 2,
            )
            for k, d in ((number, node.depth), (target, self.search.nodes[target].depth))
        )
        bend, pen = (
            max(x, to_x) + min(self.pitch / 3, 12 - 6 * bool(self.sizes[node.depth])),
            Pen(8, _ORANGE, min(self.pitch / 6, 1.6)),
        )
        canvas.line(pen, (x, y), (bend, y - 8), (bend, to_y + 8), (to_x, to_y))
        canvas.stamp(
            Pen(8, _ORANGE), ((0, 0), (7, -2), (4, 6)), to_x, to_y, min(self.pitch / 10, 1)
        )
        if self.pitch >= 20:
            names = [chess_name(cell, self.board.n) for cell in conflict_set]
            under = top + self.tops[node.depth] + self.sizes[node.depth] + 30
            # A leaf has room below it. Elsewhere the set goes beside the arrow.
            at, low = (xs[number], under) if node.ending else (bend + 9, y - 10 * len(names))
            for k, name in enumerate(names):
                canvas.labels.append(Lettering(at, low + 10 * k, name, 10, _ORANGE, centred=True))


def _draw_ending(canvas: Canvas, kind: StepKind | None, x: float, y: float, radius: float) -> None:
    if kind is StepKind.SOLUTION:
        canvas.stamp(Pen(7, GREEN), STAR, x, y, max(2 * radius, 5.5))
    elif kind is StepKind.FAILURE:
        canvas.cross(Pen(6, RED, radius / 2), x, y, radius)


class _Curve:
    """A local search's conflicts at each step, beside its first state and its last."""

    width, height = 860, _HEADING + 200

    def __init__(self, board: Board, search: SearchTrace) -> None:
        self.board, self.search = board, search

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        canvas.labels += _heading(self.board, self.search, left, top)
        visits, floor, origin = self.search.visits, top + _HEADING + 160, left + 30
        most = max(max(visit.conflicts for visit in visits), 1)
        pitch = 460 / max(len(visits) - 1, 1)
        spots = [
            (origin + k * pitch, floor - 140 * v.conflicts / most) for k, v in enumerate(visits)
        ]
        canvas.line(FRAME, (origin, floor - 145), (origin, floor), (origin + 460, floor))
        for k, kind in enumerate(arrivals(self.search)):
            if kind is Arrival.RESTART:
                middle = spots[k][0] - pitch / 2
                canvas.line(_RESTART, (middle, floor - 145), (middle, floor))
            elif k:
                canvas.line(Pen(4, _BLUE, 1.5), *spots[k - 1 : k + 1])
            if kind in (Arrival.SIDEWAYS, Arrival.STAY):
                canvas.line(_PLATEAU, *spots[k - 1 : k + 1])
        _draw_ending(canvas, StepKind.SOLUTION if self.search.solutions else None, *spots[-1], 4.5)
        canvas.labels += [
            Lettering(left, floor - 152, "conflicts", 11),
            *(
                Lettering(left + 14, floor + 4 - 140 * k / most, str(k), 11, centred=True)
                for k in (0, most)
            ),
            Lettering(origin + 230, floor + 18, "the states in turn", 11, centred=True),
        ]
        for x, name, visit in (left + 520, "first", visits[0]), (left + 695, "last", visits[-1]):
            queens, scale = enumerate(visit.columns), 160 / CELL / max(self.board.n, 1)
            shapes.draw_board(canvas, self.board, queens, (), x, floor - 160, scale)
            canvas.labels.append(Lettering(x + 80, floor + 18, f"{name} state", 11, centred=True))


def _heading(
    board: Board, search: SearchTrace, x: float, y: float, zoom: float = 1
) -> list[Lettering]:
    size, stopped = round(13 * zoom), search.status is TraceStatus.STOPPED
    ending = Lettering(x, y + 52 * zoom, f"{title(board)}. {verdict(search)}", size)
    return [
        Lettering(x, y + 14 * zoom, printable(search.name), round(17 * zoom), _INK, True),
        Lettering(x, y + 34 * zoom, counts(search), size),
        replace(ending, colour=RED, bold=True) if stopped else ending,
    ]


def _draw_board(
    canvas: Canvas, board: Board, shown: Position, x: float, y: float, cell: int, frame: Pen
) -> None:
    """Its top left corner is at x, y."""

    def outline(pen: Pen, cells: Sequence[Cell]) -> None:
        for left, top, right, bottom in edges(cells):
            canvas.line(
                pen, (x + left * cell, y + top * cell), (x + right * cell, y + bottom * cell)
            )

    width, height, fills = cell * len(shown.rows[0]), cell * len(shown.rows), dict(_FILLS)
    fills |= {CellState.BLOCKED: _WALL} if board.rules.walls else {}
    piece = QUEEN if board.rules.stars == 1 else _STAR_PIECE
    for _, colour, cells in regions_of(board) if shown.rows[1:] else ():
        fills |= {CellState.GONE: _VEILED, CellState.CROSSED: None, CellState.QUEEN: None}
        outline(_BORDER, cells)
        for row, column in cells:
            canvas.box(Pen(1, colour), x + column * cell, y + row * cell, cell, cell)
    for row, states in enumerate(shown.rows):
        left, top = x, y + row * cell
        for fill, run in groupby(map(fills.get, states)):
            length = cell * len(list(run))
            if fill:
                canvas.box(fill, left, top, length, cell)
            left += length
        for column, state in enumerate(states):
            left = x + column * cell
            if state in _QUEENS:
                canvas.stamp(_QUEENS[state], piece, left, top, cell / CELL)
            elif state is CellState.CROSSED:
                pen = Pen(4, RED, max(cell / 10, 0.8))
                canvas.cross(pen, left + cell / 2, top + cell / 2, cell / 4)
    for down in range(cell, height, cell):
        canvas.line(_GRID, (x, y + down), (x + width, y + down))
    for across in range(cell, width, cell):
        canvas.line(_GRID, (x + across, y), (x + across, y + height))
    canvas.box(frame, x, y, width, height)
    for line in shown.failed:
        outline(FAILED, line.cells)


def _draw_key(canvas: Canvas, board: Board, searches: Sequence[SearchTrace]) -> None:
    nodes = [node for search in searches for node in search.nodes]
    key: dict[str, StepKind | CellState | Pen | None] = {"solution": StepKind.SOLUTION}
    key |= {"failure": StepKind.FAILURE} if nodes else {"plateau": _PLATEAU, "restart": _RESTART}
    if nodes and max(board.n, board.width) <= _LARGEST_DRAWN:
        key |= {} if board.rules.regions else {"live": CellState.LIVE}
        key |= {"ruled out here": CellState.CROSSED, "ruled out earlier": CellState.GONE}
        key |= {"given": CellState.GIVEN} if board.queens else {}
        key |= (
            {"wall" if board.rules.walls else "blocked": CellState.BLOCKED} if board.blocked else {}
        )
    if any(node.jump for node in nodes):
        key["jump, and its conflict set"] = Pen(8, _ORANGE, 1.6)
    if any(node.unfinished for node in nodes):
        key["?  not searched"] = None
    x, y = float(_MARGIN), canvas.height + 16
    for name, sign in key.items():
        if isinstance(sign, CellState):
            _draw_board(canvas, board, Position([[sign]], ()), x, y - 7, 14, FRAME)
        elif isinstance(sign, Pen):
            canvas.line(sign, (x, y), (x + 14, y))
        else:
            _draw_ending(canvas, sign, x + 7, y, 4.5)
        x += 21 if sign else 0
        canvas.labels.append(Lettering(x, y + 4.5, name))
        x += canvas.labels[-1].width + 16
    canvas.width, canvas.height = max(canvas.width, x - 16), y + 7
