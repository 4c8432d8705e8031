"""A drawing as outlines and labels, in pixels with y downward, for any format to write."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import cos, pi, sin

from nqsolve.board import Board
from nqsolve.writing.pictures.shapes import layers_of

Spot = tuple[float, float]

QUEEN = next(each.outline for each in layers_of(Board(1), (0,)) if each.name == "queen")
STAR = [
    (radius * sin(k * pi / 5), -radius * cos(k * pi / 5)) for k, radius in enumerate([1, 0.47] * 5)
]


@dataclass(frozen=True, order=True)
class Pen:
    height: int  # higher pens draw over lower ones
    colour: str
    width: float = 0  # of its lines; with none, it fills
    dashed: bool = False


@dataclass(frozen=True)
class Lettering:
    x: float
    y: float
    text: str
    size: int = 13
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
    outlines: dict[Pen, list[list[Spot]]] = field(default_factory=lambda: defaultdict(list))
    labels: list[Lettering] = field(default_factory=list)

    def line(self, pen: Pen, *spots: Spot) -> None:
        self.outlines[pen].append(list(spots))

    def stamp(self, pen: Pen, outline: Iterable[Spot], x: float, y: float, scale: float) -> None:
        self.line(pen, *((x + scale * dx, y + scale * dy) for dx, dy in outline))

    def box(self, pen: Pen, x: float, y: float, width: float, height: float) -> None:
        self.line(pen, (x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y))

    def cross(self, pen: Pen, x: float, y: float, radius: float) -> None:
        self.line(pen, (x - radius, y - radius), (x + radius, y + radius))
        self.line(pen, (x - radius, y + radius), (x + radius, y - radius))
