"""A drawing as outlines and labels, with y downward, and its SVG, PNG and PDF."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from html import escape
from itertools import pairwise
from math import sqrt
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Spot = tuple[float, float]
Outline = tuple[Spot, ...]

_POINTS = 72  # to an inch
_MOST_PIXELS = 24e6


@dataclass(frozen=True, order=True)
class Pen:
    height: int  # higher pens draw over lower ones
    colour: str
    width: float = 0  # of its lines; with none, it fills
    dashed: bool = False
    name: str = ""  # its class in SVG


@dataclass(frozen=True)
class Lettering:
    x: float
    y: float  # of its baseline
    text: str
    size: float = 13
    colour: str = "#444c56"
    bold: bool = False
    centred: bool = False

    @property
    def width(self) -> float:
        """Enough for the widest of the usual sans-serif fonts."""
        return len(self.text) * self.size * (0.64 if self.bold else 0.54)


@dataclass
class Canvas:
    description: str
    width: float = 0
    height: float = 0
    zoom: float = 1  # pixels, or points, to a unit
    stamps: dict[Pen, list[tuple[Outline, float, float, float]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    labels: list[Lettering] = field(default_factory=list)

    def stamp(self, pen: Pen, outline: Outline, x: float, y: float, scale: float = 1) -> None:
        self.stamps[pen].append((outline, x, y, scale))

    def line(self, pen: Pen, *spots: Spot) -> None:
        self.stamp(pen, spots, 0, 0)

    def box(self, pen: Pen, x: float, y: float, width: float, height: float) -> None:
        self.stamp(pen, ((0, 0), (width, 0), (width, height), (0, height), (0, 0)), x, y)

    def cross(self, pen: Pen, x: float, y: float, radius: float) -> None:
        self.line(pen, (x - radius, y - radius), (x + radius, y + radius))
        self.line(pen, (x - radius, y + radius), (x + radius, y - radius))

    def svg(self) -> str:
        """One path for each pen, and no ids, so that any number of drawings can share a page."""
        width, height = round(self.width), round(self.height)
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
            f' width="{width * self.zoom:.0f}" height="{height * self.zoom:.0f}"'
            ' style="max-width:100%;height:auto" font-family="sans-serif" stroke-linecap="round"'
            f' role="img" aria-label="{escape(self.description)}">',
            f'<path fill="#fff" d="M0 0H{width}V{height}H0z"/>',
            *(self._path(pen) for pen in sorted(self.stamps)),
            *map(_text, self.labels),
            "</svg>",
        ]
        return "".join(parts)

    def _path(self, pen: Pen) -> str:
        paint = f'fill="{pen.colour}"'
        if pen.width:
            paint = f'fill="none" stroke="{pen.colour}" stroke-width="{pen.width:.2g}"'
        paint += ' stroke-dasharray="4"' * pen.dashed + f' class="{pen.name}"' * bool(pen.name)
        moves = (
            f"M{round(x + scale * each[0][0], 1):.7g} {round(y + scale * each[0][1], 1):.7g}"
            + _steps(each, scale)
            for each, x, y, scale in self.stamps[pen]
        )
        return f'<path {paint} d="{"".join(moves)}"/>'

    def figure(self) -> "Figure":
        import numpy as np
        from matplotlib.collections import LineCollection, PolyCollection
        from matplotlib.figure import Figure

        inches = self.zoom / _POINTS
        figure = Figure(figsize=(self.width * inches, self.height * inches))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        axes.set_axis_off()
        for pen in sorted(self.stamps):
            shapes = [
                np.multiply(each, scale) + np.array([x, y])
                for each, x, y, scale in self.stamps[pen]
            ]
            if pen.width:
                lines = LineCollection(shapes, colors=pen.colour, linewidths=pen.width * self.zoom)
                lines.set(linestyle="dashed" if pen.dashed else "solid", capstyle="round", zorder=1)
                axes.add_collection(lines)
            else:
                axes.add_collection(PolyCollection(shapes, facecolors=pen.colour, linewidths=0))
        for label in self.labels:
            text = axes.text(label.x, label.y, label.text, size=label.size * self.zoom)
            text.set(color=label.colour, weight="bold" if label.bold else "normal")
            text.set(parse_math=False, horizontalalignment="center" if label.centred else "left")
        return figure


def write_pages(stream: BinaryIO, pages: Iterable[Canvas], suffix: str) -> None:
    """Only a .pdf takes more than one."""
    if suffix == ".pdf":
        from matplotlib.backends.backend_pdf import PdfPages

        with PdfPages(stream, metadata={"CreationDate": None}) as document:
            for page in pages:
                document.savefig(page.figure(), facecolor="white")
        return
    (page,) = pages
    if suffix == ".svg":
        stream.write(f"{page.svg()}\n".encode())
    else:
        sharpness = min(2, sqrt(_MOST_PIXELS / (page.width * page.height)) / page.zoom)
        page.figure().savefig(stream, format="png", dpi=_POINTS * sharpness, facecolor="white")


@lru_cache(maxsize=64)
def _steps(outline: Outline, scale: float) -> str:
    tenths = [(round(10 * scale * x), round(10 * scale * y)) for x, y in outline]
    closed = len(tenths) > 2 and tenths[0] == tenths[-1]
    moves = []
    for (x1, y1), (x2, y2) in pairwise(tenths[:-1] if closed else tenths):
        dx, dy = (x2 - x1) / 10, (y2 - y1) / 10
        moves.append(f"h{dx:g}" if not dy else f"v{dy:g}" if not dx else f"l{dx:g} {dy:g}")
    return "".join(moves).replace(" -", "-") + ("z" if closed else "")


def _text(label: Lettering) -> str:
    weight = ' font-weight="bold"' if label.bold else ""
    anchor = ' text-anchor="middle"' if label.centred else ""
    return (
        f'<text x="{label.x:.0f}" y="{label.y:.0f}" font-size="{label.size:.3g}"'
        f' fill="{label.colour}"{weight}{anchor}>{escape(label.text)}</text>'
    )
