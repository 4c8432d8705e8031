"""A canvas as PNG or PDF, through matplotlib."""

from math import sqrt
from typing import BinaryIO

from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from nqsolve.solvers.tracing.formats.canvas import Canvas

_POINTS = 72  # to an inch; one pixel of the canvas is one point
_MOST_PIXELS = 24e6


def write_figure(stream: BinaryIO, canvas: Canvas, format: str) -> None:
    figure = Figure(figsize=(canvas.width / _POINTS, canvas.height / _POINTS))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, canvas.width), ylim=(canvas.height, 0))
    axes.set_axis_off()
    for pen, outlines in canvas.outlines.items():
        if pen.width:
            style = "dashed" if pen.dashed else "solid"
            lines = LineCollection(outlines, colors=pen.colour, linewidths=pen.width)
            lines.set(linestyle=style, capstyle="round", zorder=pen.height)
            axes.add_collection(lines)
        else:
            axes.add_collection(
                PolyCollection(outlines, facecolors=pen.colour, linewidths=0, zorder=pen.height)
            )
    for label in canvas.labels:
        text = axes.text(label.x, label.y, label.text, size=label.size, color=label.colour)
        text.set(weight="bold" if label.bold else "normal", parse_math=False, zorder=100)
        text.set_horizontalalignment("center" if label.centred else "left")
    scale = min(2, sqrt(_MOST_PIXELS / (canvas.width * canvas.height)))
    metadata = {"CreationDate": None} if format == "pdf" else None
    figure.savefig(stream, format=format, dpi=_POINTS * scale, facecolor="white", metadata=metadata)
