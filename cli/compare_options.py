"""The options that `compare` and `fuzz` share, and how to write a command that repeats one."""

import os
import re
import shlex
from collections.abc import Iterable
from typing import Annotated

import typer

from nqsolve.errors import InputError
from nqsolve.wording import quoted

_SIZE = re.compile(r"\s*([0-9]{1,12}(?:\.[0-9]{1,6})?)\s*(?:([kmgt])(i?)b?)?\s*", re.IGNORECASE)

External = Annotated[
    list[str] | None,
    typer.Option(
        "--external",
        metavar="CMD",
        help="A program to run as one more backend. {n} and {file} are filled in; "
        "with neither, n goes to its standard input.",
    ),
]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SIZE", help="Stop a run that uses more memory, as 500MB or 2GB."),
]


def parse_memory(text: str | None) -> int | None:
    """Bytes. A bare number is in MB."""
    if text is None:
        return None
    if not (match := _SIZE.fullmatch(text)) or not float(match[1]):
        raise InputError(f"--memory takes a size such as 500MB or 2GB, not {quoted(text)}")
    power = "kmgt".index((match[2] or "m").lower()) + 1
    size: float = float(match[1]) * (1024 if match[3] else 1000) ** power
    return min(max(1, int(size)), 10**17)


def repeated(option: str, values: Iterable[object] | None) -> list[str]:
    return [word for value in values or () for word in (option, str(value))]


def command_line(command: str, operands: Iterable[str], options: Iterable[str]) -> str:
    """An nqsolve command, quoted for the user's shell."""
    operands = (f"./{word}" if word.startswith("-") and word != "-" else word for word in operands)
    words = ["nqsolve", command, *operands, *options]
    if os.name == "nt":
        from subprocess import list2cmdline

        return list2cmdline(words)
    return shlex.join(words)
