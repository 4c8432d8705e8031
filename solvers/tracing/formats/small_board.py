"""The board that stands at a node of a drawn tree."""

from itertools import groupby

from nqsolve.solvers.tracing.positions import CellState, Position
from nqsolve.writing.pictures.canvas import Canvas, Pen
from nqsolve.writing.pictures.shapes import CELL, QUEEN

RED, GREEN = "#c2331a", "#0b7a53"
_GREY = Pen(2, "#c9ced6")
_FILLS = {
    CellState.GONE: _GREY,
    CellState.QUEEN: _GREY,
    CellState.CROSSED: Pen(2, "#ffd9b8"),
    CellState.BLOCKED: Pen(2, "#4a4f57"),
    CellState.GIVEN: Pen(2, "#1f5fa8"),
}
_QUEENS = {CellState.QUEEN: Pen(4, "#14181d"), CellState.GIVEN: Pen(4, "#ffffff")}
_GRID, FRAME, FAILED = Pen(3, "#aab1bb", 0.5), Pen(5, "#59626e", 1), Pen(6, RED, 2)


def draw_board(canvas: Canvas, shown: Position, x: float, y: float, cell: int, frame: Pen) -> None:
    """Its top left corner is at x, y."""
    side = cell * len(shown.rows)
    for row, states in enumerate(shown.rows):
        left, top = x, y + row * cell
        for fill, run in groupby(map(_FILLS.get, states)):
            width = cell * len(list(run))
            if fill:
                canvas.box(fill, left, top, width, cell)
            left += width
        for column, state in enumerate(states):
            left = x + column * cell
            if state in _QUEENS:
                canvas.stamp(_QUEENS[state], QUEEN, left, top, cell / CELL)
            elif state is CellState.CROSSED:
                pen = Pen(4, RED, max(cell / 10, 0.8))
                canvas.cross(pen, left + cell / 2, top + cell / 2, cell / 4)
        if row:
            canvas.line(_GRID, (x, top), (x + side, top))
            canvas.line(_GRID, (x + row * cell, y), (x + row * cell, y + side))
    canvas.box(frame, x, y, side, side)
    for axis, number in shown.failed:
        if axis == "row":
            canvas.box(FAILED, x, y + number * cell, side, cell)
        else:
            canvas.box(FAILED, x + number * cell, y, cell, side)
