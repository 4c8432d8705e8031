"""From what a user typed to boards. A bare size imports no file reader."""

from collections.abc import Iterable, Iterator
from os.path import lexists
from typing import SupportsIndex

from nqsolve.board import Board
from nqsolve.errors import InputError, Setting
from nqsolve.reading.instances import Instance, PassedOver, Unreadable
from nqsolve.reading.sizes import (
    as_range,
    is_size,
    looks_numeric,
    parse_range,
    parse_whole,
    range_ends,
)
from nqsolve.wording import quoted

__all__ = ["Instance", "PassedOver", "Unreadable", "read_board", "read_boards"]

_NO_DIAGONALS = Setting("diagonals"), " is for an Excluded Diagonals .param file, not for a size"


def read_board(source: str, diagonals: int | None = None) -> Board:
    """The one board that a size, a file or `-` stands for."""
    if not _is_number(source):
        from nqsolve.reading.files import read_one

        return read_one(source, diagonals)
    if range_ends(source):
        raise InputError(f"this command takes one board, not the range {quoted(source)}")
    board = Board(parse_whole(source))
    if diagonals is not None:
        raise InputError(*_NO_DIAGONALS)
    return board


def read_boards(
    sources: Iterable[str],
    diagonals: SupportsIndex | range | str | None = None,
    match: Iterable[str] = (),
) -> Iterator[Instance | Unreadable | PassedOver]:
    """Every board that sizes, ranges, files, folders and archives stand for, each once.

    A bad argument raises InputError from this call. Files are parsed as they are reached.
    """
    from nqsolve.reading.files import FileSet

    counts = None if diagonals is None else as_range(diagonals, Setting("diagonals"))
    files = FileSet(counts, list(match))
    plan = [parse_range(s) if _is_number(s) else files.add(s) for s in dict.fromkeys(sources)]
    files.check_match()
    if counts is not None and all(isinstance(step, range) for step in plan):
        raise InputError(*_NO_DIAGONALS)

    def boards() -> Iterator[Instance | Unreadable | PassedOver]:
        sizes: set[int] = set()
        for step in plan:
            if isinstance(step, range):
                yield from (Instance(str(n), Board(n)) for n in step if n not in sizes)
                sizes.update(step)
            else:
                yield from files.read(step)

    return boards()


def _is_number(source: str) -> bool:
    """Digits are always a size. Anything else is a file, if there is one of that name."""
    return is_size(source) or (looks_numeric(source) and not lexists(source))
