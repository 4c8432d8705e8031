"""A PDF of puzzles to hand out, and after them their answers on pages of their own."""

from collections.abc import Sequence
from math import ceil
from typing import Any, BinaryIO

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from nqsolve.board import Board, Placement
from nqsolve.notation import chess_name, file_name
from nqsolve.wording import plural
from nqsolve.writing.pictures.png_pdf import A4
from nqsolve.writing.pictures.shapes import CELL, layers_of

_GREY = "#555555"
# In inches.
_SIDE, _TOP, _BOTTOM, _TITLE, _FOOT = 0.75, 1.6, 0.75, 0.3, 0.3
_LINE = 0.16
_ANSWER_CELLS_PER_INCH = 3.5


def write_worksheet(
    stream: BinaryIO, puzzles: Sequence[Board], solutions: Sequence[Placement], footer: str
) -> None:
    """The puzzles are all of one size."""
    n = puzzles[0].n
    columns, rows = (1, 1) if len(puzzles) == 1 or n > 20 else (1, 2) if n > 12 else (2, 3)
    per_page = columns * rows
    rules = (
        f"Add queens until the board has {n}, with no two in the same row, column or diagonal.\n"
        "The queens that are shown stay where they are. Each puzzle has exactly one solution."
    )
    with PdfPages(stream, metadata={"CreationDate": None, "Title": f"{n}-Queens puzzles"}) as pages:
        for is_key in False, True:
            for start in range(0, len(puzzles), per_page):
                page = Figure(figsize=A4)
                title = f"{n}-Queens puzzles" + (": answer key" if is_key else "")
                _write(page, _SIDE, 0.7, title, 18)
                _write(page, _SIDE, 1.08, "The given queens are on blue." if is_key else rules, 10)
                _write(page, _SIDE, A4[1] - _BOTTOM, footer, 8, _GREY)
                if not is_key:
                    _write(page, 5.1, 0.78, "Name: " + "_" * 27, 10)
                for index in range(start, min(start + per_page, len(puzzles))):
                    answer = solutions[index] if is_key else ()
                    _entry(page, columns, rows, index, puzzles[index], answer)
                pages.savefig(page, facecolor="white")


def _entry(
    page: Figure, columns: int, rows: int, index: int, board: Board, answer: Placement
) -> None:
    """A numbered board in its place on the page, with its answer's cells below it."""
    width, height = (A4[0] - 2 * _SIDE) / columns, (A4[1] - _TOP - _BOTTOM) / rows
    row, column = divmod(index % (columns * rows), columns)
    per_line = max(10, int(min(width - 0.4, height - 1) * _ANSWER_CELLS_PER_INCH))
    side = min(width - 0.4, height - _TITLE - _FOOT - _LINE * ceil(board.n / per_line))
    left, top = _SIDE + column * width + (width - side) / 2, _TOP + row * height + _TITLE
    to_add = plural(board.n - len(board.queens), "queen")
    _write(page, left, top - 0.21, f"{index + 1}.  Add {to_add}", 10)
    place = left / A4[0], 1 - (top + side) / A4[1], side / A4[0], side / A4[1]
    _chessboard(page.add_axes(place), board, answer, min(9, 45 * side / board.n))
    names = [chess_name(cell, board.n) for cell in sorted(enumerate(answer), key=lambda c: c[1])]
    lines = (" ".join(names[at : at + per_line]) for at in range(0, len(names), per_line))
    _write(page, left, top + side + 0.25, "\n".join(lines), 9)


def _chessboard(axes: Axes, board: Board, answer: Placement, points: float) -> None:
    n = board.n
    for layer in layers_of(board, answer):
        outlines = np.array(layer.offsets)[:, None] + layer.outline
        axes.add_collection(PolyCollection(list(outlines), facecolors=layer.colour, linewidths=0))
    axes.set(xlim=(0, n * CELL), ylim=(n * CELL, 0), xticks=[], yticks=[])
    for line in range(n):
        middle = (line + 0.5) * CELL
        style: dict[str, Any] = {"size": points, "color": _GREY, "textcoords": "offset points"}
        axes.annotate(file_name(line), (middle, n * CELL), (0, -3 - points), ha="center", **style)
        axes.annotate(str(n - line), (0, middle), (-4, 0), ha="right", va="center", **style)


def _write(
    page: Figure, left: float, top: float, text: str, points: float, colour: str = "black"
) -> None:
    page.text(left / A4[0], 1 - top / A4[1], text, size=points, color=colour, va="top")
