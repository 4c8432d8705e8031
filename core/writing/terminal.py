"""Chessboards for a terminal."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from nqsolve.board import Board, Cell
from nqsolve.notation import file_name

_GAP = "   "
_LIGHT, _DARK, _MARKED = "48;5;223", "48;5;173", "48;5;203"
_BLACK, _BLUE = "38;5;16", "38;5;21"


@dataclass(frozen=True)
class Look:
    """What the terminal can show."""

    width: int = 80
    colour: bool = False
    unicode: bool = False


def drawing_width(n: int) -> int:
    return len(str(n)) + 1 + 3 * n


def boards_per_line(n: int, look: Look) -> int:
    """How many boards fit side by side; 0 if not even one does."""
    return (look.width + len(_GAP)) // (drawing_width(n) + len(_GAP))


def draw(
    board: Board,
    queens: Iterable[Cell],
    look: Look,
    title: str = "",
    marked: Collection[Cell] = (),
    labels: Sequence[int] = (),
) -> list[str]:
    """One board as lines of equal width. Givens are blue or (Q); marked cells red or [Q]."""
    n, standing = board.n, set(queens)
    margin, width = len(str(n)), drawing_width(n)
    lines = [(" " * (margin + 1) + title)[:width].ljust(width)] if title else []
    for row in range(n):
        queen = f"q{labels[row]}" if labels else "♛" if look.unicode else "Q"
        squares = (
            _square(board, cell, queen if cell in standing else "", cell in marked, look)
            for cell in ((row, column) for column in range(n))
        )
        lines.append(f"{n - row:>{margin}} " + "".join(squares))
    lines.append(" " * (margin + 1) + "".join(f"{file_name(c):^3}" for c in range(n)))
    return lines


def side_by_side(drawings: Sequence[list[str]]) -> str:
    return "".join(_GAP.join(parts).rstrip() + "\n" for parts in zip(*drawings, strict=True))


def _square(board: Board, cell: Cell, queen: str, marked: bool, look: Look) -> str:
    mark = queen or ("x" if cell in board.blocked else " " if look.colour else ".")
    given = cell in board.queens
    if look.colour:
        background = _MARKED if marked else _DARK if sum(cell) % 2 else _LIGHT
        return f"\x1b[{background};{_BLUE if given else _BLACK}m{mark:^3}\x1b[0m"
    if len(mark) == 1 and (marked or given):
        return f"[{mark}]" if marked else f"({mark})"
    return f"{mark:^3}"
