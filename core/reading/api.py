"""The public function that reads boards."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, SupportsIndex

from nqsolve.board import CLASSIC, Board, Rules, whole
from nqsolve.errors import InputError
from nqsolve.packed_board import PackedBoard, pack
from nqsolve.reading.sizes import looks_numeric
from nqsolve.reading.sources import Instance, PassedOver, Unreadable, read_boards
from nqsolve.wording import plural

MAX_BOARDS_READ = 1_000_000

Source = str | os.PathLike[str] | SupportsIndex


@dataclass(frozen=True)
class Boards:
    """What `read` found. Iterating gives the boards, which are kept packed until then."""

    names: tuple[str, ...]
    diagonals: tuple[int | None, ...] = field(repr=False)
    packed: tuple[PackedBoard, ...] = field(repr=False)
    unreadable: tuple[str, ...] = ()  # a message for each malformed file
    passed_over: tuple[str, ...] = ()  # the files that are not boards

    @property
    def status(self) -> Literal["complete", "partial"]:
        return "partial" if self.unreadable else "complete"

    @property
    def board(self) -> Board:
        """The board, where there is exactly one."""
        if self.unreadable:
            raise InputError(self.unreadable[0])
        if len(self) != 1:
            raise InputError(f"{plural(len(self), 'board')} were read: pick one by its index")
        return self[0]

    def instances(self) -> Iterator[Instance]:
        return map(Instance, self.names, self, self.diagonals)

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, index: SupportsIndex) -> Board:
        return self.packed[whole(index, "a board's index")].unpack()

    def __iter__(self) -> Iterator[Board]:
        return (board.unpack() for board in self.packed)


def read(
    source: Source | Iterable[Source],
    *,
    diagonals: SupportsIndex | range | str | None = None,
    match: str | Iterable[str] = (),
    rules: Rules | None = None,
) -> Boards:
    """The boards in files, folders and archives, as the commands read them.

    What `rules` states is added to each board's own rules, as the commands' options are.
    A malformed file among others makes the status "partial". Finding no board is an InputError.
    """
    sources = source if isinstance(source, Iterable) and not isinstance(source, str) else [source]
    globs = [match] if isinstance(match, str) else match
    added = rules or CLASSIC
    found, unreadable, passed_over = [], [], []
    for item in read_boards(map(_as_typed, sources), diagonals, globs, added.walls):
        match item:
            case Instance(name, board, count):
                found.append((name, count, pack(board.stating(added))))
            case Unreadable(message):
                unreadable.append(message)
            case PassedOver(name):
                passed_over.append(name)
        if len(found) > MAX_BOARDS_READ:
            raise InputError(f"that is more than the limit of {MAX_BOARDS_READ:,} boards")
    if not found:
        raise InputError(unreadable[0] if unreadable else "found no board to read")
    names, counts, packed = zip(*found, strict=True)
    return Boards(names, counts, packed, tuple(unreadable), tuple(passed_over))


def _as_typed(source: Source) -> str:
    if isinstance(source, os.PathLike):  # a file, even if it is named 8 or -
        path = os.fspath(source)
        return f"./{path}" if path == "-" or looks_numeric(path) else path
    return source if isinstance(source, str) else str(whole(source, "a board's size"))
