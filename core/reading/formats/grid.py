"""Grid files: a character for each cell, or a spreadsheet's cells with separators between."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise
from string import ascii_lowercase

from nqsolve.board import Board, Cell, Rules
from nqsolve.errors import InputError
from nqsolve.reading.formats.captions import check_captions, marks_in
from nqsolve.reading.puzzle import check_cell_count
from nqsolve.reading.sizes import shape_of
from nqsolve.reading.text import Malformed, NotABoard
from nqsolve.wording import plural, quoted

MAX_LINES = 100_000
MAX_LINE_LENGTH = 1_000_000

_EMPTY = " "
_QUEENS, _BLOCKS = "Qq♛♕", "*xX#"
_MARKS = f".{_QUEENS}{_BLOCKS}"
_NOT_A_MARK = re.compile(f"[^{_MARKS}{_EMPTY}]")
_NOT_IN_A_ROW = re.compile(rf'[^-_{_MARKS}\s,;|"]')
_MAP_ROW = re.compile(r"(?=.*[.X@&])\S++")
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


def parse_grids(text: str, walls: bool = False) -> list[Board]:
    """One grid, or several with a blank line or a title between them."""
    if text.count("\n") > MAX_LINES:
        raise NotABoard(f"it has more than {MAX_LINES:,} lines, which no grid has")
    lines = text.replace("…", "...").split("\n")  # spreadsheets autocorrect three dots
    if max(map(len, lines)) > MAX_LINE_LENGTH:
        raise NotABoard(f"it has a line of over {MAX_LINE_LENGTH:,} characters")
    lines = list(map(_letters_as_queens, lines)) if walls else lines
    try:
        return _grids(lines)
    except Malformed:
        dotted = _with_dots(lines)
        if rectangles := _rectangles(dotted or lines, walls):
            return rectangles
        if dotted is None:
            raise
    return _grids(dotted)


def _letters_as_queens(line: str) -> str:
    """On a map, any letter but x is a queen. Words and headings have letters side by side."""
    letter = r"[a-wyzA-WYZ]"
    is_row = re.fullmatch(r"[a-zA-Z.*#@&?]*", marks := marks_in(line))
    is_word = re.search(letter * (3 if marks.count(".") > 1 else 2), marks)
    return re.sub(letter, "Q", line) if is_row and not is_word else line


def _rectangles(lines: list[str], walls: bool) -> list[Board]:
    """A square that has lost a row must not pass for one. So it takes walls, or a title: 6x8."""
    rows = [row for number, line in enumerate(lines, 1) if (row := _row(number, line))]
    boards, blocks, by_line = [], _blocks(rows), {row.line: row for row in rows}
    if all(len(block) == 1 for block in blocks) and blocks:  # a blank line after every row
        blocks = [[row for block in blocks for row in block]]
    for block in blocks:
        above = next((line for line in reversed(lines[: block[0].line - 1]) if line.strip()), "")
        shape, marks = shape_of(above.strip(',;|"\t')), [row.marks.strip() for row in block]
        if (not shape and not walls) or (shape and shape[0] == shape[1]):
            return []
        for row, own in zip(block, marks, strict=True):
            if len(own) != len(marks[0]) or _EMPTY in own:
                filled = len(own.replace(_EMPTY, ""))
                raise Malformed(
                    f"this row has {filled} cells, and the first has {len(marks[0])}", row.line
                )
        found = len(marks), len(marks[0])
        sizes = above.replace(",", " ").split()[:2]  # a map may be below its sizes, in either order
        if not shape and sizes and all(size.isdecimal() and len(size) < 4 for size in sizes):
            shape = None if {*map(int, sizes)} in ({*found}, {found[0]}) else (0, 0)
        for row in (by_line.get(block[0].line - 1), by_line.get(block[-1].line + 1)):
            if (
                row
                and row.stray
                and len(row.marks) == found[1]
                and _MAP_ROW.fullmatch(lines[row.line - 1].strip())
            ):
                raise _stray(row)
        if shape not in (None, found):
            raise Malformed(f"it says {above.strip()}, and the grid is {found[0]}x{found[1]}")
        try:
            boards.append(
                Board(found[0], _cells(marks, _QUEENS), _cells(marks, _BLOCKS), Rules(found[1]))
            )
        except InputError as error:
            raise Malformed(error, block[0].line) from None
    strays = [row for row in rows if row.stray]
    for row in strays if boards else []:
        if _is_mostly_marks(row):
            raise _stray(row)
        check_captions([(row.line, lines[row.line - 1])], boards, row.line > blocks[0][0].line)
    return boards


def _with_dots(lines: list[str]) -> list[str] | None:
    """The same grid, if it has - or _ for its free cells. Beside dots, those could be blocks."""
    marks = ["" if _NOT_IN_A_ROW.search(line) else marks_in(line) for line in lines] + [""]
    for i, row in enumerate(marks[:-1]):
        underlines = i and lines[i - 1].strip() and not marks[i - 1] and len(set(row)) == 1
        if underlines and len(row) != len(marks[i + 1]):
            marks[i] = ""
    free = [mark for mark in ".-_" if any(mark in row for row in marks)]
    if free not in (["-"], ["_"]) or not any(a and b for a, b in pairwise(marks)):
        return None
    return [s.replace(free[0], ".") if row else s for s, row in zip(lines, marks, strict=False)]


def _grids(lines: list[str]) -> list[Board]:
    rows = [row for number, line in enumerate(lines, 1) if (row := _row(number, line))]
    cells = "".join(row.marks for row in rows if not row.stray)
    check_cell_count(sum(map(cells.count, _QUEENS + _BLOCKS)))
    try:
        return [_board(rows, lines)]
    except Malformed:
        blocks = _blocks(rows)
        if len(blocks) < 2 or not any(map(_is_square, blocks)):
            raise
    return _several(rows, blocks, lines)


def check_hash_comments(text: str, n: int, only_size: bool) -> None:
    """Among assignments, refuse comments that may be rows which start with a blocked cell."""
    lines = enumerate(text.split("\n"), 1)
    hashed = (_row(number, line) for number, line in lines if line.lstrip(' \t"').startswith("#"))
    rows = [row for row in hashed if row and len(row.marks) > 1 and _is_mostly_marks(row)]
    widths = Counter(len(row.marks) for row in rows)
    for row in rows:
        width, is_rule = len(row.marks), not row.marks.strip("#")
        stacked = widths[width] > 2 and (only_size or width == n)
        if stacked or (width == n and not is_rule):
            cause = f"this may be a comment or a row, and the rows do not make a {n}x{n} grid"
            raise Malformed(f"{cause}: mend them, or start comments with % or $", row.line)


def _board(rows: list[_Row], lines: list[str], boards_in_file: int | None = None) -> Board:
    titles, body, notes = _sections(rows)
    stated = _stated_size(lines[titles[-1].line - 1]) if titles else None
    # A lone # or x in prose is no board.
    if not body or (len(body) == 1 and (titles or notes) and stated != 1):
        raise _no_grid(rows)
    beside = titles[-1:] + notes[:1]
    try:
        marks = _square(body, titles[-1] if titles else None, stated)
        if stated not in (None, n := len(marks), boards_in_file):
            raise Malformed(f"it says {stated}, and the grid is {n}x{n}", titles[-1].line)
    except Malformed as error:
        raise _likelier_cause(error, body, beside, len(rows)) from None
    board = Board(len(marks), _cells(marks, _QUEENS), _cells(marks, _BLOCKS))
    for row in titles + notes:
        if row.stray and _is_mistyped_row(row, n, len(body[0].marks)):
            raise _stray(row)
        _check_column_order(lines[row.line - 1], row.line, n)
    for captions in titles, notes:
        _check_no_other_grid(captions, lines)
        check_captions(
            [(row.line, lines[row.line - 1]) for row in captions], [board], captions is notes
        )
    return board


def _blocks(rows: list[_Row]) -> list[list[_Row]]:
    """The runs of rows that no title and no blank line interrupts."""
    cells = [row for row in rows if not row.stray]
    blocks = []
    for _, run in groupby(enumerate(cells), lambda item: item[1].line - item[0]):
        block = [row for _, row in run]
        if _solid_block(block):  # then an empty row of a spreadsheet is a blank line too
            blocks += [
                list(part) for empty, part in groupby(block, lambda r: r.is_empty) if not empty
            ]
        elif not all(row.is_empty for row in block):
            blocks.append(block)
    return blocks


def _is_square(block: list[_Row]) -> bool:
    rows = _solid_block(block) or block
    return 1 < len(rows) == len(rows[0].marks)


def _several(rows: list[_Row], blocks: list[list[_Row]], lines: list[str]) -> list[Board]:
    """Each block with the titles above it, and the last with the notes below it too."""
    index = {row.line: i for i, row in enumerate(rows)}
    boards, start = [], 0
    for block in blocks:
        first, end = index[block[0].line], index[block[-1].line] + 1
        titles = [row for row in rows[start:first] if row.stray]
        notes = [row for row in rows[end:] if row.stray] if block is blocks[-1] else []
        # A contest's input may start with the number of boards, and end with 0.
        try:
            boards.append(_board(titles + block + notes, lines, None if start else len(blocks)))
        except Malformed as error:
            raise Malformed(str(error), error.line or block[0].line) from None
        start = end
    if (
        titles
        and notes
        and all(_stated_size(lines[row.line - 1]) for row in (titles[-1], notes[0]))
    ):
        raise Malformed("this size has no grid below it", notes[0].line)
    return boards


def _check_no_other_grid(captions: list[_Row], lines: list[str]) -> None:
    """A square of other marks, such as 0 and 1, is a board that cannot be read, not a note."""
    for width, run in groupby(captions, lambda row: len(marks_in(lines[row.line - 1]))):
        rows = [row for row in run if row.stray]
        if 2 < width <= len(rows):
            raise _stray(rows[0])


def _check_column_order(caption: str, line: int, n: int) -> None:
    """Columns are read from the left, so headings such as d,c,b,a would give another board."""
    headings, in_order = re.findall(r"\w+", caption.lower()), list(ascii_lowercase[:n])
    if headings != in_order and sorted(headings) == in_order:
        raise Malformed("these columns are out of order: put column a on the left", line)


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
    table = min(len(rows), len(rows[0].marks)) if rows[0].separated else 0
    solid = None if stated == len(rows) == table else _solid_block(rows)
    if solid:
        # Whoever writes dots in every row of a board this large leaves no free cell empty.
        written_out = len(solid) >= 4 and all("." in row.marks for row in solid)
        if stated is None and not written_out and len(solid) == len(solid[0].marks) < table:
            raise _two_sizes(len(solid), table)
        rows = solid
    width = len(rows[0].marks)
    for row in rows:
        if len(row.marks) != width:
            cause = f"this row has {len(row.marks)} cells, and the first has {width}"
            raise Malformed(cause, row.line)
    if not solid:
        return [row.marks for row in _sparse_square(rows, title, stated)]
    if len(rows) != width:
        cause = f"it is {plural(len(rows), 'cell')} high and {width} wide, not square"
        if len(rows) > width and len(rows) % width == 0:
            cause += " (if these are several boards, put a blank line between them)"
        else:
            cause += f" (if it is meant so, put {len(rows)}x{width} on a line above it)"
        raise Malformed(cause, rows[min(width, len(rows) - 1)].line)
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
    if dotted and not stated == len(rows) == width:
        top, bottom = dotted[0], dotted[-1] + 1
        left, right = rows[top].marks.index("."), rows[bottom - 1].marks.rindex(".") + 1
        inside = [_Row(row.line, row.marks[left:right], True) for row in rows[top:bottom]]
        cornered = 1 < bottom - top == right - left
        if cornered and _mark_count(inside) == _mark_count(rows):
            # With room around them, the dots may be free cells of a larger board.
            room = width if _heads_columns(title, width) else min(len(rows), width)
            if room > len(inside) and stated is None:
                raise _two_sizes(len(inside), room)
            return inside
    if len(rows) != width:
        shape = f"{plural(len(rows), 'cell')} high and {width} wide"
        raise Malformed(f"it is {shape}, not square: {_CORNERS}")
    if stated is not None or _heads_columns(title, width):
        return rows
    if title and rows[0].is_empty:
        raise Malformed(f"this empty row may or may not be on the board: {_ADVICE}", rows[0].line)
    if not _shows_its_edges(rows):
        raise Malformed(
            f"it looks {width}x{width}, but a spreadsheet drops empty rows and columns at the "
            f"edges, so the board may be larger: {_ADVICE}"
        )
    return rows


def _two_sizes(inner: int, outer: int) -> Malformed:
    return Malformed(
        f"its dots mark out a board of size {inner}, and its empty cells one of size {outer}: "
        "put the size on a line above it"
    )


def _heads_columns(title: _Row | None, width: int) -> bool:
    if title is None:
        return False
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
