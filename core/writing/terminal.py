"""Chessboards for a terminal."""

from collections.abc import Collection, Iterable, Sequence
from colorsys import hls_to_rgb
from dataclasses import dataclass

from nqsolve.board import Board, Cell, Region
from nqsolve.notation import file_name

_GAP = "   "
_LIGHT, _DARK, _MARKED = "48;5;223", "48;5;173", "48;5;203"
_BLACK, _BLUE, _BRICK = "38;5;16", "38;5;21", "38;5;94"
# By the arms that meet at a corner: 1 is up, 2 down, 4 left and 8 right.
_CORNERS = " │││─┘┐┤─└┌├─┴┬┼"


@dataclass(frozen=True)
class Look:
    """What the terminal can show."""

    width: int = 80
    colour: bool = False
    unicode: bool = False


def region_colours(board: Board) -> dict[Region, tuple[int, ...]]:
    """Pale, as red, green and blue. Regions that follow each other get hues that are far apart."""
    names = dict.fromkeys(name for row in board.rules.regions or () for name in row)
    return {
        name: tuple(
            round(255 * v) for v in hls_to_rgb(k * 0.382 % 1, (0.76, 0.86, 0.8)[k % 3], 0.75)
        )
        for k, name in enumerate(names)
    }


def region_tints(board: Board) -> dict[Region, str]:
    """As ANSI backgrounds: the nearest of the 216 colours that every colour terminal has."""
    return {
        name: f"48;5;{16 + sum(6**k * min(5, (v - 35) // 40) for k, v in enumerate(colour[::-1]))}"
        for name, colour in region_colours(board).items()
    }


def drawing_width(board: Board) -> int:
    return len(str(board.n)) + 1 + (4 * board.width + 1 if board.rules.regions else 3 * board.width)


def boards_per_line(board: Board, look: Look) -> int:
    """How many boards fit side by side; 0 if not even one does."""
    return (look.width + len(_GAP)) // (drawing_width(board) + len(_GAP))


def draw(
    board: Board,
    queens: Iterable[Cell],
    look: Look,
    title: str = "",
    marked: Collection[Cell] = (),
    labels: Sequence[int] = (),
) -> list[str]:
    """One board as lines of equal width. Givens are blue or (Q); marked cells red or [Q]."""
    n, standing, columns = board.n, set(queens), range(board.width)
    margin, width = " " * (len(str(n)) + 1), drawing_width(board)
    lines = [(margin + title)[:width].ljust(width)] if title else []
    piece = ("♛" if board.rules.stars == 1 else "★") if look.unicode else "Q"
    tints = region_tints(board)
    for row in range(n):
        queen, squares = f"q{labels[row]}" if labels else piece, []
        for cell in ((row, column) for column in columns):
            tint = tints.get(_region(board, *cell), _DARK if sum(cell) % 2 else _LIGHT)
            squares.append(
                _square(board, cell, queen * (cell in standing), cell in marked, tint, look)
            )
        if tints:
            lines.append(margin + _borders_above(board, row, tints, look))
            walls = [
                _border_before(board, row, column, tints, look) for column in range(board.width + 1)
            ]
            squares = [wall + square for wall, square in zip(walls, [*squares, ""], strict=True)]
        lines.append(f"{n - row} ".rjust(len(margin)) + "".join(squares))
    if tints:
        lines.append(margin + _borders_above(board, n, tints, look))
    files = "".join(" " * bool(tints) + f"{file_name(column):^3}" for column in columns)
    return [*lines, (margin + files).ljust(width)]


def side_by_side(drawings: Sequence[list[str]]) -> str:
    return "".join(_GAP.join(parts).rstrip() + "\n" for parts in zip(*drawings, strict=True))


def _square(board: Board, cell: Cell, queen: str, marked: bool, tint: str, look: Look) -> str:
    mark, ink, rules = " " if look.colour else ".", _BLACK, board.rules
    if rules.weights and len(weight := str(rules.weights[cell[0]][cell[1]])) <= 2:
        mark = weight
    if cell in board.blocked:
        mark, ink = (("███" if look.unicode else "###"), _BRICK) if rules.walls else ("x", ink)
    mark, given = queen or mark, cell in board.queens
    if look.colour:
        return f"\x1b[{_MARKED if marked else tint};{_BLUE if given else ink}m{mark:^3}\x1b[0m"
    if len(mark) == 1 and (marked or given):
        return f"[{mark}]" if marked else f"({mark})"
    return f"{mark:^3}"


def _region(board: Board, row: int, column: int) -> Region:
    """Beyond the edge, and on a board with no regions, it has an empty name."""
    inside = 0 <= row < board.n and 0 <= column < board.width
    return board.rules.regions[row][column] if board.rules.regions and inside else ""


def _border_before(
    board: Board, row: int, column: int, tints: dict[Region, str], look: Look
) -> str:
    if (name := _region(board, row, column)) != _region(board, row, column - 1):
        return "│" if look.unicode else "|"
    return _filled(" ", tints[name], look)


def _borders_above(board: Board, row: int, tints: dict[Region, str], look: Look) -> str:
    line = ""
    for column in range(board.width + 1):
        a, b, c, d = (_region(board, row - up, column - left) for up in (1, 0) for left in (1, 0))
        arms = (a != b) + 2 * (c != d) + 4 * (a != c) + 8 * (b != d)
        corner = _CORNERS[arms] if look.unicode else {3: "|", 12: "-"}.get(arms, "+")
        line += corner if arms else _filled(" ", tints[d], look)
        if column < board.width:
            line += ("───" if look.unicode else "---") if b != d else _filled("   ", tints[d], look)
    return line


def _filled(text: str, tint: str, look: Look) -> str:
    return f"\x1b[{tint}m{text}\x1b[0m" if look.colour else text
