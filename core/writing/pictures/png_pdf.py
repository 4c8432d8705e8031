"""Sheets of boards as PNG and PDF."""

from collections import defaultdict
from typing import BinaryIO

import numpy as np
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

from nqsolve.writing.pictures.shapes import Drawable, Placements, Sheet, layers_of

_LARGEST_PNG = 5_000  # pixels on a side
A4 = (8.27, 11.69)  # inches


def write_png(stream: BinaryIO, board: Drawable, placements: Placements) -> None:
    sheet = Sheet.for_boards(board.n, len(placements))
    inches = min(1.5, _LARGEST_PNG / sheet.width) / 100  # to a unit, at 100 dots an inch
    figure = Figure(figsize=(sheet.width * inches, sheet.height * inches))
    _draw(figure, sheet, board, placements, 1 if len(placements) > 1 else None)
    figure.savefig(stream, format="png", dpi=100, facecolor="white")


def write_pdf(stream: BinaryIO, board: Drawable, placements: Placements) -> None:
    """A4 pages, with up to twelve boards on each."""
    columns = 1 if len(placements) <= 1 or board.n > 40 else 2 if board.n > 16 else 3
    sheet = Sheet(Sheet.for_boards(board.n, 1).side, columns, {1: 1, 2: 2, 3: 4}[columns])
    per_page = sheet.columns * sheet.rows
    with PdfPages(stream, metadata={"CreationDate": None}) as pages:
        for start in range(0, max(len(placements), 1), per_page):
            figure = Figure(figsize=A4)
            number = start + 1 if len(placements) > 1 else None
            _draw(figure, sheet, board, placements[start : start + per_page], number)
            pages.savefig(figure, facecolor="white")


def _draw(
    figure: Figure, sheet: Sheet, board: Drawable, placements: Placements, number: int | None
) -> None:
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, sheet.width), ylim=(sheet.height, 0), aspect=1)
    axes.set_axis_off()
    points_to_a_unit = 72 * figure.get_figwidth() / sheet.width
    polygons: dict[tuple[str, str], list[NDArray[np.float64]]] = defaultdict(list)
    for index, placement in enumerate(placements or [()]):
        x, y = sheet.corner(index)
        for layer in layers_of(board, placement):
            offsets = np.add(layer.offsets, (x, y), dtype=float)
            polygons[layer.name, layer.colour].extend(offsets[:, None] + layer.outline)
        if number is not None:
            size = sheet.gap / 2 * points_to_a_unit
            axes.text(x, y - sheet.gap / 6, str(number + index), size=size, color="#555555")
    for (_, colour), outlines in polygons.items():
        axes.add_collection(PolyCollection(outlines, facecolors=colour, linewidths=0))
