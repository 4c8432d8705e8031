"""Grids of letters or numbers: regions, Star Battle files, the lizards input, and weights."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, groupby, pairwise
from typing import NamedTuple

from nqsolve.board import MAX_PUZZLE_SIZE, Board, Region, Rules
from nqsolve.errors import InputError
from nqsolve.reading.formats.captions import check_captions, is_row
from nqsolve.reading.puzzle import check_board_count
from nqsolve.reading.text import Malformed
from nqsolve.wording import plural, quoted

_NAME = re.compile(r"[^\W\d_]|[0-9]{1,3}(?:\.0)?")
_WEIGHT = re.compile(r"[-+−]?[0-9]{1,18}(?:[.,][0-9]+)?(?:[eE][-+]?[0-9]{1,2})?")
_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNT = rf"\b([0-9]{{1,2}}|{'|'.join(_COUNTS)})"
_STARS = re.compile(
    rf"{_COUNT}[\s-]*+(?:stars?\b|[★⭐*](?![\s*]*[0-9*])|not touch|(?:queens )?(?:per|in each) )"
    rf"|\b(?:stars(?: per \w++)?\W++|k\s*+[=:]\s*+){_COUNT}\b|^[^★⭐0-9]*+([★⭐]++)[^★⭐]*+$"
)
_NOT_STARS = re.compile(  # a rating, or the 3 of "No. 3 Star Battle"
    r"(?:difficulty|rating)\W*?[0-9★⭐][^,;]*+|(?:level|puzzle|no\.|#)\s*+[0-9]++(?!\s*+stars)"
)
_SIZES = re.compile(  # "8", "8 8", "6x8", or Star Battle's "10 2" and "10 10 2"
    r"(?i)(?:star battle\W*+)?([0-9]{1,3})(?:[\s,;x×]+([0-9]{1,3})(?:[\s,;]+([0-9]))?)?"
    r"[\s,;]*+(?:#.*)?"
)
_LIST = re.compile(r"\s*+(?:\w++\s*+=\s*+)?[\[(](.*)[\])][\s;]*+", re.DOTALL)
_LIZARDS = re.compile(r"([0-9]{1,9})\n([0-9]{1,9})\n([0-9\n]++)")


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]


def parse_lizards(text: str) -> Board | None:
    """A method's name, n, the number of queens, and rows in which 0 is free and 2 is a wall."""
    rows = list(_rows(text, whole_words=True))
    lines = ["".join(row.cells) for row in rows]
    body = list(dropwhile(lambda line: not line.isdigit(), lines))
    is_named = re.fullmatch(r"(?i)[a-z][\w*-]*+", "".join(lines[: len(lines) - len(body)]))
    if not is_named or not (match := _LIZARDS.fullmatch("\n".join(body))):
        return None
    n, grid = int(match[1]), match[3].split()
    if len(others := {*match[3]} - {*"012\n"}) > 1 or (others and "0" not in match[3]):
        return None
    for row, cells in zip(rows[-len(grid) :], grid, strict=True):
        if unknown := cells.strip("012"):
            mark = quoted(next(mark for mark in unknown if mark not in "012"))
            raise Malformed(f"{mark} is not a cell: use 0 for free and 2 for a wall", row.line)
        if len(cells) != n:
            raise Malformed(f"this row has {plural(len(cells), 'cell')}, and it says {n}", row.line)
    if len(grid) != n:
        raise Malformed(f"it says {n}, and the grid has {plural(len(grid), 'row')}", rows[-1].line)
    marks = [((r, c), mark) for r, cells in enumerate(grid) for c, mark in enumerate(cells)]
    queens, walls = ([cell for cell, mark in marks if mark == kind] for kind in "12")
    try:
        return Board(n, queens, walls, Rules(walls=True, queens=int(match[2])))
    except InputError as error:
        raise Malformed(error) from None


def parse_regions(text: str) -> list[Board] | None:
    """One or more grids with a letter or a number for each cell. None if it tries to be none."""
    rows = list(_rows(_unlisted(text)))
    if board := _exactly(rows):
        return [board]
    blocks = []
    for is_grid, run in groupby(rows, _has_names):
        block = list(run)
        # Blank lines part one grid from the next, unless they part every row from the next.
        parts = groupby(enumerate(block), lambda item: item[1].line - item[0])
        pieces = [[row for _, row in part] for _, part in parts]
        is_several = sum(len(piece) >= len(piece[-1].cells) > 1 for piece in pieces) > 1
        blocks += [piece for piece in (pieces if is_several else [block]) if is_grid and piece[1:]]
    blocks = [block for block in blocks if len(block) > 2]
    if not any(map(_is_patchwork, blocks)):
        return None
    check_board_count(len(blocks))
    boards, start, place = [], 0, {row.line: index for index, row in enumerate(rows)}
    for block in blocks:
        end = len(rows) if block is blocks[-1] else place[block[-1].line] + 1
        boards.append(_board(block, rows[start:end]))
        start = end
    if any(board.rules.stars > 1 for board, _ in boards) and not all(said for _, said in boards):
        raise Malformed("only some of its grids say how many stars: say it above each one")
    return [board for board, _ in boards]


def parse_weights(text: str, n: int, width: int) -> list[list[int]]:
    """A number for each cell of a board of this shape. Titles and headings are passed over."""
    rows = list(_rows(_unlisted(text), whole_words=True))
    numeric = [
        i
        for i, row in enumerate(rows)
        if 2 * sum(map(bool, map(_WEIGHT.fullmatch, row.cells))) > len(row.cells)
    ]
    rows = rows[numeric[0] : numeric[-1] + 1] if numeric else rows
    if len(rows) > n and rows[0].cells in ([str(n)], [str(n), str(width)]):
        rows = rows[1:]
    rows = _without_headings(rows, n, width)
    has_decimals = all("." in cell for row in rows for cell in row.cells)
    weights = [[_weight(cell, row.line, has_decimals) for cell in row.cells] for row in rows]
    for row in rows:
        if len(row.cells) != width:
            cause = f"this row has {plural(len(row.cells), 'weight')}, and the board is {n}x{width}"
            raise Malformed(cause, row.line)
    if len(rows) != n:
        raise Malformed(
            f"it has {plural(len(rows), 'row')} of weights, and the board is {n}x{width}"
        )
    return weights


def _weight(cell: str, line: int, has_decimals: bool) -> int:
    if not has_decimals and re.fullmatch(r"\W?[0-9]{1,3}[.,][0-9]{3}", cell):
        raise Malformed(f"{quoted(cell)} may have decimals or thousands: use plain digits", line)
    number = cell.replace("−", "-").replace(",", ".")
    if not _WEIGHT.fullmatch(cell) or not float(number).is_integer():
        raise Malformed(f"{quoted(cell)} is not a weight: use whole numbers", line)
    return int(float(number))


def _unlisted(text: str) -> str:
    """A list of rows from JSON or Python, with a line for each row."""
    if not (listed := _LIST.fullmatch(text)) or re.search(r"[{#:]", text):
        return text
    row = r"[\[(][^\[\]()]*+[\])]" if re.search(r"[\[(]", listed[1]) else r"""["'][^"']*+["']"""
    if re.sub(row, "", listed[1]).strip(", \t\r\n"):
        return text
    return "\n".join(" ".join(each[1:-1].split()) for each in re.findall(row, listed[1]))


def _rows(text: str, whole_words: bool = False) -> Iterator[_Row]:
    """The lines that hold anything. An empty cell between two others stays, as a fault."""
    for number, line in enumerate(text.split("\n"), 1):
        bare = re.sub(r"""["'\[\]]""", "", line).strip(",;|\t \r\xa0")
        numbered = re.fullmatch(r"([0-9]{1,3})[\s:|.)]++((?:[A-Z] ?+){3,}+)", bare)
        if numbered and not _STARS.search(bare.lower()):
            bare = " ".join([numbered[1], *numbered[2]])
        separator = next((s for s in ";\t|," if s in bare), None)
        cells = [cell.strip() for cell in bare.split(separator)]
        if cells:
            yield _Row(
                number, line, list(cells[0]) if len(cells) == 1 and not whole_words else cells
            )


def _exactly(rows: list[_Row]) -> Board | None:
    """A bare grid as nqsolve writes one, which may be too small to show any patches."""
    head = rows and re.fullmatch(r"([0-9]{1,3}) ([0-9]{1,3}) ([1-9])", rows[0].text.strip())
    n, width, stars = map(int, head.groups()) if head else (len(rows), len(rows), 1)
    grid = [row.cells for row in rows[bool(head) :]]
    names = {name for cells in grid for name in cells}
    if names == {chr(ord("A") + k) for k in range(min(n, width, 26))}:
        with suppress(InputError):
            return Board(n, rules=Rules(width, regions=grid, stars=stars))
    return None


def _has_names(row: _Row) -> bool:
    names = sum(_NAME.fullmatch(cell) is not None for cell in row.cells[: MAX_PUZZLE_SIZE + 1])
    return 2 * names > min(len(row.cells), MAX_PUZZLE_SIZE + 1)


def _is_patchwork(block: list[_Row]) -> bool:
    """Whether names come in patches or fill a square, unlike prose or a list of solutions."""
    grid = [row.cells for row in block]
    alike = [a == b for line in (*grid, *zip(*grid, strict=False)) for a, b in pairwise(line)]
    names = {name for cells in grid for name in cells if _NAME.fullmatch(name)} - {*"QqXx"}
    is_square = all(len(cells) == len(grid) for cells in grid) and len(names) <= len(grid)
    is_wide = sum(len(cells) > 2 for cells in grid) > 2
    in_patches = 5 * sum(alike) >= len(alike) and any(len({*cells}) < len(cells) for cells in grid)
    return is_wide and len(names) > 1 and names != {*"01"} and (in_patches or is_square)


def _board(block: list[_Row], around: Sequence[_Row]) -> tuple[Board, bool]:
    """`around` is the block with its titles and notes. Also tells whether they give the stars."""
    width = Counter(len(row.cells) for row in reversed(block)).most_common(1)[0][0]
    n, stars = width, set()
    for row in [row for row in around if row.line <= block[2].line]:
        head = _SIZES.fullmatch(row.text.strip())
        sizes = [int(size) for size in head.groups() if size] if head else []
        if sizes[:1] == [width] and sum(sizes[1:]) <= width / 3 and len(sizes) < 3:
            sizes.insert(0, width)
        if sizes[1:2] == [width] and (len(row.cells) != width or len(block) > sizes[0]):
            n, stars = sizes[0], {*sizes[2:]}
            block = [each for each in block if each.line > row.line]
            around = [each for each in around if each is not row]
            break
    if n == width and len(block) <= width and _counts([row.cells[0] for row in block[1 - width :]]):
        numbered = len(block) < width or _counts(block[0].cells[1 - width :])
        n = width = width - numbered  # the first column only numbers the rows
    grid = _without_headings(block, n, width)
    while len(grid) > n and (_is_word(grid[0], grid[1:]) or _is_word(grid[-1], grid[:-1])):
        grid = grid[1:] if _is_word(grid[0], grid[1:]) else grid[:-1]
    for row in grid:
        if wrong := [cell for cell in row.cells if not _NAME.fullmatch(cell)]:
            mark = quoted(wrong[0]) if wrong[0] else "an empty cell"
            raise Malformed(f"{mark} is not a region: use a letter or a number", row.line)
        if len(row.cells) != width:
            cause = f"this row has {plural(len(row.cells), 'cell')}, and the others have {width}"
            raise Malformed(cause, row.line)
    if len(grid) != n:
        shape = f"the regions are {plural(len(grid), 'cell')} high and {width} wide"
        cause = f"it says {n}x{width}, and {shape}" if n != width else f"{shape}, not square"
        raise Malformed(cause, block[-1].line if block else None)
    lines = {row.line for row in grid}
    captions = [(row.line, row.text) for row in around if row.line not in lines]
    for line, text in captions:
        if is_row(text, width) and re.search("[^#*]", text.strip()):
            raise Malformed("givens and blocked cells cannot be in a file of regions", line)
        if re.fullmatch(r"[\s,;]*+(?:[0-9]{1,2}\b[\s,;x×]*+){1,3}", text):
            cause = f"{quoted(text.strip())} is not the size of this {n}x{width} grid"
            raise Malformed(f"{cause}: write {n} {width} and the stars, on one line", line)
        for before, after, drawn in _STARS.findall(
            _NOT_STARS.sub("", text.lower().replace("_", " "))
        ):
            stars.add(len(drawn) or _COUNTS.get(before + after) or int(before + after))
        if len(stars) > 1:
            raise Malformed(f"it says both {min(stars)} and {max(stars)} stars", line)
    try:
        regions = _names(grid, min(n, width))
        board = Board(n, rules=Rules(width, regions=regions, stars=max(stars, default=1)))
    except InputError as error:
        raise Malformed(error) from None
    for below in False, True:
        check_captions([c for c in captions if (c[0] > grid[0].line) == below], [board], below)
    return board, bool(stars)


def _names(grid: list[_Row], needed: int) -> list[list[Region]]:
    """Letter case tells regions apart only if the count then comes out right."""
    names: list[list[Region]] = [
        [cell if cell.isalpha() else int(float(cell)) for cell in row.cells] for row in grid
    ]
    if len(set().union(*names)) == needed:
        return names
    return [[name.upper() if isinstance(name, str) else name for name in row] for row in names]


def _without_headings(rows: list[_Row], n: int, width: int) -> list[_Row]:
    """A spreadsheet may number or letter the columns above the grid, and the rows beside it."""
    if len(rows) == n + 1 and _counts(rows[0].cells[-width:]):
        rows = rows[1:]
    if all(len(row.cells) == width + 1 for row in rows) and _counts([r.cells[0] for r in rows]):
        return [row._replace(cells=row.cells[1:]) for row in rows]
    return rows


def _counts(cells: list[str]) -> bool:
    """Whether they run 0, 1, 2 or 1, 2, 3 or a, b, c, or the other way."""
    runs = ([f"{k + start}" for k in range(len(cells))] for start in (0, 1))
    letters = [chr(ord("a") + k) for k in range(len(cells))]
    given = [cell.lower() for cell in cells]
    return len(cells) > 1 and any(run in (given, given[::-1]) for run in (*runs, letters))


def _is_word(row: _Row, others: list[_Row]) -> bool:
    """Whether it is a title such as "Puzzle", and no row of the grid."""
    names = {name for other in others for name in other.cells}
    foreign = sum(cell not in names for cell in row.cells)
    return 2 * foreign >= len(row.cells) and 2 * len(set(row.cells)) > len(row.cells)
