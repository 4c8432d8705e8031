"""The files of a class, each of which becomes a program."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import takewhile
from pathlib import Path

from nqsolve.errors import InputError, Setting
from nqsolve.wording import quoted

MAX_PROGRAMS = 1_000

Pattern = str | os.PathLike[str]


def files_by_name(each: Pattern | Iterable[Pattern]) -> list[dict[str, str]]:
    """For each pattern, its files' paths, under names that leave out the folder that all share."""
    groups, paths = list[dict[Path, str]](), set[Path]()
    for given in [each] if isinstance(each, str | os.PathLike) else each:
        groups.append(_group(os.fspath(given)))
        paths.update(groups[-1])
        _require_few(paths)
    parents = [path.parent.parts for path in paths]
    shared = len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*parents, strict=False))))
    return [
        {Path(*path.parts[shared:]).as_posix(): _explicit(match) for path, match in group.items()}
        for group in groups
    ]


def files_for(commands: int, groups: Sequence[dict[str, str]]) -> list[dict[str, str]]:
    """The files of each command. Several patterns and several commands pair off in order."""
    if commands < 2 or len(groups) < 2:
        return [{name: path for group in groups for name, path in group.items()}] * commands
    if commands != len(groups):
        problem = f" has {len(groups):,} patterns for {commands:,} commands with {{each}}"
        raise InputError(Setting("each"), f"{problem}: give one for each command, in order")
    return list(groups)


def _group(pattern: str) -> dict[Path, str]:
    """Each file once, though `**` may reach it in several ways: its full path, and its match."""
    files: dict[Path, str] = {}
    for match in _matches(pattern):
        files[Path(os.path.abspath(match))] = match  # noqa: PTH100
        _require_few(files)
    if not files:
        raise InputError(Setting("each"), f": no file matches {quoted(pattern)}")
    return dict(sorted(files.items(), key=lambda file: _in_number_order(file[1])))


def _require_few(files: Sized) -> None:
    if len(files) > MAX_PROGRAMS:
        raise InputError(Setting("each"), f" takes up to {MAX_PROGRAMS:,} files")


def _matches(pattern: str) -> Iterator[str]:
    """A folder stands for the files in it."""
    pattern = os.path.expanduser(pattern)  # noqa: PTH111
    if os.path.isfile(pattern):  # noqa: PTH113 (never raises)
        return iter([pattern])
    if os.path.isdir(pattern):  # noqa: PTH112
        pattern = os.path.join(glob.escape(pattern), "*")  # noqa: PTH118
    matches = glob.iglob(pattern, recursive=True) if "\0" not in pattern else iter(())  # noqa: PTH207
    return filter(os.path.isfile, matches)


def _in_number_order(path: str) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), path) + path


def _explicit(path: str) -> str:
    """With ./ in front, a file is never taken for an option or looked for on the PATH."""
    return f".{os.sep}{path}" if path.startswith("-") or path == Path(path).name else path
