"""Sizes and ranges as they are typed: `8`, `6x8`, `4..12` and `4-12`."""

import re
from typing import SupportsIndex

from nqsolve.board import MAX_SIZE, Board, Rules, whole
from nqsolve.errors import InputError, Setting
from nqsolve.wording import printable, quoted

MAX_RANGE_LENGTH = 10_000

_WHOLE = r"\+?[0-9]+(?:_[0-9]{3})*"
_NUMBER = r"[-+]?(?:[0-9][0-9_]*(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"


def is_size(text: str) -> bool:
    return re.fullmatch(_WHOLE, text.strip()) is not None


def looks_numeric(text: str) -> bool:
    """Whether `text` was meant as a size or a range, rightly written or not."""
    return re.fullmatch(r"[-+.\s]*[0-9][-+–.,:_xX×eE0-9\s]*", text) is not None


def shape_of(text: str) -> tuple[int, int] | None:
    """The rows and the columns of `6x8`."""
    match = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX×]\s*([0-9]{1,9})\s*", text)
    return (int(match[1]), int(match[2])) if match else None


def empty_board(text: str) -> Board:
    n, width = shape_of(text) or (parse_whole(text),) * 2
    return Board(n) if n == width else Board(n, rules=Rules(width))


def parse_whole(text: str, what: str | Setting = "a board's size") -> int:
    text = text.strip()
    if is_size(text):
        digits = text.replace("_", "").lstrip("+0")
        if len(digits) > 20 or int(digits or 0) > MAX_SIZE:
            raise InputError(what, f" is at most {MAX_SIZE:,}, and this is {printable(text, 30)}")
        return int(digits or 0)
    if text.startswith("-") and re.fullmatch(_NUMBER, text):
        raise InputError(what, f" cannot be negative, and this is {printable(text, 30)}")
    raise InputError(what, f" must be a whole number in plain digits, not {quoted(text)}")


def range_ends(text: str) -> tuple[str, str] | None:
    match = re.fullmatch(rf"\s*({_NUMBER})\s*(?:\.\.\.?|-|–)\s*({_NUMBER})\s*", text)
    return (match[1], match[2]) if match else None


def parse_range(text: str, what: str | Setting = "a board's size") -> range:
    """One number, or all from the first end to the second, both included."""
    ends = range_ends(text)
    if ends is None and looks_numeric(text) and not re.fullmatch(_NUMBER, text.strip()):
        raise InputError(f"{quoted(text)} is not a number or a range: write 8, 4..12 or 4-12")
    low, high = (parse_whole(end, what) for end in ends or (text, text))
    if low > high:
        raise InputError(f"the range {quoted(text)} runs backwards: write {high}..{low}")
    if high - low >= MAX_RANGE_LENGTH:
        raise InputError(f"the range {quoted(text)} has more than {MAX_RANGE_LENGTH:,} numbers")
    return range(low, high + 1)


def as_range(value: SupportsIndex | range | str, what: Setting) -> range:
    """A number or a range, as typed or from Python."""
    if isinstance(value, range):
        if value.step != 1 or not value:
            raise InputError(what, " must be a range that counts up in ones, and is not empty")
        value = f"{value[0]}..{value[-1]}"
    return parse_range(value if isinstance(value, str) else str(whole(value, str(what))), what)
