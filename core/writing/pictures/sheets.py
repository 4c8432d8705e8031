"""Pictures of a board, and sheets of its numbered solutions."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil, isqrt
from pathlib import Path

from nqsolve.board import Board, Cell
from nqsolve.checking.rules import obstacle
from nqsolve.errors import InputError, Setting
from nqsolve.files import writing_whole
from nqsolve.wording import quoted
from nqsolve.writing.pictures.canvas import Canvas, Lettering, write_pages
from nqsolve.writing.pictures.shapes import CELL, draw_board

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")
MAX_PICTURE_SIZE = 1_000
MAX_PICTURE_BOARDS = 1_000
MAX_PICTURE_MARKS = 200_000  # queens and other marked cells, over all the boards of one picture
A4 = 595, 842  # points

Placements = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Sheet:
    """Where a board's solutions lie on a page."""

    board: Board
    columns: int

    @property
    def gap(self) -> int:
        return max(max(self.board.n, self.board.width) * CELL // 7, 30)

    def corner(self, index: int) -> tuple[int, int]:
        row, column = divmod(index, self.columns)
        across, down = (max(side, 1) * CELL + self.gap for side in (self.board.width, self.board.n))
        return self.gap + column * across, self.gap + row * down

    def canvas(self, placements: Placements, first: int | None) -> Canvas:
        """Numbered from `first`, if at all. With no placement, the board itself."""
        board, rows = self.board, ceil(max(len(placements), 1) / self.columns)
        canvas = Canvas(f"Solutions of a {board.n} by {board.width} board: {len(placements)}")
        canvas.width = self.corner(self.columns - 1)[0] + max(board.width, 1) * CELL + self.gap
        canvas.height, canvas.zoom = (
            self.corner(rows * self.columns)[1],
            min(0.8, 1600 / canvas.width),
        )
        for index, placement in enumerate(placements or [()]):
            x, y = self.corner(index)
            draw_board(canvas, board, board.cells_of(placement), (), x, y)
            if first is not None:
                canvas.labels.append(
                    Lettering(x, y - self.gap // 6, str(first + index), self.gap // 2)
                )
        return canvas


def most_boards(board: Board) -> int:
    """How many solutions of `board` fit in one picture. Refuses a board that is too large."""
    if board.n > MAX_PICTURE_SIZE:
        raise InputError(f"pictures stop at n = {MAX_PICTURE_SIZE:,}, and this is {board.n:,}")
    marks = max(board.total or board.n, len(board.queens), 1) + len(board.blocked)
    if board.rules.regions or board.rules.weights:
        marks = board.n * board.width
    if marks > MAX_PICTURE_MARKS:
        raise InputError(f"a picture holds up to {MAX_PICTURE_MARKS:,} queens and blocked cells")
    return min(MAX_PICTURE_BOARDS, MAX_PICTURE_MARKS // marks)


def board_svg(board: Board, placement: Sequence[int] = (), marked: Collection[Cell] = ()) -> str:
    """One board. The placement may break the rules: queens that are off the board are left out."""
    most_boards(board)
    edge, width, height = 2 if board.rules.regions else 0, max(board.width, 1), max(board.n, 1)
    zoom = min(0.8, 640 / (max(width, height) * CELL))
    label = f"{board.n} by {board.width} board"
    canvas = Canvas(label, width * CELL + 2 * edge, height * CELL + 2 * edge, zoom)
    draw_board(canvas, board, board.cells_of(placement), marked, edge, edge)
    return canvas.svg()


def notebook_svg(board: Board) -> str | None:
    """The board, with the givens that attack each other marked. None if it is too large."""
    try:
        most_boards(board)
    except InputError:
        return None
    if not board.is_classic:
        return board_svg(board, marked=clash.cells if (clash := obstacle(board)) else ())
    lines = {(r, c): list(enumerate((r, c, r + c, r - c))) for r, c in board.queens}
    held = Counter(line for own in lines.values() for line in own)
    return board_svg(board, marked=[q for q in lines if any(held[line] > 1 for line in lines[q])])


def write_picture(path: Path, board: Board, placements: Iterable[Sequence[int]]) -> None:
    """Draw the placements in the format that the file's extension names."""
    suffix = path.suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise InputError(f"a picture is a .svg, .png or .pdf file, not {quoted(path.name)}")
    limit = most_boards(board)
    drawn = list(islice(placements, limit + 1))
    if len(drawn) > limit:
        raise InputError(
            f"a picture holds up to {limit:,} of these solutions: add ",
            Setting("limit", str(limit)),
        )
    columns = max(len(drawn), 1) if len(drawn) <= 4 else isqrt(len(drawn) - 1) + 1
    with writing_whole(path) as stream:
        if suffix == ".pdf":
            write_pages(stream, _pages(board, drawn), suffix)
        else:
            write_pages(
                stream, [Sheet(board, columns).canvas(drawn, 1 if drawn[1:] else None)], suffix
            )


def _pages(board: Board, placements: Placements) -> Iterator[Canvas]:
    """A4, with up to twelve boards on each."""
    side = max(board.n, board.width)
    columns, rows = (1, 1) if len(placements) <= 1 or side > 40 else (2, 2) if side > 16 else (3, 4)
    sheet, most = Sheet(board, columns), columns * rows
    for start in range(0, max(len(placements), 1), most):
        page = sheet.canvas(placements[start : start + most], start + 1 if placements[1:] else None)
        page.zoom = min(A4[0] / page.width, A4[1] / sheet.corner(most)[1])
        page.width, page.height = A4[0] / page.zoom, A4[1] / page.zoom
        yield page
