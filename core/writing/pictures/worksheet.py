"""A PDF of puzzles to hand out, and after them their answers on pages of their own."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import BinaryIO

from nqsolve.board import Board, Placement
from nqsolve.notation import chess_name, file_name
from nqsolve.wording import plural
from nqsolve.writing.pictures.canvas import Canvas, Lettering, write_pages
from nqsolve.writing.pictures.shapes import CELL, draw_board
from nqsolve.writing.pictures.sheets import A4

_SIDE, _TOP, _BOTTOM, _TITLE, _FOOT, _LINE = 54, 115, 54, 22, 22, 12  # points
_CELL_NAME_WIDTH = 19


def write_worksheet(
    stream: BinaryIO,
    puzzles: Sequence[Board],
    solutions: Sequence[Placement],
    footer: str,
    grades: Sequence[str] = (),
) -> None:
    """The puzzles are all of one size and kind."""
    n, stars, regions = puzzles[0].n, puzzles[0].rules.stars, puzzles[0].rules.regions
    columns, rows = (1, 1) if len(puzzles) == 1 or n > 20 else (1, 2) if n > 12 else (2, 3)
    title, key = f"{n}-Queens puzzles", ["The given queens are on blue."]
    rules = [
        f"Add queens until the board has {n}, with no two in the same row, column or diagonal.",
        "The queens that are shown stay where they are. Each puzzle has exactly one solution.",
    ]
    if regions:
        title, key = "Star Battle puzzles" if stars > 1 else "Queens puzzles", []
        rules = [
            f"Put {f'{stars} stars' if stars > 1 else 'one queen'} in each row, column and region.",
            "No two may touch, not even at a corner. Each puzzle has exactly one solution.",
        ]
    captions = grades or [f"Add {plural(n - len(board.queens), 'queen')}" for board in puzzles]

    def pages(is_key: bool) -> Iterator[Canvas]:
        for start in range(0, len(puzzles), columns * rows):
            page = Canvas(title, *A4)
            _write(page, _SIDE, 66, [title + (": answer key" if is_key else "")], 18)
            _write(page, _SIDE, 88, key if is_key else rules, 10)
            _write(page, 367, 66, [] if is_key else ["Name: " + "_" * 27], 10)
            page.labels.append(Lettering(_SIDE, A4[1] - _BOTTOM + 8, footer, 8))
            for index in range(start, min(start + columns * rows, len(puzzles))):
                answer = solutions[index] if is_key else ()
                _entry(page, columns, rows, index, captions[index], puzzles[index], answer)
            yield page

    write_pages(stream, [*pages(is_key=False), *pages(is_key=True)], ".pdf")


def _entry(
    page: Canvas, columns: int, rows: int, index: int, caption: str, board: Board, answer: Placement
) -> None:
    """A numbered board in its place on the page, with its answer's cells below it."""
    width, height = (A4[0] - 2 * _SIDE) / columns, (A4[1] - _TOP - _BOTTOM) / rows
    row, column = divmod(index % (columns * rows), columns)
    n, per_line = board.n, max(10, int(min(width - 29, height - 72) / _CELL_NAME_WIDTH))
    side = min(width - 29, height - _TITLE - _FOOT - _LINE * ceil((board.total or n) / per_line))
    left, top = _SIDE + column * width + (width - side) / 2, _TOP + row * height + _TITLE
    _write(page, left, top - 7, [f"{index + 1}.  {caption}"], 10)
    draw_board(page, board, queens := board.cells_of(answer), (), left, top, side / (n * CELL))
    size = min(9, 0.6 * side / n)
    for line in range(n):
        middle = (line + 0.5) * side / n
        page.labels += [
            Lettering(left + middle, top + side + size + 2, file_name(line), size, centred=True),
            Lettering(left - size, top + middle + size / 3, str(n - line), size, centred=True),
        ]
    names = [chess_name(cell, n) for cell in sorted(queens, key=lambda cell: cell[1])]
    lines = [" ".join(names[at : at + per_line]) for at in range(0, len(names), per_line)]
    _write(page, left, top + side + 25, lines, 9)


def _write(page: Canvas, left: float, top: float, lines: Sequence[str], size: int) -> None:
    for index, line in enumerate(lines):
        page.labels.append(Lettering(left, top + 1.3 * size * index, line, size, "black"))
