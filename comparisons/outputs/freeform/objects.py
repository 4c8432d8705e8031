"""The queens in an object's plain fields: {"Q1": 2, "Q2": 4, ...}, or {"row": 0, "col": 1}."""

import re
from string import ascii_lowercase

from nqsolve.board import Board, Cell
from nqsolve.comparisons.outputs.freeform import prose
from nqsolve.comparisons.outputs.freeform.pieces import Cells, Data, Role, parse_record

Fields = list[tuple[str, str]]
"""Keys in lower case, with those values that are not lists or objects."""

_NUMBERED = re.compile(r"(q|queens?|r|row|x|c|col|column|v)_?([0-9]{1,9})")
_ASSIGNMENT = re.compile(r"[\s,;]*+([a-z]++)[_\[ ]?([0-9]{1,9})\]? ?(?:[=:]|->) ?([0-9]{1,9})\b")
_INTEGER = re.compile(r"-?[0-9]{1,9}")
_CELL_KEYS = ("row", "col"), ("row", "column"), ("r", "c")


def one_queen(fields: Fields, board: Board) -> Cell | None:
    numbers = _numbers(fields)
    for row, column in (*_CELL_KEYS, *[("y", "x")] * board.is_empty):
        if row in numbers and column in numbers:
            return numbers[row], numbers[column]
    return None


def all_queens(fields: Fields, board: Board) -> list[Cell]:
    """The cells under keys that name each queen, in any order.

    Keys that may name columns are read only on an empty board, where the verdict is the same.
    """
    named = [(match, value) for key, value in fields if (match := _NUMBERED.fullmatch(key))]
    if len(prefixes := {match[1] for match, _ in named}) == 1:
        by_rows = board.is_empty or prefixes <= {"q", "queen", "queens", "r", "row"}
        if by_rows and all(_INTEGER.fullmatch(value) for _, value in named):
            return sorted((int(match[2]), int(value)) for match, value in named)
    numbers = _numbers(fields)
    if board.is_empty and len(fields) == board.n and {*numbers} == {*ascii_lowercase[: board.n]}:
        return list(enumerate(numbers[letter] for letter in sorted(numbers)))
    return []


def assigned_queens(text: str, board: Board) -> Cells | None:
    """The cells in `R_3 = 1, R_1 = 2`, or the one in `q[0] = 1`."""
    fields, end, text = [], 0, text.lower()
    while match := _ASSIGNMENT.match(text, end):
        fields.append((match[1] + match[2], match[3]))
        end = match.end()
    queens = all_queens(fields, board) if fields and not text[end:].strip(" ,;") else []
    fits = len(queens) == len(fields) and all(len(v) <= len(str(board.n)) for _, v in fields)
    return Cells(queens) if queens and fits else None


def might_hide_board(fields: Fields, n: int) -> bool:
    coordinates = 0
    for key, value in fields:
        roles = [count.role for count in prose.counts(f"{key.replace('_', ' ')}: {value}", n)]
        is_explained = (prose.has_words(key) or key == "n") and Role.LOOSE not in roles
        if is_explained and _INTEGER.fullmatch(value):
            continue
        record = parse_record(value, n)
        is_data = isinstance(record, Data) and len(record.values) == n > 1
        if is_data or _NUMBERED.fullmatch(key) or prose.hides_board(value, n):
            return True
        coordinates += bool(_INTEGER.fullmatch(value)) and int(value) <= n
    return coordinates > 1


def _numbers(fields: Fields) -> dict[str, int]:
    return {key: int(value) for key, value in fields if _INTEGER.fullmatch(value)}
