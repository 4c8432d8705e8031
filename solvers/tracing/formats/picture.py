"""Search trees as one picture, with small boards at the nodes as deep as they fit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile

from nqsolve.board import Board
from nqsolve.notation import chess_name
from nqsolve.solvers.tracing.formats.small_board import FRAME, GREEN, RED, draw_board
from nqsolve.solvers.tracing.layout import lay_out
from nqsolve.solvers.tracing.positions import CellState, Position, position
from nqsolve.solvers.tracing.sentences import counts, summary, title, verdict
from nqsolve.solvers.tracing.steps import SearchStep, SearchTrace, StepKind, TraceStatus
from nqsolve.wording import printable
from nqsolve.writing.pictures.canvas import Canvas, Lettering, Pen
from nqsolve.writing.pictures.shapes import STAR

_MARGIN, _HEADING, _BETWEEN = 20, 68, 40
_PAGE, _WIDEST = 2_400, 4_800  # a tree grows past the first only to keep its leaves apart
_ROW_OF_TREES = 1_500
_LARGEST_DRAWN = 16
_INK = "#14181d"
_SOLVED, _UNSEARCHED = Pen(6, GREEN, 2.5), Pen(1, _INK, 1.2, dashed=True)


def picture_of(board: Board, searches: Sequence[SearchTrace]) -> Canvas:
    canvas = Canvas(printable(f"{title(board)}. " + " ".join(map(summary, searches))))
    x, y = float(_MARGIN), float(_MARGIN)
    for tree in (_Tree(board, search) for search in searches):
        if x > _MARGIN and x + tree.width > _ROW_OF_TREES:
            x, y = _MARGIN, canvas.height + _BETWEEN / 2
        tree.draw(canvas, x, y)
        canvas.width = max(canvas.width, x + tree.width)
        canvas.height = max(canvas.height, y + tree.height)
        x += tree.width + _BETWEEN
    _draw_key(canvas, board, any(node.unfinished for each in searches for node in each.nodes))
    canvas.width, canvas.height = canvas.width + _MARGIN, canvas.height + _MARGIN
    return canvas


class _Tree:
    def __init__(self, board: Board, search: SearchTrace) -> None:
        self.board, self.search, self.layout = board, search, lay_out(search)
        n, leaves, gaps = max(board.n, 1), self.layout.leaves, self.layout.gaps
        roomy = min(16, max(72 // n, 6))
        snug = min(roomy, (_PAGE // leaves - 8) // n)
        if n <= _LARGEST_DRAWN and snug >= 6:  # a board at every node
            self.cell, self.pitch = snug, float(snug * n + max(8, snug))
        else:
            self.cell, self.pitch = roomy, min(max(_PAGE / leaves, 4), 28, _WIDEST / leaves)
        self.side = self.cell * n if n <= _LARGEST_DRAWN else 0
        fitting = takewhile(lambda gap: 0 < self.side <= gap * self.pitch - 6, gaps)
        self.boarded = len(list(fitting))  # how many levels have boards
        self.inset = max(0.0, self.side - self.pitch) / 2
        span = leaves * self.pitch + 2 * self.inset
        self.zoom = max(1.0, span / _ROW_OF_TREES)  # a heading stays legible when scaled to fit
        drop, heading = min(max(span / 40, 24), 80), _HEADING * self.zoom
        self.sizes = [self.side if depth < self.boarded else 0 for depth in range(len(gaps))]
        self.tops = list(accumulate((size + drop for size in self.sizes), initial=heading))
        self.height = self.tops[-1] - drop + 26
        self.width = max(span, *(label.width for label in self._heading(0, 0)))
        self.inset += (self.width - span) / 2

    def _heading(self, x: float, y: float) -> list[Lettering]:
        search, zoom = self.search, self.zoom
        size, stopped = round(13 * zoom), search.status is TraceStatus.STOPPED
        ending = Lettering(x, y + 52 * zoom, f"{title(self.board)}. {verdict(search)}", size)
        return [
            Lettering(x, y + 14 * zoom, printable(search.name), round(17 * zoom), _INK, True),
            Lettering(x, y + 34 * zoom, counts(search), size),
            replace(ending, colour=RED, bold=True) if stopped else ending,
        ]

    def draw(self, canvas: Canvas, left: float, top: float) -> None:
        canvas.labels += self._heading(left, top)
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
                draw_board(canvas, shown, x - size / 2, y, self.cell, frame)
            elif node.cell and self.layout.gaps[node.depth] * self.pitch >= 27:
                name = Lettering(x, y - 2, chess_name(node.cell, self.board.n), 10, centred=True)
                canvas.box(Pen(2, "#ffffff"), x - name.width / 2 - 1, y - 11, name.width + 2, 11)
                canvas.labels.append(name)
            radius = min(max(self.pitch / 2.4, 1.5), 4.5)
            _draw_ending(canvas, node.ending, x, y + size + (13 if size else radius), radius)


def _draw_ending(canvas: Canvas, kind: StepKind | None, x: float, y: float, radius: float) -> None:
    if kind is StepKind.SOLUTION:
        canvas.stamp(Pen(7, GREEN), STAR, x, y, max(2 * radius, 5.5))
    elif kind is StepKind.FAILURE:
        canvas.cross(Pen(6, RED, radius / 2), x, y, radius)


def _draw_key(canvas: Canvas, board: Board, unfinished: bool) -> None:
    states = {"live": CellState.LIVE, "ruled out here": CellState.CROSSED}
    states |= {"ruled out earlier": CellState.GONE}
    states |= {"given": CellState.GIVEN} if board.queens else {}
    states |= {"blocked": CellState.BLOCKED} if board.blocked else {}
    x, y = float(_MARGIN), canvas.height + 16
    for name in ["solution", "failure", *(states if board.n <= _LARGEST_DRAWN else ())]:
        if name in states:
            draw_board(canvas, Position([[states[name]]], ()), x, y - 7, 14, FRAME)
        else:
            _draw_ending(canvas, StepKind(name), x + 7, y, 4.5)
        canvas.labels.append(Lettering(x + 21, y + 4.5, name))
        x += 21 + canvas.labels[-1].width + 16
    if unfinished:
        canvas.labels.append(Lettering(x, y + 4.5, "?  not searched"))
        x += canvas.labels[-1].width + 16
    canvas.width, canvas.height = max(canvas.width, x - 16), y + 7
