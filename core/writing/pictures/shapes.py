"""How a board is drawn on a canvas."""

from collections.abc import Collection, Iterable
from itertools import product
from math import cos, pi, sin

from nqsolve.board import Board, Cell
from nqsolve.wording import printable
from nqsolve.writing.pictures.canvas import Canvas, Lettering, Outline, Pen
from nqsolve.writing.terminal import region_colours

CELL = 40  # the side of a cell, in the outlines' units
QUEEN: Outline = (
    *((9, 35), (9, 31), (12, 29), (4, 12), (13, 21), (12, 7), (18, 19), (20, 4)),
    *((22, 19), (28, 7), (27, 21), (36, 12), (28, 29), (31, 31), (31, 35)),
)
STAR: Outline = tuple(
    (radius * sin(k * pi / 5), -radius * cos(k * pi / 5)) for k, radius in enumerate([1, 0.47] * 5)
)
_CROSS: Outline = (
    *((12, 9), (20, 17), (28, 9), (31, 12), (23, 20), (31, 28)),
    *((28, 31), (20, 23), (12, 31), (9, 28), (17, 20), (9, 12)),
)
_MORTAR: tuple[Outline, ...] = (
    *(((1, y), (39, y)) for y in (13, 27)),
    *(((20, 1), (20, 13)), ((10, 13), (10, 27)), ((30, 13), (30, 27)), ((20, 27), (20, 39))),
)
_LARGEST_CHEQUERED = 100  # past this a cell is a few pixels wide, and marks are plain squares
_LARGEST_LETTERED = 32


def draw_board(
    canvas: Canvas,
    board: Board,
    queens: Iterable[Cell] = (),
    marked: Collection[Cell] = (),
    x: float = 0,
    y: float = 0,
    scale: float = 1,
) -> None:
    """With its givens, unless there are `queens`. Givens are on blue, and marked cells on red."""
    n, width, rules = board.n, board.width, board.rules

    def stamp(pen: Pen, outline: Outline, cells: Iterable[Cell] = [(0, 0)]) -> None:
        for row, column in sorted(cells):
            if 0 <= row < n and 0 <= column < width:
                canvas.stamp(pen, outline, x + column * CELL * scale, y + row * CELL * scale, scale)

    def letter(cell: Cell, right: int, down: int, text: str, size: int, colour: str) -> None:
        left, top = x + (cell[1] * CELL + right) * scale, y + (cell[0] * CELL + down) * scale
        canvas.labels.append(Lettering(left, top, text, size * scale, colour, centred=True))

    standing = set(queens) or set(board.queens)
    light = standing & (board.queens | set(marked) | board.blocked)
    detailed, cells = max(n, width) <= _LARGEST_CHEQUERED, product(range(n), range(width))
    square, large = _box(0, 0, CELL, CELL), _box(-n // 10, -n // 10, CELL + n // 10, CELL + n // 10)
    piece = QUEEN if rules.stars == 1 else tuple((20 + 16 * a, 21 + 16 * b) for a, b in STAR)
    if regions := rules.regions:
        colours = region_colours(board)
        thin, thick = Pen(6, "#00000030", scale), Pen(8, "#1b1b1b", 3 * scale, name="border")
        named = set()
        for row, column in cells:
            name, here = regions[row][column], [(row, column)]
            stamp(Pen(0, "#{:02x}{:02x}{:02x}".format(*colours[name]), name="region"), square, here)
            stamp(thin if row and regions[row - 1][column] == name else thick, square[:2], here)
            stamp(thin if column and regions[row][column - 1] == name else thick, square[3:], here)
            if name not in named and n <= _LARGEST_LETTERED:
                named.add(name)
                letter((row, column), 8, 11, printable(str(name), 6), 9, "#555555")
        stamp(thick, _box(0, 0, width * CELL, n * CELL))
    else:
        stamp(Pen(0, "#f0e4cc", name="board"), _box(0, 0, width * CELL, n * CELL))
        if detailed and n * width > 1:
            stamp(Pen(1, "#cdb48c", name="dark"), _chequers(n, width))
    stamp(Pen(2, "#7a3e2b" if rules.walls else "#6b6b6b", name="blocked"), square, board.blocked)
    for outline in (_MORTAR if rules.walls else [_CROSS]) if detailed else []:
        pen = Pen(3, "#d9c0b0", 1.5 * scale) if rules.walls else Pen(3, "#bdbdbd", name="cross")
        stamp(pen, outline, board.blocked - standing)
    stamp(Pen(4, "#1f5fa8", name="given"), square if detailed else large, board.queens)
    stamp(Pen(5, "#d0301f", name="marked"), square if detailed else large, marked)
    if rules.weights and max(n, width) <= _LARGEST_LETTERED:
        piece = tuple((5 + 0.75 * a, 0.75 * b) for a, b in piece)  # to leave room for her weight
        for cell in set(product(range(n), range(width))) - board.blocked:
            text, held = str(rules.weights[cell[0]][cell[1]]), cell in standing
            size, colour = (
                min(11 if held else 14, 56 // len(text)),
                "#fff" if cell in light else "#333",
            )
            letter(cell, 20, 37 if held else 25, text, size, colour)
    stamp(Pen(7, "#1b1b1b", name="queen"), piece if detailed else large, standing - light)
    stamp(Pen(7, "#ffffff", name="queen"), piece, light if detailed else [])


def _box(left: int, top: int, right: int, bottom: int) -> Outline:
    return (left, top), (right, top), (right, bottom), (left, bottom), (left, top)


def _chequers(n: int, width: int) -> Outline:
    """The dark squares as one outline of about 4n points.

    It winds once round every odd row, and once the other way round every odd column, so that
    their crossings cancel.
    """
    points = [(0, 0)]
    for low in range(CELL, n * CELL, 2 * CELL):
        points += [(0, low), (width * CELL, low), (width * CELL, low + CELL), (0, low + CELL)]
    points.append((0, 0))
    for low in range(CELL, width * CELL, 2 * CELL):
        points += [(low, 0), (low, n * CELL), (low + CELL, n * CELL), (low + CELL, 0)]
    return tuple(points)
