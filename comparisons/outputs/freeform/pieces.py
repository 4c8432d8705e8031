"""The pieces that output is made of: a list of numbers, a row of a grid, some cells, a count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from nqsolve.board import Cell


@dataclass(frozen=True)
class Numbers:
    """A list of columns, or a row of a grid of 0 and 1."""

    values: Sequence[int]
    run_together: bool = False
    labels: Sequence[int] | None = None


@dataclass(frozen=True)
class Marks:
    """A row of a grid, in lower case."""

    values: Sequence[str]


@dataclass(frozen=True)
class Cells:
    """Queens by row and column: a whole board, or one queen on a line of her own."""

    values: Sequence[Cell]
    labels: Sequence[int] | None = None
    notation: str = ""  # the name of one that leaves no doubt about the first row and column


@dataclass(frozen=True)
class Count:
    value: int
    secondary: bool = False  # it yields to a plain total: "12 unique solutions", or a stray None


@dataclass(frozen=True)
class End:
    """A closing bracket, by which any board must be whole."""


Record = Numbers | Marks | Cells | Count | End

CHESS, SAT = "chess notation", "a SAT solver's model"
QUEENS = "q♛♕👑"
OTHER_MARKS = "xo*#@+•●■⬛"  # a queen in some programs, and an empty square in others
EMPTY_MARKS = ".-_0·□⬜"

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
_LABEL = r"(?:q([0-9]{1,9})\s?=\s?)?"
_PAIR = re.compile(rf"{_GAP}*+{_LABEL}([0-9]{{1,9}})(?:: ?|-| ?-> ?)([0-9]{{1,9}})(?![0-9])")
_SQUARE = re.compile(rf"{_GAP}*+{_LABEL}([a-z]{{1,6}})([0-9]{{1,9}})(?![0-9])")
_RANK = re.compile(r"[0-9]{1,4}[:.)]?")


def parse_record(text: str, n: int) -> Record | None:
    """The record that is the whole of `text`, which has no brackets or heading."""
    text = text.replace('"', "").replace("'", "").lower()
    if "true" in text or "false" in text:
        if text.strip() in ("true.", "false.") or (text.strip() in ("true", "false") and n != 1):
            return None
        text = text.replace("true", "1").replace("false", "0")
    word = text.strip(" \t,;")
    if word.isascii() and word.isdigit() and len(word) == n:
        return Numbers(tuple(map(int, word)), run_together=n > 1)
    if _COUNT.fullmatch(word) and not word.count(",") + 1 == n > 100:
        return Count(int(word.replace(",", "")))
    if row := _delimited_row(text, n):
        return row
    numbers = _WHOLE_FLOAT.sub("", text) if "." in text else text
    if "-" in word and _CHAIN.fullmatch(word) and len(links := _LINK.split(word)) == n:
        numbers = " ".join(links)
    if _NUMBER_LIST.fullmatch(numbers):
        values = [int(match[0]) for match in _NUMBER.finditer(numbers)]
        if len(values) > 1 or n == 1:
            return Numbers(values)
        return Count(values[0])
    return _row(text, n) or _cells(word, n)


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
    if len(words) in (2, n + 1) and len(words) != n and _RANK.fullmatch(words[0]):
        del words[0]
    if words and all(map(_ONE_MARK.fullmatch, set(words))):
        return Marks(words)
    if len(words) == 1 and _RUN_OF_MARKS.fullmatch(words[0]):
        return Marks(words[0])
    return None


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
            return Cells(cells, labels or None, CHESS if pattern is _SQUARE else "")
    return None


def _file(letters: str, n: int) -> int:
    if len(letters) == 2 and n <= 26:
        letters = letters.removeprefix("q")  # Qb4
    column = 0
    for letter in letters:
        column = column * 26 + ascii_lowercase.index(letter) + 1
    return column - 1
