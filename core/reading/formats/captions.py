"""Titles and notes around a board. They are dropped only if they cannot be a part of it."""

import re
from collections.abc import Iterator

from nqsolve.board import Board, Cell
from nqsolve.errors import InputError
from nqsolve.notation import parse_cell
from nqsolve.reading.text import Malformed
from nqsolve.wording import quoted

_CELL = r"\b(?:([a-z]{1,2}[0-9]{1,4})|([0-9]{1,9})\s*+([,:])\s*+([0-9]{1,9}))\b"
_KIND = r"(?:block|queen|given|place|init|diag(?!ram)|forbid|exclud|fixed|wall)"
_INTRODUCED = re.compile(
    rf"(?i)\b(?:{_KIND}[a-z_]*+|q(?=\s++(?:at|on)\b))"
    rf"(?:\s++(?:cells?|squares?|queens?|at|on|in|are|is|be)\b){{0,4}}+[\s:=\[({{|]*+(?={_CELL})"
)
_DESCRIBED = re.compile(rf"(?i){_CELL}[\])]?\s++(?:is|are|has|holds)\s++(?:a\s++)?{_KIND}")
_ONLY_CELLS = re.compile(rf"(?i)[\s\[({{]*+(?:{_CELL}[\s,;.()\[\]{{}}]*+){{2,}}")
_ONE_PAIR = re.compile(r"[\[({]\s*+[0-9]++\s*+,\s*+[0-9]++\s*+[\])}]")
_LIST = re.compile(r"(?i)\s*+(?:letting\s++)?\w++\s*+(?:=|be\b)\s*+(?:[\[{(]|array2d)")
_HEADINGS = re.compile(r"(?i)\W*+([a-z]++)[01](?:\W++\1[0-9]++)++\W*+")  # Q1,Q2,Q3,Q4
_ROW = re.compile(r"[\s,;|]*+(?:[.*#xXqQ♛♕][\s,;|]*+){2,}")


def check_caption(text: str, line: int, *boards: Board) -> None:
    """Refuse a line that names a cell of a board on which the board itself has no mark."""
    if _LIST.match(text):
        raise _part_of_board(text, line)
    if introduced := _INTRODUCED.search(text):
        named = text[introduced.end() :]
    elif described := _DESCRIBED.search(text):
        named = text[: described.end()]
    elif _ONE_PAIR.fullmatch(text.strip()) or _ONLY_CELLS.fullmatch(text):
        named = "" if _HEADINGS.fullmatch(text) else text
    else:
        return
    for name in re.finditer(_CELL, named.lower()):
        meant = [(board, cell) for board in boards for cell in _meanings(name, board.n)]
        if meant and not any(cell in b.queens or cell in b.blocked for b, cell in meant):
            raise _part_of_board(text, line)


def check_captions(text: str, board: Board) -> None:
    """The same for the lines above a board that is not a grid, where a grid's row is wrong too."""
    for line, caption in enumerate(text.split("\n"), 1):
        if is_row(caption, board.n):
            raise _part_of_board(caption, line)
        check_caption(caption, line, board)


def is_row(text: str, n: int) -> bool:
    """Whether it is all cell marks. One mark repeated is a rule, unless it is a board wide."""
    marks = re.sub(r"[\s,;|]", "", text)
    return bool(_ROW.fullmatch(text)) and (len(marks) == n or len(set(marks[1:])) > 1)


def _meanings(name: re.Match[str], n: int) -> Iterator[Cell]:
    if name[1] or name[3] == ":":
        try:
            yield parse_cell("".join(name[0].split()), n)
        except InputError:
            return  # off the board, as "v2" and "12:30" are
    else:
        yield from ((int(name[2]) - base, int(name[4]) - base) for base in (0, 1))


def _part_of_board(text: str, line: int) -> Malformed:
    cause = f"{quoted(text.strip())} looks like a part of the board: put it there, or remove it"
    return Malformed(cause, line)
