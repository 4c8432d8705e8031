"""The pieces that output is made of: a list of numbers, a row of a grid, some cells, a count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from string import ascii_lowercase

from nqsolve.board import Cell
from nqsolve.reading.formats.fen import fen_rows


@dataclass(frozen=True)
class Numbers:
    """A list of columns, or a row of a grid of 0 and 1."""

    values: Sequence[int]
    run_together: bool = False
    labels: Sequence[int] | None = None
    total: int | None = None  # 14 200, unless it is a row of a table


@dataclass(frozen=True)
class Marks:
    """A row of a grid, in lower case."""

    values: Sequence[str]
    bare: bool = False  # one mark throughout, such as ----, so it may be a separator


@dataclass(frozen=True)
class Cells:
    """Queens by row and column: a whole board, or one queen on a line of her own."""

    values: Sequence[Cell]
    labels: Sequence[int] | None = None
    notation: str = ""  # the name of one that leaves no doubt about the first row and column


class Role(Enum):
    """What the words next to a number say that it is."""

    TOTAL = auto()
    CLASSES = auto()  # "12 unique solutions"
    NOTHING = auto()  # None, or Prolog's false
    ORDINAL = auto()  # "Solution 3"
    EXPECTED = auto()  # "expected: 92"
    OTHER_SIZE = auto()  # it is about another n
    LOOSE = auto()  # no known word explains it


@dataclass(frozen=True)
class Count:
    value: int
    role: Role = Role.TOTAL
    names_size: bool = False


class Break(Enum):
    GAP = auto()  # a blank line, a separator or text
    END = auto()  # a closing bracket, by which any board must be whole
    STEP = auto()  # a heading that calls the next board a step of the search
    ANSWER = auto()  # a later heading that does not


Data = Numbers | Marks | Cells
Record = Data | Count | Break

QUEENS = "q♛♕👑👸"
OTHER_MARKS = "xo*#@+•●■⬛█▒"  # a queen in some programs, and an empty square in others
EMPTY_MARKS = ".-_0·□⬜░"
LAKHS = r"[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}"  # 3,65,596

_MARK = rf"q[0-9]{{1,9}}|[{re.escape(QUEENS + OTHER_MARKS + EMPTY_MARKS)}1]"
_ONE_MARK = re.compile(_MARK)
_RUN_OF_MARKS = re.compile(rf"[{re.escape(QUEENS + OTHER_MARKS + EMPTY_MARKS)}1]+")
_GAP = r"[\s,;|]"
_WORD = re.compile(r"[^\s,;|]+")
_NUMBER = re.compile(r"-?[0-9]{1,18}")
_NUMBER_LIST = re.compile(rf"(?:{_GAP}*+-?[0-9]{{1,18}}(?={_GAP}|$))++{_GAP}*+")
_WHOLE_FLOAT = re.compile(rf"(?<=[0-9])\.0*+(?={_GAP}|$)")
_LINK = re.compile(r" ?->? ?")
_CHAIN = re.compile(r"[0-9]++(?:(?: ?-> ?| - |-)[0-9]++){2,}+")  # 1 -> 3 -> 0 -> 2
_COUNT = re.compile(r"-?(?:[0-9]{1,4000}|[1-9][0-9]{0,2}(?:[,_][0-9]{3}){1,40})")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(?: [0-9]{3}){1,40}")
_SIZE_AND_COUNT = re.compile(r"([0-9]{1,2})\s+([1-9][0-9]{0,2}(?:[, ][0-9]{3}){1,9})")
_LABEL = r"(?:q([0-9]{1,9})\s?=\s?)?"
_PAIR = re.compile(rf"{_GAP}*+{_LABEL}([0-9]{{1,9}})(?:: ?|-| ?-> ?)([0-9]{{1,9}})(?![0-9])")
_SQUARE = re.compile(rf"{_GAP}*+{_LABEL}([a-z]{{1,6}})([0-9]{{1,9}})(?![0-9])")
_FIGURE = re.compile(r"[#-][01]+\.?|[01]+\.[01]+|[01]{2,}\.|[01]+-")  # made of marks too
_RANK = re.compile(r"[0-9]{1,4}[:.)]?")


def parse_record(text: str, n: int) -> Record | None:
    """The record that is the whole of `text`, which has no brackets or heading."""
    text = text.replace('"', "").replace("'", "").lower()
    if "true" in text or "false" in text:
        if text.strip() in ("true.", "false.") or (text.strip() in ("true", "false") and n != 1):
            return None
        text = text.replace("true", "1").replace("false", "0")
    word = text.strip(" \t,;")
    if n > 0 and ("/" in text or " w " in text) and (rows := fen_rows(text)) and len(rows) == n:
        return Marks("".join(rows).lower())
    is_flat_grid = len(word) == n * n > 9 and max(word) == "1"
    if word.isascii() and word.isdigit() and (len(word) == n or is_flat_grid):
        return Numbers(tuple(map(int, word)), run_together=n > 1)
    is_count = _COUNT.fullmatch(word) or (n < 100 and re.fullmatch(LAKHS, word))
    if is_count and not word.count(",") + 1 == n > 100:
        return Count(int(word.replace(",", "")))
    if _THOUSANDS.fullmatch(word) and len(groups := word.split()) != n:
        return Numbers(list(map(int, groups)), total=int("".join(groups)))
    if 9 < n < 100 and (sized := _SIZE_AND_COUNT.fullmatch(word)):
        return Numbers([int(sized[1]), int(re.sub("[, ]", "", sized[2]))])
    if row := _delimited_row(text, n):
        return row
    numbers = _WHOLE_FLOAT.sub("", text) if "." in text else text
    if "-" in word and _CHAIN.fullmatch(word) and len(links := _LINK.split(word)) == n:
        numbers = " ".join(links)
    if _NUMBER_LIST.fullmatch(numbers):
        values = [int(match[0]) for match in _NUMBER.finditer(numbers)]
        return Numbers(values) if len(values) > 1 or n == 1 else Count(values[0])
    return _row(text, n) or _cells(word, n)


def parse_spaced_row(text: str, n: int) -> Marks | None:
    """A row of a chequered board, whose light squares are blank: `.Q. `, or `###   ### Q `."""
    text = text[:n] if len(text.rstrip(" ")) <= n < len(text) < 2 * n else text
    width, spare = divmod(len(text), n) if n > 3 else (0, 0)
    if spare or not 0 < width < 4 or not 0 < len(text.split()) < n:
        return None
    squares = [text[at : at + width].strip().lower() for at in range(0, len(text), width)]
    blanks = {column % 2 for column, square in enumerate(squares) if not square}
    marks = [square[:1] or "." for square in squares]
    plain = all(set(s) <= {s[:1]} and s[:2] != "qq" and not s.isdigit() for s in squares)
    chequered = len(blanks) == 1 and squares.count("") >= n // 2 - 1
    return Marks(marks) if plain and chequered and _RUN_OF_MARKS.fullmatch("".join(marks)) else None


def rows_of(record: Record, n: int) -> list[Record]:
    """The record, or its rows if it is a whole grid on one line."""
    if isinstance(record, Marks) and len(record.values) == n * n > 1:
        return [Marks(record.values[at : at + n]) for at in range(0, n * n, n)]
    if isinstance(record, Numbers) and len(record.values) == n * n > 4 and max(record.values) < 2:
        return [Numbers(record.values[at : at + n]) for at in range(0, n * n, n)]
    return [record]


def _delimited_row(text: str, n: int) -> Marks | None:
    """A row whose empty squares are blank: `|   | Q |   |`, or a spreadsheet's `,Q,`."""
    for delimiter in "|,;\t":
        if n > 1 and n - 1 <= text.count(delimiter) <= n + 1:
            squares = [square.strip() for square in text.split(delimiter)]
            if len(squares) == n + 2 and not squares[0] and not squares[-1]:
                squares = squares[1:-1]
            held = list(filter(None, squares))
            sparse = len(held) == 1 or (delimiter == "|" and len(held) < n)
            if len(squares) == n and sparse and all(map(_ONE_MARK.fullmatch, held)):
                return Marks([square or "." for square in squares])
    return None


def _row(text: str, n: int) -> Marks | None:
    words = _WORD.findall(text)
    if n != len(words) in (3, n + 2) and words[0] == words[-1] and words[0].isdigit():
        del words[-1]  # its rank is on both sides
    if len(words) in (2, n + 1) and len(words) != n and _RANK.fullmatch(words[0]):
        del words[0]
    elif len(words) == n + 1 > 3 and words[-1].isdigit() and not words[0].isdigit():
        del words[-1]
    marks = set(words)
    if words and all(map(_ONE_MARK.fullmatch, marks)):
        return Marks(words)
    if len(words) == 1 and _RUN_OF_MARKS.fullmatch(words[0]) and not _FIGURE.fullmatch(words[0]):
        return Marks(words[0])
    # By its shape alone: n squares, of which all but one are alike.
    two_marks = len(words) == n > 3 and len(marks) == len("".join(marks)) == 2
    return Marks(words) if two_marks and words.count(words[0]) in (1, n - 1) else None


def _cells(text: str, n: int) -> Cells | None:
    text = text.removesuffix(".").rstrip(" \t,;")  # Pepcoding ends a list of cells with ", ."
    for pattern in _PAIR, _SQUARE:
        cells, labels, end = [], [], 0
        while match := pattern.match(text, end):
            label, first, second = match.groups()
            if pattern is _PAIR:
                cells.append((int(first), int(second)))
            else:
                cells.append((n - int(second), _file(first, n)))
            labels += [int(label)] if label else []
            end = match.end()
        if end == len(text) and len(cells) >= max(1, min(n, 2)) and len(labels) in (0, len(cells)):
            return Cells(cells, labels or None, "chess notation" if pattern is _SQUARE else "")
    return None


def _file(letters: str, n: int) -> int:
    if len(letters) == 2 and n <= 26:
        letters = letters.removeprefix("q")  # Qb4
    column = 0
    for letter in letters:
        column = column * 26 + ascii_lowercase.index(letter) + 1
    return column - 1
