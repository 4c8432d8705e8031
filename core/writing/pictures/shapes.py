"""What a picture of a board consists of: filled polygons, so that no font is needed."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from math import ceil, isqrt
from typing import Protocol

Point = tuple[int, int]
Placements = Sequence[Sequence[int]]

CELL = 40  # the side of a cell; y grows downward
_LARGEST_CHEQUERED = 100  # past this a cell is a few pixels wide, and marks are plain squares

_QUEEN = (
    *((9, 35), (9, 31), (12, 29), (4, 12), (13, 21), (12, 7), (18, 19), (20, 4)),
    *((22, 19), (28, 7), (27, 21), (36, 12), (28, 29), (31, 31), (31, 35)),
)
_CROSS = (
    *((12, 9), (20, 17), (28, 9), (31, 12), (23, 20), (31, 28)),
    *((28, 31), (20, 23), (12, 31), (9, 28), (17, 20), (9, 12)),
)


class Drawable(Protocol):
    """What a picture needs of a `Board`. Cells are (row, column)."""

    @property
    def n(self) -> int: ...
    @property
    def queens(self) -> frozenset[Point]: ...
    @property
    def blocked(self) -> frozenset[Point]: ...


@dataclass(frozen=True)
class Layer:
    """One polygon, stamped at each of the offsets."""

    name: str
    colour: str
    outline: Sequence[Point]
    offsets: Sequence[Point]


def layers_of(
    board: Drawable, placement: Sequence[int], marked: Collection[Point] = ()
) -> list[Layer]:
    """A board from the bottom layer up. Givens are white on blue; marked cells are red."""
    n = board.n

    def at(cells: Iterable[Point]) -> list[Point]:
        return sorted((c * CELL, r * CELL) for r, c in cells if 0 <= r < n and 0 <= c < n)

    queens = set(enumerate(placement[:n])) if placement else set(board.queens)
    light_queens = queens & (board.queens | set(marked) | board.blocked)
    detailed = n <= _LARGEST_CHEQUERED
    square = _square(0, CELL)
    queen = _QUEEN if detailed else _square(-n // 10, CELL + n // 10)
    layers = [
        Layer("board", "#f0e4cc", _square(0, n * CELL), [(0, 0)]),
        Layer("dark", "#cdb48c", _chequers(n), [(0, 0)] if detailed and n > 1 else []),
        Layer("blocked", "#6b6b6b", square, at(board.blocked)),
        Layer("cross", "#bdbdbd", _CROSS, at(board.blocked - queens) if detailed else []),
        Layer("given", "#1f5fa8", square if detailed else queen, at(board.queens)),
        Layer("marked", "#d0301f", square if detailed else queen, at(marked)),
        Layer("queen", "#1b1b1b", queen, at(queens - light_queens)),
        Layer("queen", "#ffffff", _QUEEN, at(light_queens) if detailed else []),
    ]
    return [layer for layer in layers if layer.offsets]


def _square(low: int, high: int) -> list[Point]:
    return [(low, low), (high, low), (high, high), (low, high)]


def _chequers(n: int) -> list[Point]:
    """The dark squares as one outline of about 4n points.

    It winds once round every odd row, and once the other way round every odd column, so that
    their crossings cancel.
    """
    side, points = n * CELL, [(0, 0)]
    stripes = (
        [(k * CELL, (k + 1) * CELL) for k in range(1, n, 2)] if n <= _LARGEST_CHEQUERED else []
    )
    for low, high in stripes:
        points += [(0, low), (side, low), (side, high), (0, high)]
    points.append((0, 0))
    for low, high in stripes:
        points += [(low, 0), (low, side), (high, side), (high, 0)]
    return points


@dataclass(frozen=True)
class Sheet:
    """Where equal boards lie on a page."""

    side: int
    columns: int
    rows: int

    @classmethod
    def for_boards(cls, n: int, count: int) -> "Sheet":
        count = max(count, 1)
        columns = count if count <= 4 else isqrt(count - 1) + 1
        return cls(max(n, 1) * CELL, columns, ceil(count / columns))

    @property
    def gap(self) -> int:
        return max(self.side // 7, 30)

    @property
    def width(self) -> int:
        return self.columns * (self.side + self.gap) + self.gap

    @property
    def height(self) -> int:
        return self.rows * (self.side + self.gap) + self.gap

    @property
    def scale(self) -> float:
        """Pixels to a unit, on a screen."""
        return min(0.8, 1600 / self.width)

    def corner(self, index: int) -> Point:
        row, column = divmod(index, self.columns)
        step = self.side + self.gap
        return self.gap + column * step, self.gap + row * step
