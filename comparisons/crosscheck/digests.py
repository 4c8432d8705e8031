"""The files that a command stands on. No output replaces one, and a record notes their digests."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from nqsolve.reading.files import is_board_in
from nqsolve.solvers.choosing.registry import Choice
from nqsolve.wording import printable

_INCLUDE = re.compile(rb'\binclude\s*"([^"\n]+)"')


def inputs_at_risk(output: Path, names: Iterable[str | Path]) -> Iterator[Path]:
    """The named files, what a model includes, and `output` if it is a board in a named folder."""
    waiting, seen = [Path(os.path.expanduser(name)) for name in names], set[Path]()  # noqa: PTH111
    while waiting:
        with suppress(OSError, ValueError):
            if (path := waiting.pop()).resolve() in seen:
                continue
            seen.add(path.resolve())
            yield output if path.is_dir() and is_board_in(path, output) else path
            if path.suffix.lower() == ".mzn" and path.is_file():
                waiting += (
                    path.parent / os.fsdecode(n) for n in _INCLUDE.findall(path.read_bytes())
                )


def files_named(choices: Sequence[Choice | None], commands: Iterable[str] = ()) -> list[str]:
    """The options of these backends, and the words of these commands, that name a file."""
    words = [value for choice in choices if choice for _, value in choice.options]
    words += [choice.file for choice in choices if choice and choice.file]
    for command in commands:
        for pattern in r'"(.*?)"', r"'(.*?)'", r"""[^\s"'=<;&|]+""":
            words += re.findall(pattern, command)
    return [word for word in words if os.path.isfile(os.path.expanduser(word))]  # noqa: PTH111, PTH113


def digest_note(path: Path) -> str:
    """Empty if the file cannot be read, which whoever runs it will report."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return f" (SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()[:12]})"
    return ""


def model_file(choice: Choice) -> str | None:
    return dict(choice.options).get("model") if choice.info.program == "minizinc" else None


def with_model_described(choice: Choice) -> Choice:
    """MiniZinc on the user's own model is described by that file."""
    if not (model := model_file(choice)):
        return choice
    text = f"MiniZinc, on the model in {printable(model)}{digest_note(Path(model).expanduser())}."
    return replace(choice, info=replace(choice.info, model=text))
