"""Boards as pictures: SVG written directly, and PNG or PDF through matplotlib."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path

from nqsolve.errors import InputError, Setting
from nqsolve.files import writing_whole
from nqsolve.wording import quoted
from nqsolve.writing.pictures.shapes import (
    CELL,
    Drawable,
    Layer,
    Placements,
    Point,
    Sheet,
    layers_of,
)

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")
MAX_PICTURE_SIZE = 1_000
MAX_PICTURE_BOARDS = 1_000
MAX_PICTURE_MARKS = 200_000  # queens and blocked cells, over all the boards of one picture


def most_boards(board: Drawable) -> int:
    """How many solutions of `board` fit in one picture. Refuses a board that is too large."""
    if board.n > MAX_PICTURE_SIZE:
        raise InputError(f"pictures stop at n = {MAX_PICTURE_SIZE:,}, and this is {board.n:,}")
    marks = max(board.n, len(board.queens), 1) + len(board.blocked)
    if marks > MAX_PICTURE_MARKS:
        raise InputError(f"a picture holds up to {MAX_PICTURE_MARKS:,} queens and blocked cells")
    return min(MAX_PICTURE_BOARDS, MAX_PICTURE_MARKS // marks)


def board_svg(
    board: Drawable, placement: Sequence[int] = (), marked: Collection[Point] = ()
) -> str:
    """One board as an SVG element. It has no ids, so any number of them can share a page.

    The placement may break the rules: queens that are off the board are left out.
    """
    most_boards(board)
    side = max(board.n, 1) * CELL
    pixels = min(max(board.n, 1) * 32, 640)
    body = _paths(layers_of(board, placement, marked))
    return _svg(side, side, pixels / side, f"{board.n} by {board.n} board", body)


def notebook_svg(board: Drawable) -> str | None:
    """The board, with the givens that attack each other marked. None if it is too large."""
    try:
        most_boards(board)
    except InputError:
        return None
    lines = {(r, c): list(enumerate((r, c, r + c, r - c))) for r, c in board.queens}
    held = Counter(line for own in lines.values() for line in own)
    return board_svg(board, marked=[q for q in lines if any(held[line] > 1 for line in lines[q])])


def sheet_svg(board: Drawable, placements: Placements) -> str:
    """Numbered solutions in rows. With none, the board itself."""
    sheet = Sheet.for_boards(board.n, len(placements))
    parts = [f'<path fill="#fff" d="M0 0H{sheet.width}V{sheet.height}H0z"/>']
    for index, placement in enumerate(placements or [()]):
        x, y = sheet.corner(index)
        parts.append(f'<g transform="translate({x} {y})">{_paths(layers_of(board, placement))}')
        if len(placements) > 1:
            parts.append(
                f'<text y="-{sheet.gap // 6}" font-size="{sheet.gap // 2}" fill="#555"'
                f' font-family="sans-serif">{index + 1}</text>'
            )
        parts.append("</g>\n")
    label = f"Solutions of a {board.n} by {board.n} board: {len(placements)}"
    return _svg(sheet.width, sheet.height, sheet.scale, label, "".join(parts)) + "\n"


def write_picture(path: Path, board: Drawable, placements: Iterable[Sequence[int]]) -> None:
    """Draw the placements in the format that the file's extension names."""
    suffix = path.suffix.lower()
    if suffix not in PICTURE_SUFFIXES:
        raise InputError(f"a picture is a .svg, .png or .pdf file, not {quoted(path.name)}")
    limit = most_boards(board)
    drawn = list(islice(placements, limit + 1))
    if len(drawn) > limit:
        raise InputError(
            f"a picture holds up to {limit:,} of these boards: add ", Setting("limit", str(limit))
        )
    with writing_whole(path) as stream:
        if suffix == ".svg":
            stream.write(sheet_svg(board, drawn).encode())
        else:
            from nqsolve.writing.pictures.png_pdf import write_pdf, write_png

            (write_png if suffix == ".png" else write_pdf)(stream, board, drawn)


def _svg(width: int, height: int, scale: float, label: str, body: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}"'
        f' width="{width * scale:.0f}" height="{height * scale:.0f}"'
        f' role="img" aria-label="{label}">{body}</svg>'
    )


def _paths(layers: Iterable[Layer]) -> str:
    paths = []
    for layer in layers:
        points = layer.outline
        steps = pairwise(points)
        tail = "l" + " ".join(f"{x2 - x1} {y2 - y1}" for (x1, y1), (x2, y2) in steps) + "z"
        tail = tail.replace(" -", "-")
        outlines = (f"M{x + points[0][0]} {y + points[0][1]}{tail}" for x, y in layer.offsets)
        paths.append(f'<path class="{layer.name}" fill="{layer.colour}" d="{"".join(outlines)}"/>')
    return "".join(paths)
