"""Files of assignments: Essence `.param` in its three kinds, and MiniZinc `.dzn`."""

import re
from dataclasses import dataclass

from nqsolve.board import Board, Cell
from nqsolve.errors import InputError
from nqsolve.reading.puzzle import Diagonal, Puzzle, check_cell_count
from nqsolve.reading.sizes import parse_whole
from nqsolve.reading.text import Malformed, line_at
from nqsolve.wording import quoted

_NUMBERS = {"n": "a board's size", "numdiags": "numdiags"}
_LISTS = ("blocks", "init", "diags")
_NAMES = (*_NUMBERS, *_LISTS)

_COMMENT = re.compile(r"(?:[$%#]|//).*|/\*(?s:.*?)(?:\*/|\Z)")
_FIRST = re.compile(
    rf"(?im)^[^\S\n]*+(?:letting\s|(?:int\s*+:\s*+)?(?:{'|'.join(_NAMES)})\s*+=|\w++\s*+=\s*+\[)"
)
_ASSIGNMENT = re.compile(r"(?i)(?:letting\s++|int\s*+:\s*+)?(\w++)\s*+(?:=|be\b)\s*+")
_BETWEEN = re.compile(r"[\s;]*+")
_WORD = re.compile(r"[^\s;]*")
_TWO = r"\s*+(-?[0-9]{1,18})\s*+,\s*+(-?[0-9]{1,18})\s*+,?\s*+"
_PAIR = re.compile(rf"\[{_TWO}\]\s*+,?\s*+")
_MINIZINC_PAIR = re.compile(rf"{_TWO}\|\s*+")
_OPENING = re.compile(r"\[(\|?)\s*+")
_CLOSING = re.compile(r"\|?\]")


@dataclass(frozen=True)
class _Pair:
    first: int
    second: int
    position: int


def has_assignments(text: str) -> bool:
    return _FIRST.search(_without_comments(text)) is not None


def parse_parameters(text: str) -> Puzzle:
    text = _without_comments(text)
    check_cell_count(max(text.count("["), text.count("|")) - len(_LISTS))
    numbers, lists = _assignments(text)
    if "n" not in numbers:
        raise Malformed("it does not give n, the board's size")
    n = numbers["n"]
    queens = [_cell(pair, n, 0, text) for pair in lists.get("init", ())]
    blocked = [_cell(pair, n, 1, text) for pair in lists.get("blocks", ())]
    diagonals = tuple(_diagonal(pair, n, text) for pair in lists.get("diags", ()))
    if (stated := numbers.get("numdiags", len(diagonals))) != len(diagonals):
        line = line_at(text, text.lower().find("numdiags"))
        raise Malformed(f"numdiags is {stated}, and diags lists {len(diagonals)}", line)
    return Puzzle(Board(n, queens, blocked), diagonals if "diags" in lists else None)


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def _assignments(text: str) -> tuple[dict[str, int], dict[str, list[_Pair]]]:
    numbers: dict[str, int] = {}
    lists: dict[str, list[_Pair]] = {}
    at = _after_title(text)
    while (at := _end(_BETWEEN, text, at)) < len(text):
        assignment = _ASSIGNMENT.match(text, at)
        if assignment is None:
            raise _expected("NAME = VALUE", text, at)
        name, line, at = assignment[1].lower(), line_at(text, at), assignment.end()
        if name not in _NAMES:
            raise Malformed(f"{quoted(name)} is not one of {', '.join(_NAMES)}", line)
        if name in numbers or name in lists:
            raise Malformed(f"{name} is given twice", line)
        if name in _LISTS:
            lists[name], at = _pairs(name, text, at)
            continue
        start, at = at, _end(_WORD, text, at)
        try:
            numbers[name] = parse_whole(text[start:at], _NUMBERS[name])
        except InputError as error:
            raise Malformed(str(error), line) from None
    return numbers, lists


def _after_title(text: str) -> int:
    """Skip a title or a `language` line, but nothing that could be a mistyped assignment."""
    first = _FIRST.search(text)
    start = first.start() if first else 0
    suspect = re.search(r"(?m)\[\s*+[\[|0-9]|^[^\S\n]*+[.*Qx]{2,}+[^\S\n]*+$", text[:start])
    return text.rfind("\n", 0, suspect.start()) + 1 if suspect else start


def _pairs(name: str, text: str, at: int) -> tuple[list[_Pair], int]:
    opening = _OPENING.match(text, at)
    if opening is None or (opening[1] and name != "blocks"):
        raise _expected("a list of pairs, such as [[1, 2], [3, 4]]", text, at)
    pattern, at = _MINIZINC_PAIR if opening[1] else _PAIR, opening.end()
    pairs = []
    while pair := pattern.match(text, at):
        pairs.append(_Pair(int(pair[1]), int(pair[2]), at))
        at = pair.end()
    if not (closing := _CLOSING.match(text, at)):
        raise _expected(f"a pair of whole numbers or the ] that ends {name}", text, at)
    return pairs, closing.end()


def _cell(pair: _Pair, n: int, base: int, text: str) -> Cell:
    row, column = pair.first - base, pair.second - base
    if not (0 <= row < n and 0 <= column < n):
        rule = "blocks count from 1" if base else "init counts from 0"
        cause = f"[{pair.first}, {pair.second}] is off the {n}x{n} board ({rule})"
        raise Malformed(cause, line_at(text, pair.position))
    return row, column


def _diagonal(pair: _Pair, n: int, text: str) -> Diagonal:
    if not (0 <= pair.first <= 2 * n - 2 and pair.second in (0, 1)):
        rule = f"write [v, 0] or [v, 1], with v from 0 to {2 * n - 2}"
        cause = f"[{pair.first}, {pair.second}] is not a diagonal: {rule}"
        raise Malformed(cause, line_at(text, pair.position))
    return pair.first, pair.second


def _expected(what: str, text: str, at: int) -> Malformed:
    found = text[at : at + 30].partition("\n")[0].strip()
    line = line_at(text, min(at, len(text.rstrip())))
    return Malformed(f"expected {what}, not {quoted(found) if found else 'the end'}", line)


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
