"""Sweeps: `KEY=a/b` and `KEY=1..10` stand for a backend with each of those values."""

import math
import os
import re
from collections.abc import Sequence
from itertools import product

from nqsolve.errors import InputError
from nqsolve.solvers.choosing.registry import AUTO, Choice, split_outside_quotes
from nqsolve.wording import quoted

MAX_CONFIGURATIONS = 1_000

_RANGE = re.compile(r"(-?[0-9]{1,18})\.\.(-?[0-9]{1,18})")
_PATH = re.compile(r'^(["/~]|\.\.?/)|\\|\.[A-Za-z]\w*$')


def expand(text: str) -> list[str]:
    """Every combination that a backend's name stands for. The last option changes fastest."""
    head, *parts = split_outside_quotes(text, ":")
    alternatives = [_alternatives(part.strip()) for part in parts]
    _require_few(math.prod(map(len, alternatives)), text)
    return [":".join([head, *chosen]) for chosen in product(*alternatives)]


def _alternatives(part: str) -> list[str]:
    key, _, value = part.partition("=")
    if not value or _PATH.search(value) or ("/" in value and os.path.lexists(value)):
        return [part]
    values = (each for piece in value.split("/") for each in _values(piece.strip(), part))
    return [f"{key}={each}" for each in dict.fromkeys(values)]


def _values(piece: str, part: str) -> Sequence[object]:
    if ends := _RANGE.fullmatch(piece):
        first, last = map(int, ends.groups())
        if first > last:
            raise InputError(f"the sweep {quoted(part)} is empty: put the lower number first")
        _require_few(last - first + 1, part)
        return [str(number) for number in range(first, last + 1)]
    if not piece or ".." in piece:
        raise InputError(f"{quoted(part)} is not a sweep: write KEY=a/b, or KEY=1..10")
    return [piece]


def _require_few(configurations: int, text: str) -> None:
    if configurations > MAX_CONFIGURATIONS:
        raise InputError(
            f"{quoted(text)} stands for {configurations:,} backends, "
            f"and the limit is {MAX_CONFIGURATIONS:,}"
        )


def shown_name(choice: Choice | None, choices: Sequence[Choice | None]) -> str:
    """A short name that a sweep shares is followed by the options that vary. None is `auto`."""
    if choice is None or choice.short_name is None:
        return choice.name if choice else AUTO
    namesakes = [other for other in choices if other and other.short_name == choice.short_name]
    varying = (pair for pair in choice.options if any(pair not in c.options for c in namesakes))
    return ":".join([choice.short_name, *map("=".join, varying)])
