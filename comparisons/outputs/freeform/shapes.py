"""Whatever has the shape of a board. All else is text, so no character is lost.

Numbers are a list when the same text stands between each two of them, and cells when that text
repeats after every second or third. It may be a comma, a line end or a sentence in any language.
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from nqsolve.board import Board
from nqsolve.notation import column_of

ROW, END = "\ue000", "\ue001"  # around a row of marks, which is then one token
WRAP = "\v"  # a line end inside a list
QUEENS = frozenset("Qq♛♕👑")
LETTER = re.compile(r"[^\W\d_]")
CLOCK = r"[0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?"
FRACTION = r"(?<![0-9.])[0-9]++(?:\.[0-9]++(?!\.[0-9])(?:e-[0-9]+)?|e-[0-9]+)"

_EMPTY = r"(?<![\w\]])(?:\[ *\]|\{ *\}|\( *\))"
_TOKEN = re.compile(
    rf"({ROW}[^{END}]*{END}|{_EMPTY}|(?=[-0-9])(?:{CLOCK}|{FRACTION}|(?:(?<![\w)\]-])-)?[0-9]+))"
)
_TYPES = re.compile(r"(?:np\.)?u?int\d*\((-?\d+)\)|, dtype=\w+|array(?:\dd\([\d., ]+|\(\d+\))")
_INNERMOST = re.compile(r"[\[({]([^\[\](){}\ue000]*+)[\])}]")
_MARK = re.compile(r"(?i)\S?|([^\w\s]|_)\1|q\d+|-1|[01]\.0?|true|false|none|null|queen|empty")
_LABEL = re.compile(r"(?i)[\W_]*?(?:row\W*)?\d+ ?[\s|:)](.*?)(?:\| ?\d+|\s\d+)?[\s|]*")
_PROMPT = re.compile(r"[\W\d_]*+[^\W\d_].*(?:[:?>]|(?<!\d)=) ?")
_FEN = re.compile(r"((?:[\dQq]+/)*\d*[Qq][\dQq/]*|\d+(?:/[\dQq]+){2,})(?: [wb] - - \d+ \d+)?")
_DIGITS = re.compile(r"""(^\W*|(?:\d|(?i:solution|board|enter\b.*)):\s*|["'])(\d+)(?=["']|\W*$)""")
_SQUARE = r"""(?:q(\d+)=)?([a-z]{1,%d})(\d{1,4})\b"""


class Kind(Enum):
    ROW = auto()  # its values are marks
    LIST = auto()
    CELLS = auto()  # pairs, counted from 0 or 1
    SQUARES = auto()  # pairs that were named as in chess


class Shape(NamedTuple):
    kind: Kind
    start: int
    end: int
    values: Sequence[Any]
    worded: bool = False  # words or line ends stand between its numbers
    axes: str = ""  # the words before the first cell's two numbers, with a / between them
    labels: Sequence[int] = ()


def marked(line: str, board: Board) -> str:
    """The line with its rows of marks set apart, and each string of digits spelt out as a list."""
    width = board.width
    if "int" in line or "array" in line:
        line = _TYPES.sub(lambda match: match[1] or "", line)
    if len(line) > 16 * width + 1_000 or not width:
        return line
    if (label := _LABEL.fullmatch(line)) and re.search(r"\d ?[|:)]", line[: label.start(1)]):
        digits = re.findall(r"\w+", label[1])
        line = label[1] if len(digits) == width > 2 and {*digits} <= {"0", "1"} else line
    if (fen := _FEN.fullmatch(line.strip())) and ("/" in line or " " in fen[0]):
        ranks = (re.sub(r"\d{1,4}", lambda run: "." * int(run[0]), r) for r in fen[1].split("/"))
        return "".join(ROW + rank + END for rank in ranks)
    prompt = _PROMPT.match(line)
    for start in (0, prompt.end()) if prompt else (0,):
        if _is_row(line[start:], width):
            if (
                len(marks := squares(line[start:], width)) == board.n * width > width
            ):  # a whole grid
                rows = (" ".join(marks[at : at + width]) for at in range(0, len(marks), width))
                return line[:start] + "".join(ROW + row + END for row in rows)
            return line[:start] + ROW + line[start:] + END

    def spelt(match: re.Match[str]) -> str:
        digits = match[2]
        is_list = len(digits) == width > 1 and (int(max(digits)) <= width or digits[0] == "0")
        is_list |= len(digits) > 2 and digits[0] == "0"
        return f"{match[1]}[{' '.join(digits)}]" if is_list else match[0]

    return _DIGITS.sub(spelt, line) if re.search(r"\d\d", line) else line


@lru_cache(1 << 12)
def squares(row: str, width: int) -> tuple[str, ...]:
    """The marks of a drawn row, or none if it cannot be one. A blank square is ""."""
    ways = [row]
    if (label := _LABEL.fullmatch(row)) and not re.search(r"\d", label[1]):
        ways.append(label[1])
    found = [marks for way in ways for marks in _splits(way) if _are_marks(marks)]
    if ways[1:] and QUEENS.intersection(row) and label and label[1].strip() in QUEENS:
        return (label[1].strip(),)
    return tuple(max([[], *found], key=lambda marks: (len(marks) == width, len(marks))))


def _splits(row: str) -> Iterator[list[str]]:
    row = row.strip()
    if re.fullmatch(r"(?:[\[(][^\[\]()]{1,3}[\])] ?){2,}", row):
        yield [box.strip() for box in re.findall(r"[\[(](.*?)[\])]", row)]
    row = re.sub(r"""^[\[({ ]+|[\])} ]+[,;]?$|(?<=["']),$""", "", row)
    if row.count("|") > 1:
        yield [box.strip("'\" \t") for box in row.replace("||", "|").strip("|").split("|")]
    if "," in row:
        yield [field.strip("'\" \t\n") for field in row.split(",")]
    words = re.sub(r"""[|,"']""", " ", row).split()
    yield words
    characters = [*"".join(words)]
    is_word = "".join(words).isalpha() and not ({*characters} <= {*"xXoO"} or "Q" in characters)
    if (
        not is_word
        and "," not in row
        and len({*characters}) <= 2 + any(map(QUEENS.__contains__, row))
    ):
        yield characters


def _are_marks(marks: list[str]) -> bool:
    kinds = {*marks}
    return all(map(_MARK.fullmatch, kinds)) and sum(not is_queen(m) for m in kinds) <= 3


def is_queen(mark: str) -> bool:
    return mark[:1] in QUEENS or mark.lower() == "true"


@lru_cache(1 << 12)
def _is_row(text: str, width: int) -> bool:
    if re.fullmatch(r"""[-\s,;|:/>.\[\](){}"']*(?:\d+[-\s,;|:/>.\[\](){}"']*+){2,}+""", text):
        return False  # only the whole output can show whether numbers are a row
    marks = squares(text, width)
    if re.search(r"[Qq](?:_\d|\d+\W*[:=])", text):
        return False
    if any(mark[:1] in QUEENS for mark in marks):
        return len(marks) > 1 or width == 1 or marks[0] in QUEENS
    if any(map(str.isdigit, text)) and (len(marks) < 3 or len({*marks}) > 2):
        return False
    return len(marks) == width > 1 or (len(marks) > 3 and len({*marks}) == 2)


def with_brackets_marked(text: str, width: int) -> str:
    """A list may run over several lines, and one line may hold many rows."""

    def marked_group(match: re.Match[str]) -> str:
        inside = match[1]
        if re.fullmatch(r"[-\d\s,.]*", inside) and re.search(r"\d", inside):
            return match[0].replace("\n", WRAP)
        items = re.findall(r"[^,\n]*[^,\s][^,\n]*", inside)
        if items and all(len(squares(item, width)) > 1 for item in {*items}):
            rows = items
        elif _is_row(inside, width) and (len(items) > 1 or " " in inside or width == 1):
            rows = [inside.replace("\n", "")]
        elif items and all(re.fullmatch(r"""\s*["']\d+["']\s*""", item) for item in items):
            return re.sub(rf"""["'](\d{{{max(width, 2)}}})["']""", _spaced, match[0])
        else:
            return match[0]
        if not all(_is_row(row, width) for row in {*rows}):
            return match[0]
        return "".join(ROW + row + END for row in rows) + "\n" * inside.count("\n")

    parts = re.split(f"({ROW}[^{END}]*{END})", text) if re.search(r"[\[({]", text) else [text]
    parts[::2] = [_INNERMOST.sub(marked_group, part) for part in parts[::2]]
    return "".join(parts)


def _spaced(digits: re.Match[str]) -> str:
    return f"[{' '.join(digits[1])}]"


def shapes_in(text: str, board: Board) -> Iterator[Shape]:
    """In order. Lists and cells come whole, and may be too short for a board, or hold several."""
    start = 0
    square = _SQUARE % (1 + (board.width > 26) + (board.width > 702))
    gap = r"\s,;\"'-" if board.total else r" \t,;\"'-"  # only a line end can then end a board
    chess = rf"""(?i)(?<![\w\ue000]){square}(?:[{gap}]{{1,20}}{square})*+(?![^\ue000\n]*{END})"""
    for match in re.finditer(chess, text) if re.search(r"[A-Za-z]\d", text) else ():
        named = re.findall(square, match[0].lower())
        cells = [(board.n - int(rank), column_of(file)) for _, file, rank in named]
        files = {column for _, column in cells}
        is_spread = 0 in files or not (board.by_rows and board.n == board.width)  # so not c0 c1 c2
        if max(files) < board.width and len(cells) >= min(3, board.total or 1) and is_spread:
            yield from _runs(text[start : match.start()], start, board)
            labels = [int(label) for label, _, _ in named if label]
            yield Shape(Kind.SQUARES, match.start(), match.end(), cells, labels=labels)
            start = match.end()
    yield from _runs(text[start:], start, board)


@lru_cache(1 << 12)
def _value(token: str) -> int | None:
    return int(float(token)) if re.fullmatch(r"-?[0-9]{1,9}(?:\.0+)?", token) else None


@lru_cache(1 << 12)
def _joint(text: str) -> str:
    """What stands between two numbers, whatever its padding."""
    return re.sub(r"[^\S\n]+", "", text) or " "


def _runs(text: str, offset: int, board: Board) -> Iterator[Shape]:
    parts = _TOKEN.split(text)
    tokens, ends = parts[1::2], list(accumulate(map(len, parts), initial=offset))
    values: list[Any] = [*map(_value, tokens), None]
    joints = [*map(_joint, parts[::2]), "", "", ""]  # joints[i] comes before tokens[i]
    at = stop = 0
    most = 6 * (queens := board.total or len(tokens) + 1) * (1 + 9 // queens)  # in one shape
    while at < len(tokens):
        if values[at] is None:
            if tokens[at][0] == ROW:
                marks = squares(tokens[at][1:-1], board.width)
                yield Shape(Kind.ROW, ends[2 * at + 1], ends[2 * at + 2], marks)
            elif tokens[at][0] in "[{(":
                yield Shape(Kind.LIST, ends[2 * at + 1], ends[2 * at + 2], ())
            at += 1
            continue
        if stop <= at:
            stop = values.index(None, at)
        end, joint = at + board.n, joints[at + 1]
        is_even = (
            end <= stop
            and joint in (" ", ",")
            and joint != joints[end]
            and joints[at + 1 : end] == [joint] * (board.n - 1)
            if board.n < 100
            else False
        )
        if is_even and 2 < board.n == board.width:  # by far the commonest
            yield Shape(Kind.LIST, ends[2 * at + 1], ends[2 * end], values[at:end])
            at = end
            continue
        period, end = _period(joints, values, at, min(stop, at + most), board.n * board.by_rows)
        label = joints[at + period].rpartition("\n")[2] if "\n" in joints[at + period] else ""
        if end > at + period and LETTER.search(label) and not joints[at].endswith(label):
            at += 1  # the first number has another label than those that follow it
            continue
        numbers, between = values[at:end], joints[at + 1 : min(end, at + period + 1)]
        span = ends[2 * at + 1], ends[2 * end]
        shape = _shape(numbers, period, span, joints[at], between, joints[end], board)
        if shape:
            yield shape
        at = end if shape else max(at + 1, end - period)


def _period(joints: list[str], values: list[Any], at: int, stop: int, n: int) -> tuple[int, int]:
    """After how many numbers the text between them repeats, and where it stops doing so."""
    first, end = joints[at + 1], at + 1
    while end < stop and joints[end] == first:
        end += 1
    if end - at > 2 or (end - at == 2 == n and first in (" ", ",")):
        return 1, end
    if n == 1 and joints[at + 1 : at + 3] == ["=", ":"] and stop > at + 2:
        return 3, at + 3
    for period in 2, 3:
        inner, outer, last = joints[at + 1 : at + period], joints[at + period], at + period
        while (
            last + period <= stop
            and joints[last] == outer
            and joints[last + 1 : last + period] == inner
        ):
            last += period
        # With a number to spare, the cells may start one later.
        spare = last < len(values) and values[last] is not None and joints[last] == outer
        if last > at + period and spare and _looseness(first) > _looseness(outer):
            continue
        if last > at + period:
            return period, last
    return 1, at + 1 if "\n" in first else end


def _looseness(joint: str) -> tuple[bool, ...]:
    return "\n" in joint, bool(re.search(r"[\])}](?![=:])", joint)), joint not in "-:/"


def _shape(
    numbers: list[int],
    period: int,
    span: tuple[int, int],
    before: str,
    between: list[str],
    after: str,
    board: Board,
) -> Shape | None:
    inner = "".join(between[: max(1, period - 1)])
    worded = "\n" in inner or bool(LETTER.search("".join(between)))
    worded |= not board.total and "\n" in "".join(between)  # it may be a solution on each line
    bracketed = before.endswith(("[", "(", "{")) and after.lstrip(",").startswith(("]", ")", "}"))
    size, side = len(numbers), max(board.n, board.width)
    if size == 2 and board.total in (1, None) and "\n" not in inner:  # a cell that stands alone
        alone = bracketed or (inner in "-:" and not LETTER.search(before.rpartition("\n")[2]))
        period = 2 if (alone or "col" in inner.lower()) and max(numbers) <= side else 1
    if period == 1 and not worded:
        plain = (
            size == board.n == 2 and inner in " ," and (numbers != [2, 0] or side > 2)
        )  # that is n and its count
        listed = bracketed and (size == 2 or size == side == 1 or before.endswith("[["))
        small = sum(number <= max(2 * side, size) for number in numbers) * 2 > size
        is_list = plain or ((listed or size > 2) and (small or size == board.n))
        return Shape(Kind.LIST, *span, numbers) if is_list else None
    queens = board.n if period == 1 else board.total or size // period
    if worded and (size // period % max(1, queens) or size // period < min(3, queens)):
        return None
    if period == 1:
        counts = {after - before for before, after in pairwise(numbers)}
        is_list = len(counts) > 1 and min(numbers) >= -1 and max(numbers) <= side
        return Shape(Kind.LIST, *span, numbers, True) if is_list else None
    rows, columns = numbers[period - 2 :: period], numbers[period - 1 :: period]
    if max(*rows, *columns) > (side if worded else 2 * side) or (
        board.by_rows and columns[:3] == [1, 0, 0]
    ):
        return None  # such as a table of counts
    words = [joint.rpartition("\n")[2].lower() for joint in [before, *between][period - 2 : period]]
    labels = numbers[::3] if period == 3 and between[0] == "=" else []
    cells = list(zip(rows, columns, strict=True))
    return Shape(Kind.CELLS, *span, cells, worded, "/".join(words), labels)
