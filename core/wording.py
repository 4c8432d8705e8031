"""Numbers, durations, lists and users' text, as every message writes them."""

import math
from collections.abc import Iterable

_LONG_UNITS = ("years", 31_557_600), ("days", 86_400), ("h", 3_600), ("min", 60)


def plural(count: int, noun: str, nouns: str = "") -> str:
    """A count with its noun: "1 board", "1,024 boards"."""
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listed(items: Iterable[str], most: int | None = None) -> str:
    """The items as "a, b and c". Past `most` of them, the rest are only counted."""
    words = list(items)
    if most and len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} others"]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 2 else words)


def figures(value: float, digits: int = 3) -> str:
    """Rounded to significant figures, never with an exponent."""
    value = _rounded(value, digits)
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(places, 0)}f}"


def duration(seconds: float) -> str:
    """To three significant figures, in a unit from milliseconds to years."""
    for unit, length in _LONG_UNITS:
        if seconds >= 2 * length:
            return f"{figures(seconds / length)} {unit}"
    seconds = _rounded(seconds, 3)
    return f"{figures(seconds)} s" if seconds >= 1 else f"{figures(seconds * 1000)} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def printable(text: str, width: int | None = None) -> str:
    """Users' text as one line that cannot control a terminal, cut to `width` characters."""
    if width is not None and len(text) > width:
        text = text[: width - 3] + "..."
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def quoted(text: object) -> str:
    """Users' text, short and in quotes, for use inside a message."""
    return f"'{printable(str(text), 60)}'"


def describe_error(error: BaseException) -> str:
    """An unexpected exception as one line."""
    message = printable(" ".join(str(error).split()), 300)
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _rounded(value: float, digits: int) -> float:
    """A half goes up, as a reader of the record expects, though 0.1475 is less in binary."""
    return float(f"{value * (1 + 1e-12):.{digits}g}")
