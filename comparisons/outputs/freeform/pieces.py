"""The pieces that output is made of: a list of numbers, a row of a grid, some cells, or text."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from nqsolve.board import Cell
from nqsolve.comparisons.outputs.freeform.counts import GROUPED
from nqsolve.notation import column_of
from nqsolve.reading.formats.fen import fen_rows


class Numbers(NamedTuple):
    """A list of columns, or a row of a grid of 0 and 1."""

    values: Sequence[int]
    run_together: bool = False
    labels: Sequence[int] | None = None
    as_text: str = ""  # 92, 14 200 or 8 92: no board, but perhaps a row of a table


class Marks(NamedTuple):
    """A row of a grid, in lower case."""

    values: Sequence[str]
    bare: bool = False  # one mark throughout, such as ----, so it may be a separator


class Cells(NamedTuple):
    """Queens by row and column: a whole board, or one queen on a line of her own."""

    values: Sequence[Cell]
    labels: Sequence[int] | None = None
    is_chess: bool = False  # so there is no doubt about the first row and column


class Text(NamedTuple):
    words: str
    is_heading: bool = False  # it shares its line, or its brackets, with a board


class Break(Enum):
    GAP = auto()  # a blank line or a separator
    END = auto()  # a closing bracket, by which any board must be whole


Data = Numbers | Marks | Cells
Record = Data | Text | Break

QUEENS = "q♛♕👑👸"
EMPTY_MARKS = ".-_0·□⬜░○☐"
_MARK = r"(?:[-._01qxo*#@+]|[·•\u2190-\u2bff\U0001f300-\U0001faff])"  # or any pictogram
_ONE_MARK, _RUN_OF_MARKS = re.compile(rf"q\d{{1,9}}|{_MARK}"), re.compile(f"{_MARK}+")
_GAP = r"[\s,;|]"
_NUMBER_LIST = re.compile(rf"(?:{_GAP}*+-?\d{{1,18}}(?:\.0*+)?(?={_GAP}|$))++{_GAP}*+")
_CHAIN = re.compile(r"\d{1,9}(?:(?: ?-> ?| - |-)\d{1,9}){2,}+(?: ?->?)?")  # 1 -> 3 -> 0 -> 2
_ONE_NUMBER = re.compile(rf"-?(?:\d+|(?!.*\.)(?:{GROUPED}))")
_SIZE_AND_COUNT = re.compile(r"(\d\d?)\s+([1-9]\d{0,2}(?:[, ]\d{3}){1,9})")
_LABEL = r"(?:q(\d{1,9})\s?=\s?)?"
_PAIR = re.compile(rf"{_GAP}*+{_LABEL}(\d{{1,9}})(?:: ?|[-/]| ?-> ?)(\d{{1,9}})(?!\d)")
_POINT = re.compile(
    rf"{_GAP}*+()(?:point|pos|position|queen|cell) (\d{{1,9}}) (\d{{1,9}})(?!\d)"
)  # as in Haskell
_SQUARE = re.compile(rf"{_GAP}*+{_LABEL}([a-z]{{1,6}})(\d{{1,9}})(?!\d)")
_FIGURE = re.compile(
    r"[#-][01]+\.?|[01]+\.[01]+|[01]{2,}\.|[01]+(?:-|[-=*#]{10,})"
)  # made of marks too


def parse_record(text: str, n: int) -> Data | None:
    """The record that is the whole of `text`, which has no brackets or heading."""
    text = text.replace('"', "").replace("'", "").lower()
    if ("true" in text or "false" in text) and (n == 1 or len(text.split()) + text.count(",") > 1):
        text = re.sub(r"(true|false)(?!\.)", lambda match: str(int(match[0] == "true")), text)
    word = text.strip(" \t,;")
    if n == 1 and word in ("0: 0", "1: 0"):  # a cell, or a number after a heading: no empty row
        return Cells([(0, 0)]) if word == "0: 0" else None
    if n > 0 and ("/" in text or " w " in text) and (rows := fen_rows(text)) and len(rows) == n:
        return Marks("".join(rows).lower())
    if word.isdecimal() and (len(word) == n or (len(word) == n * n > 9 and max(word) == "1")):
        return Numbers(tuple(map(int, word)), run_together=n > 1)
    return _delimited_row(text, n) or _numbers(word, n) or _row(text, n) or _cells(word, n)


def parse_spaced_row(text: str, n: int) -> Marks | None:
    """A row whose empty squares, or light ones, are blank: `.Q. `, or `###   ### Q `."""
    text = text[:n] if len(text.rstrip(" ")) <= n < len(text) < 2 * n - 1 else text
    width, spare = divmod(len(text) + (len(text) == 2 * n - 1), n) if n > 3 else (0, 0)
    if spare or not 0 < width < 4 or not 0 < len(text.split()) < n:
        return None
    squares = [text[at : at + width].strip().lower() for at in range(0, len(text), width)]
    blanks = {column % 2 for column, square in enumerate(squares) if not square}
    marks = [square[:1] or "." for square in squares]
    plain = all(set(s) <= {s[:1]} and s[:2] != "qq" and not s.isdigit() for s in squares)
    shaped = (len(blanks) == 1 and squares.count("") >= n // 2 - 1) or "".join(squares) == "q"
    return Marks(marks) if plain and shaped and _RUN_OF_MARKS.fullmatch("".join(marks)) else None


def size_of(record: Record) -> int:
    """How many numbers, squares or cells of a board it has."""
    is_text = isinstance(record, Numbers) and record.as_text
    return len(record.values) if isinstance(record, Data) and not is_text else 0


def rows_of(record: Record, n: int) -> list[Record]:
    """The record, or its parts if it is a whole grid, or several lists, on one line."""
    if isinstance(record, Marks) and len(record.values) == n * n > 1:
        return [Marks(record.values[at : at + n]) for at in range(0, n * n, n)]
    if not isinstance(record, Numbers) or not 1 < n < size_of(record):
        return [record]
    rows = [record.values[at : at + n] for at in range(0, len(record.values), n)]
    is_grid = len(record.values) == n * n > 4 and {*record.values} <= {0, 1}
    is_lists = n > 3 and all(len(set(row) & {*range(n + 1)}) == n for row in rows)
    return [*map(Numbers, rows)] if is_grid or is_lists else [record]


def _numbers(text: str, n: int) -> Numbers | None:
    if _CHAIN.fullmatch(text) and len(links := re.findall(r"\d+", text)) == n:
        return Numbers(list(map(int, links)))
    if not _NUMBER_LIST.fullmatch(text) or re.fullmatch(r"\d+\. [^.]+", text):  # 1. numbers it
        return None
    values = list(map(int, re.findall(r"(?<![.\d])-?\d+", text)))
    if len(values) == n:
        return Numbers(values)
    if 9 < n < 100 and (sized := _SIZE_AND_COUNT.fullmatch(text)):
        values = [int(sized[1]), int(re.sub("[, ]", "", sized[2]))]
    too_large = max(values) > max(n, len(values)) and len(values) != n + 1
    is_text = too_large or len(values) == 1 or _ONE_NUMBER.fullmatch(text)
    return Numbers(values, as_text=text if is_text else "")


def _delimited_row(text: str, n: int) -> Marks | None:
    """A row whose empty squares are blank: `|   | Q |   |`, or a spreadsheet's `,Q,`."""
    for delimiter in "|,;\t":
        if n > 1 and n - 1 <= text.count(delimiter) <= n + 2:
            squares = [square.strip() for square in text.split(delimiter)]
            if len(squares) == n + 2 and not squares[0] and not squares[-1]:
                squares = squares[1:-1]
            if len(squares) == n + 3 and squares[1].isdigit() and not squares[0] + squares[-1]:
                squares = squares[2:-1]  # after its rank
            held = list(filter(None, squares))
            sparse = len(held) == 1 or (delimiter == "|" and len(held) < n)
            if delimiter == "|" and len(held) == 1 and len(held[0]) < 4 and held[0].isalnum():
                squares, held = [square and "q" for square in squares], []  # any name will do
            if len(squares) == n and sparse and all(map(_ONE_MARK.fullmatch, held)):
                return Marks([square or "." for square in squares])
    return None


def _row(text: str, n: int) -> Marks | None:
    words = re.findall(r"[^\s,;|]+", text)
    if n != len(words) in (3, n + 2) and words[0] == words[-1] and words[0].isdigit():
        del words[-1]  # its rank is on both sides
    if n != len(words) in (2, n + 1) and re.fullmatch(r"\d{1,4}[:.)]?", words[0]):
        del words[0]
    elif len(words) == n + 1 > 3 and words[-1].isdigit() and not words[0].isdigit():
        del words[-1]
    marks = set(words)
    if words and all(map(_ONE_MARK.fullmatch, marks)):
        return Marks(words)
    is_figure = _FIGURE.fullmatch(text.strip()) and not len(text.strip()) == n > 10
    if len(words) == 1 and _RUN_OF_MARKS.fullmatch(words[0]) and not is_figure:
        return Marks(words[0])
    # By its shape alone: n squares of two kinds at most.
    is_row = len(words) == n > 3 and len(marks) == len("".join(marks)) <= 2
    return Marks(words, len(marks) == 1) if is_row and not "".join(marks).isdigit() else None


def _cells(text: str, n: int) -> Cells | None:
    text = text.removesuffix(".").rstrip(" \t,;")  # Pepcoding ends a list of cells with ", ."
    for pattern in _PAIR, _POINT, _SQUARE:
        cells, labels, end = [], [], 0
        while match := pattern.match(text, end):
            label, first, second = match.groups()
            if pattern is not _SQUARE:
                cells.append((int(first), int(second)))
            else:  # the q of Qb4 is the piece
                file = first.removeprefix("q") if len(first) == 2 and n <= 26 else first
                cells.append((n - int(second), column_of(file)))
            labels += [int(label)] if label else []
            end = match.end()
        is_square = (
            pattern is _SQUARE
            and len(cells) == 1
            and not labels
            and 0 <= min(cells[0]) <= max(cells[0]) < n
        )
        enough = is_square or len(cells) >= max(1, min(n, 3 if pattern is _SQUARE else 2))
        if end == len(text) and enough and len(labels) in (0, len(cells)):
            return Cells(cells, labels or None, pattern is _SQUARE)
    return None
