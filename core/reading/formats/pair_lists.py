"""A list of pairs, in each way that Essence and MiniZinc write one."""

import re
from dataclasses import dataclass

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
