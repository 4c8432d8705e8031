"""Grid files: a character for each cell, or a spreadsheet's cells with separators between."""

import re
from dataclasses import dataclass

from nqsolve.board import Board, Cell
from nqsolve.reading.puzzle import check_cell_count
from nqsolve.reading.text import Malformed, NotABoard
from nqsolve.wording import quoted

MAX_LINES = 100_000
MAX_LINE_LENGTH = 1_000_000

_EMPTY = " "
_QUEENS, _BLOCKS = "Qq♛♕", "*xX#"
_MARKS = f".{_QUEENS}{_BLOCKS}"
_NOT_A_MARK = re.compile(f"[^{_MARKS}{_EMPTY}]")
_LEGEND = "use . for free, Q for a queen, and *, x or # for blocked"
_CORNERS = "put a . in the top-left and bottom-right cells of the board"
_ADVICE = f"{_CORNERS}, or its size on a line above it"


@dataclass(frozen=True)
class _Row:
    line: int
    marks: str  # a character for each cell
    separated: bool
    stray: str = ""  # the first cell that is not a mark

    @property
    def is_empty(self) -> bool:
        return not self.marks.strip()


def parse_grid(text: str) -> Board:
    if text.count("\n") > MAX_LINES:
        raise NotABoard(f"it has more than {MAX_LINES:,} lines, which no grid has")
    lines = text.replace("…", "...").split("\n")  # spreadsheets autocorrect three dots
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise NotABoard(f"it has a line of over {MAX_LINE_LENGTH:,} characters")
    rows = [row for number, line in enumerate(lines, 1) if (row := _row(number, line))]
    titles, body, notes = _sections(rows)
    if not body or (len(body) == 1 and (titles or notes)):  # a lone # or x in prose is no board
        raise _no_grid(rows)
    beside = titles[-1:] + notes[:1]
    try:
        stated = _stated_size(lines[titles[-1].line - 1]) if titles else None
        marks = _square(body, titles[-1] if titles else None, stated)
        if stated not in (None, n := len(marks)):
            raise Malformed(f"it says {stated}, and the grid is {n}x{n}", titles[-1].line)
    except Malformed as error:
        raise _likelier_cause(error, body, beside, len(rows)) from None
    for row in beside:
        if _is_mistyped_row(row, n, len(body[0].marks)):
            raise _stray(row)
    check_cell_count(sum(row.count(mark) for row in marks for mark in _QUEENS + _BLOCKS))
    return Board(len(marks), _cells(marks, _QUEENS), _cells(marks, _BLOCKS))


def _row(number: int, line: str) -> _Row | None:
    separator = next((s for s in ",;\t|" if s in line), None)
    if separator is None:
        marks = "".join(line.strip().strip('"').split())
    else:
        cells = [cell.strip().strip('"').strip() for cell in line.split(separator)]
        filled = [cell for cell in cells if cell]
        if len(filled) != 1 or len(filled[0]) == 1:
            stray = next((cell for cell in filled if len(cell) > 1 or cell not in _MARKS), "")
            return _Row(number, "".join(cell[:1] or _EMPTY for cell in cells), True, stray)
        marks = "".join(filled[0].split())  # a whole row in one of a spreadsheet's cells
    match = _NOT_A_MARK.search(marks)
    return _Row(number, marks, False, match[0] if match else "") if marks else None


def _sections(rows: list[_Row]) -> tuple[list[_Row], list[_Row], list[_Row]]:
    """The titles above the board, its rows, and the notes below it."""
    filled = [i for i, row in enumerate(rows) if not row.stray and not row.is_empty]
    strays = [i for i, row in enumerate(rows) if row.stray]
    if not filled:
        return (rows, [], []) if strays else ([], rows, [])
    start = max((i + 1 for i in strays if i < filled[0]), default=0)
    end = min((i for i in strays if i > filled[-1]), default=len(rows))
    return rows[:start], rows[start:end], rows[end:]


def _square(rows: list[_Row], title: _Row | None, stated: int | None) -> list[str]:
    for row in rows:
        if row.stray:
            raise _stray(row)
    if solid := _solid_block(rows):
        rows = solid
    width = len(rows[0].marks)
    for row in rows:
        if len(row.marks) != width:
            cause = f"this row has {len(row.marks)} cells, and the first has {width}"
            raise Malformed(cause, row.line)
    if not solid:
        return [row.marks for row in _sparse_square(rows, title, stated)]
    if len(rows) != width:
        cause = f"it is {len(rows)} cells high and {width} wide, not square"
        several = len(rows) > width and len(rows) % width == 0
        line = rows[min(width, len(rows) - 1)].line
        raise Malformed(cause + " (a file holds one board)" * several, line)
    return [row.marks for row in rows]


def _solid_block(rows: list[_Row]) -> list[_Row] | None:
    """The rows without the empty rows and columns around them, if free cells are written out."""
    filled = [row for row in rows if not row.is_empty]
    if not filled or any(_EMPTY in row.marks.strip() for row in filled):
        return None
    if any(row.separated for row in filled):
        margins = {len(row.marks) - len(row.marks.lstrip()) for row in filled}
        dotted = sum("." in row.marks for row in filled)
        if len(margins) > 1 or dotted < 2 or len(filled[0].marks.strip()) < 2:
            return None
    return [_Row(row.line, row.marks.strip(), row.separated) for row in filled]


def _sparse_square(rows: list[_Row], title: _Row | None, stated: int | None) -> list[_Row]:
    """Free cells are empty, so an empty row may be a part of the board or a margin."""
    width = len(rows[0].marks)
    dotted = [i for i, row in enumerate(rows) if "." in row.marks]
    if dotted:
        top, bottom = dotted[0], dotted[-1] + 1
        left, right = rows[top].marks.index("."), rows[bottom - 1].marks.rindex(".") + 1
        inside = [_Row(row.line, row.marks[left:right], True) for row in rows[top:bottom]]
        cornered = 1 < bottom - top == right - left
        if cornered and _mark_count(inside) == _mark_count(rows):
            return inside
    if len(rows) != width:
        raise Malformed(f"it is {len(rows)} cells high and {width} wide, not square: {_CORNERS}")
    if stated is not None or (title and _heads_columns(title, width)):
        return rows
    if title and rows[0].is_empty:
        raise Malformed(f"this empty row may or may not be on the board: {_ADVICE}", rows[0].line)
    if not _shows_its_edges(rows):
        raise Malformed(
            f"it looks {width}x{width}, but a spreadsheet drops empty rows and columns at the "
            f"edges, so the board may be larger: {_ADVICE}"
        )
    return rows


def _heads_columns(title: _Row, width: int) -> bool:
    return title.separated and len(title.marks) == width and _EMPTY not in title.marks


def _shows_its_edges(rows: list[_Row]) -> bool:
    """Whether a square of cells cannot be what is left of a larger one."""
    if rows[-1].is_empty or all(row.marks[-1] == _EMPTY for row in rows):
        return True  # whatever saved it keeps empty edges
    corners = rows[0].marks[0] + rows[-1].marks[-1]
    cells = "".join(row.marks for row in rows)
    return any("." in marks and _EMPTY not in marks for marks in (corners, cells))


def _mark_count(rows: list[_Row]) -> int:
    return sum(len(row.marks) - row.marks.count(_EMPTY) for row in rows)


def _stated_size(title: str) -> int | None:
    """Contest inputs put the size on a line before the grid."""
    stated = re.fullmatch(r"(?i)\W*(?:n\s*=\s*)?([0-9]{1,9})\W*", title)
    return int(stated[1]) if stated else None


def _likelier_cause(error: Malformed, body: list[_Row], beside: list[_Row], rows: int) -> Malformed:
    """A first or last row with a typo in it was taken for a title, and spoilt the shape."""
    for row in beside:
        if len(body) < len(body[0].marks) <= len(row.marks) and _is_mostly_marks(row):
            return _stray(row)
    if 2 * sum(_is_mostly_marks(row) for row in body) < rows - 2:
        return NotABoard(str(error), error.line)
    return error


def _is_mistyped_row(row: _Row, n: int, width: int) -> bool:
    """Whether a title or a note is more likely a row, although the rest is square without it."""
    heads_columns = len(row.stray) > 1 and "." not in row.marks  # Q1,Q2,Q3,Q4
    as_wide = n == len(row.marks.strip()) or width == len(row.marks)
    return as_wide and not heads_columns and 2 * sum(map(row.marks.count, _MARKS)) > n


def _is_mostly_marks(row: _Row) -> bool:
    return 2 * sum(row.marks.count(mark) for mark in _MARKS + _EMPTY) > len(row.marks)


def _no_grid(rows: list[_Row]) -> Malformed:
    strays = [row for row in rows if row.stray]
    if not strays:
        return NotABoard("it is empty")
    near = [row for row in strays if _is_mostly_marks(row)]
    if 2 * len(near) > len(rows):
        return _stray(near[0])
    return NotABoard(f"it is not a grid, a .param, a .dzn or JSON; in a grid, {_LEGEND}")


def _stray(row: _Row) -> Malformed:
    return Malformed(f"{quoted(row.stray)} is not a cell: {_LEGEND}", row.line)


def _cells(rows: list[str], marks: str) -> list[Cell]:
    pattern = re.compile(f"[{marks}]")
    return [(r, match.start()) for r, row in enumerate(rows) for match in pattern.finditer(row)]
