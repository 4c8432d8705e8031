"""Numbers and lists as a reader wants them."""

import math
from collections.abc import Iterable

from nqsolve.comparisons.report.document import name
from nqsolve.comparisons.results import BoardResult


def figures(value: float, digits: int = 3) -> str:
    """Rounded to significant figures, never with an exponent."""
    value = _rounded(value, digits)
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{max(places, 0)}f}"


def _rounded(value: float, digits: int) -> float:
    """A half goes up, as a reader of the record expects, though 0.1475 is less in binary."""
    return float(f"{value * (1 + 1e-12):.{digits}g}")


def seconds(value: float) -> str:
    value = _rounded(value, 3)
    unit, length = ("s", 1.0) if value >= 1 else ("ms", 1e-3) if value >= 1e-3 else ("µs", 1e-6)
    return f"{figures(value / length)} {unit}"


def round_seconds(value: float) -> str:
    """Without trailing zeros, for a limit or an axis."""
    number, unit = seconds(value).split()
    return f"{number.rstrip('0').rstrip('.') if '.' in number else number} {unit}"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"


def short(value: float) -> str:
    """For an axis: 20, 5k, 1M."""
    for suffix, size in ("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def times(ratio: float) -> str:
    return f"{figures(ratio, 3 if ratio >= 10 else 2 if ratio >= 1.5 else 3)}×"


def plural(count: int, noun: str, nouns: str = "") -> str:
    return f"{count:,} {noun if count == 1 else nouns or noun + 's'}"


def listed(items: Iterable[str], most: int = 8) -> str:
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1:,} others"]
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 2 else words)


def names(backends: Iterable[str], most: int = 8) -> str:
    return listed(map(name, backends), most)


def board_name(result: BoardResult) -> str:
    return f"n = {result.n:,}" if result.name == str(result.n) else name(result.name)
