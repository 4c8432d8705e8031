"""Sweeps: `KEY=a/b` and `KEY=1..10` stand for a backend with each of those values."""

import math
import os
import re
from collections.abc import Sequence
from itertools import product

from nqsolve.errors import InputError
from nqsolve.solvers.choosing.registry import AUTO, Choice, split_outside_quotes
from nqsolve.wording import quoted

MAX_CONFIGURATIONS = 10_000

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


def shown_names(choices: Sequence[Choice | None]) -> list[str]:
    """A short name that a sweep shares is followed by the options that vary. None is `auto`."""
    shared: dict[str, set[tuple[str, str]]] = {}
    for choice in choices:
        if choice and choice.short_name:
            shared.setdefault(choice.short_name, set(choice.options)).intersection_update(
                choice.options
            )

    def shown(choice: Choice) -> str:
        if not (short := choice.short_name):
            return choice.name
        return ":".join([short, *("=".join(p) for p in choice.options if p not in shared[short])])

    return [shown(choice) if choice else AUTO for choice in choices]
