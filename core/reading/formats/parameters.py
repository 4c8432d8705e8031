"""Files of assignments: Essence `.param` in its three kinds, and MiniZinc `.dzn`."""

import re
from dataclasses import dataclass

from nqsolve.board import Board, Cell
from nqsolve.errors import InputError
from nqsolve.reading.formats.captions import ABOUT_THE_FILE, check_title
from nqsolve.reading.puzzle import Diagonal, Puzzle, check_cell_count
from nqsolve.reading.sizes import parse_whole
from nqsolve.reading.text import Malformed, line_at
from nqsolve.wording import plural, quoted

_TWO = r"\s*+(-?[0-9]{1,18})\s*+,\s*+(-?[0-9]{1,18})\s*+,?\s*+"
_DOMAIN = r"(?:;\s*+int\s*+(?:\(([^()]*+)\))?\s*+)?"  # Essence's index domain, as in ;int(1..2)
_CLOSING = rf"{_DOMAIN}[\]}}]"
_NESTED = re.compile(rf"(?i)(?:\[{_TWO}{_DOMAIN}\]|(?:tuple\s*+)?\({_TWO}\))\s*+,?\s*+")
_EMPTY_TYPED = re.compile(r"(\(\s*+)?[\[{]\s*+[\]}]\s*+:\s*+`[^`]*+`(?(1)\s*+\))")
_ARRAY_2D = re.compile(r"(?i)array2d\s*+\(([^,\[]*+),([^,\[]*+),\s*+\[\s*+")
_RANGE = re.compile(r"\s*+(-?[0-9]{1,18})\s*+\.\.\s*+(-?[0-9]{1,18})\s*+")


@dataclass(frozen=True)
class ListedPair:
    first: int
    second: int
    position: int


def is_minizinc(text: str, at: int) -> bool:
    return text.startswith("[|", at) or _ARRAY_2D.match(text, at) is not None


def parse_pairs(name: str, text: str, at: int) -> tuple[list[ListedPair], int]:
    """The list that starts at `at`, and where it ends."""
    if empty := _EMPTY_TYPED.match(text, at):
        return [], empty.end()
    if array := _ARRAY_2D.match(text, at):
        _check_length(array[2], 2, name, text, at)
        pairs, end = _run(re.compile(_TWO), r"\]\s*+\)", name, text, array.end())
        _check_length(array[1], len(pairs), name, text, at)
    elif rows := re.compile(r"\[\|\s*+").match(text, at):
        pairs, end = _run(re.compile(rf"{_TWO}\|\s*+"), r"\|?\]", name, text, rows.end())
    elif opening := re.compile(r"[\[{]\s*+").match(text, at):
        pairs, end = _run(_NESTED, _CLOSING, name, text, opening.end())
        _check_length(end[1] or "", len(pairs), name, text, at)
    else:
        raise expected("a list of pairs, such as [[1, 2], [3, 4]]", text, at)
    return pairs, end.end()


def expected(what: str, text: str, at: int) -> Malformed:
    found = text[at : at + 30].partition("\n")[0].strip()
    line = line_at(text, min(at, len(text.rstrip())))
    return Malformed(f"expected {what}, not {quoted(found) if found else 'the end'}", line)


def _run(
    pattern: re.Pattern[str], closing: str, name: str, text: str, at: int
) -> tuple[list[ListedPair], re.Match[str]]:
    pairs = []
    while pair := pattern.match(text, at):
        first, second = pair.group(1, 2) if pair[1] else pair.group(4, 5)
        pairs.append(ListedPair(int(first), int(second), at))
        at = pair.end()
    if not (end := re.compile(closing, re.IGNORECASE).match(text, at)):
        raise expected(f"a pair of whole numbers or the ] that ends {name}", text, at)
    return pairs, end


def _check_length(indices: str, length: int, name: str, text: str, at: int) -> None:
    """An index range that does not fit means lost pairs, or an array that is not of pairs."""
    if (ends := _RANGE.fullmatch(indices)) and max(int(ends[2]) - int(ends[1]) + 1, 0) != length:
        fit = f"{ends[1]}..{ends[2]} where a list of pairs has {plural(length, 'item')}"
        raise Malformed(f"{name} has the indices {fit}", line_at(text, at))


_NUMBERS = {"n": "a board's size", "numdiags": "numdiags"}
_LISTS = ("blocks", "init", "diags")
_NAMES = (*_NUMBERS, *_LISTS)

_COMMENT = re.compile(r"(?:[$%#]|//).*|/\*(?s:.*?)(?:\*/|(\Z))")
_DECLARED = r"(?:letting\s++|(?:array\s*+\[[^\]\n]*+\]\s*+of\s++)?int\s*+:\s*+)"
_FIRST = re.compile(
    rf"(?im)^[^\S\n]*+(?:letting\s|{_DECLARED}?(?:{'|'.join(_NAMES)})\s*+=|\w++\s*+=\s*+\[)"
)
# Above the first assignment: any other name, a constraint, an opening list, or a row of a grid.
_NOT_A_TITLE = re.compile(
    rf"(?im)^[^\S\n]*+(?!(?:sep|{ABOUT_THE_FILE})\s*+=[^=\n]*+$)"
    r"(?:(?:[^=\n:]*\bint\s*+:\s*+)?[\w-]++\s*+=(?!=)|constraint\s.*;|such\s++that\b)"
    r"|\[\s*+[\[|0-9]"
    r"|^[^\S\n]*+[.*Qx]{2,}+[^\S\n]*+$"
)
_ASSIGNMENT = re.compile(rf"(?i){_DECLARED}?(\w++)\s*+(?:=|be\b)\s*+")
_BETWEEN = re.compile(r"[\s;]*+")
_WORD = re.compile(r"[^\s;]*")


def has_assignments(text: str) -> bool:
    return _FIRST.search(_without_comments(text)) is not None


def parse_parameters(text: str) -> Puzzle:
    for comment in _COMMENT.finditer(text):
        if comment[1] is not None:
            raise Malformed("this /* comment has no end", line_at(text, comment.start()))
    text = _without_comments(text)
    check_cell_count(_pair_count(text))
    start = _after_title(text)
    numbers, lists = _assignments(text, start)
    if "n" not in numbers:
        raise Malformed("it does not give n, the board's size")
    n = numbers["n"]
    queens = [_cell(pair, n, 0, text) for pair in lists.get("init", ())]
    blocked = [_cell(pair, n, 1, text) for pair in lists.get("blocks", ())]
    diagonals = tuple(_diagonal(pair, n, text) for pair in lists.get("diags", ()))
    if (stated := numbers.get("numdiags", len(diagonals))) != len(diagonals):
        line = line_at(text, text.lower().find("numdiags"))
        raise Malformed(f"numdiags is {stated}, and diags lists {len(diagonals)}", line)
    board = Board(n, queens, blocked)
    check_title(text[:start], board)
    return Puzzle(board, diagonals if "diags" in lists else None)


def _without_comments(text: str) -> str:
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def _pair_count(text: str) -> int:
    """Without parsing. A list has one more [ or | than it has pairs, or two commas for each."""
    lists = sum(name in text.lower() for name in _LISTS)
    return max(text.count("[") - lists, text.count("|") - lists, (text.count(",") + 1) // 2)


def _assignments(text: str, at: int) -> tuple[dict[str, int], dict[str, list[ListedPair]]]:
    numbers: dict[str, int] = {}
    lists: dict[str, list[ListedPair]] = {}
    while (at := _end(_BETWEEN, text, at)) < len(text):
        assignment = _ASSIGNMENT.match(text, at)
        if assignment is None:
            raise expected("NAME = VALUE", text, at)
        name, line, at = assignment[1].lower(), line_at(text, at), assignment.end()
        if name not in _NAMES:
            raise Malformed(f"{quoted(name)} is not one of {', '.join(_NAMES)}", line)
        if name in numbers or name in lists:
            raise Malformed(f"{name} is given twice", line)
        if name in _LISTS:
            minizinc = is_minizinc(text, at)
            lists[name], at = parse_pairs(name, text, at)
            lowest = min((min(pair.first, pair.second) for pair in lists[name]), default=0)
            if name == "init" and minizinc and lowest > 0:
                cause = "init counts from 0 and MiniZinc from 1, and this could be either"
                raise Malformed(f"{cause}: write it as [[row, column], ...], from 0", line)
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
    suspect = _NOT_A_TITLE.search(text, 0, start)
    return text.rfind("\n", 0, suspect.start()) + 1 if suspect else start


def _cell(pair: ListedPair, n: int, base: int, text: str) -> Cell:
    row, column = pair.first - base, pair.second - base
    if not (0 <= row < n and 0 <= column < n):
        rule = "blocks count from 1" if base else "init counts from 0"
        cause = f"[{pair.first}, {pair.second}] is off the {n}x{n} board ({rule})"
        raise Malformed(cause, line_at(text, pair.position))
    return row, column


def _diagonal(pair: ListedPair, n: int, text: str) -> Diagonal:
    if not (0 <= pair.first <= 2 * n - 2 and pair.second in (0, 1)):
        rule = f"write [v, 0] or [v, 1], with v from 0 to {2 * n - 2}"
        cause = f"[{pair.first}, {pair.second}] is not a diagonal: {rule}"
        raise Malformed(cause, line_at(text, pair.position))
    return pair.first, pair.second


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
