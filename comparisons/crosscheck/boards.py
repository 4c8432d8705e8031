"""From sizes, boards, files and archives to the boards that a comparison runs."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import SupportsIndex

from nqsolve.board import Board, whole
from nqsolve.comparisons.results import PendingBoard
from nqsolve.errors import InputError, Setting
from nqsolve.packed_board import pack
from nqsolve.progress import Progress
from nqsolve.reading.sources import Instance, PassedOver, Unreadable, read_boards
from nqsolve.reading.verdicts import read_verdicts
from nqsolve.wording import plural, printable

MAX_BOARDS = 1_000_000

BoardLike = Board | Instance | SupportsIndex | str | os.PathLike[str]


@dataclass(frozen=True)
class BoardSelection:
    sources: Iterable[BoardLike]
    diagonals: str | None = None
    match: Sequence[str] = ()
    expect: str | os.PathLike[str] | None = None  # a file of published verdicts
    change: Callable[[Board], Board] = lambda board: board

    def load(self, progress: Progress) -> tuple[list[PendingBoard], list[str]]:
        """The boards, and a message for each malformed file. The other boards still run."""
        verdicts = read_verdicts(os.fspath(self.expect)) if self.expect else None
        boards: dict[PendingBoard, None] = {}
        problems, passed_over = [], []
        progress.start(None, "boards")
        progress.show("reading")
        for item in self._items():
            if isinstance(item, Unreadable):
                problems.append(item.message)
            elif isinstance(item, PassedOver):
                passed_over.append(item.name)
            else:
                packed = pack(self.change(item.board))
                expected = verdicts.solvable(item) if verdicts else None
                boards[PendingBoard(item.name, packed, item.diagonals, expected)] = None
                progress.advance()
            if len(boards) > MAX_BOARDS:
                raise InputError(f"too many boards: a comparison takes up to {MAX_BOARDS:,}")
        if passed_over:
            what = plural(len(passed_over), "file that is not a board", "files that are not boards")
            more = ", ..." if passed_over[2:] else ""
            progress.note(f"Passed over {what}: {', '.join(passed_over[:2])}{more}")
        for problem in problems if boards else problems[:-1]:
            progress.note(f"nqsolve: {problem}")
        if not boards:
            raise InputError(problems[-1] if problems else "found no board to compare")
        if self.expect and all(board.expected is None for board in boards):
            raise InputError(
                f"{printable(os.fspath(self.expect))} has a verdict on none of these boards: "
                "they are matched by their published file names"
            )
        return list(boards), problems

    def _items(self) -> Iterator[Instance | Unreadable | PassedOver]:
        any_read = False
        for is_text, group in groupby(enumerate(self.sources, 1), lambda pair: _is_text(pair[1])):
            if is_text:
                any_read = True
                names = [os.fspath(s) for _, s in group if isinstance(s, str | os.PathLike)]
                yield from read_boards(names, self.diagonals, self.match)
            else:
                yield from (_instance(source, position) for position, source in group)
        if not any_read and (self.match or self.diagonals is not None):
            raise InputError(Setting("match" if self.match else "diagonals"), " is for files")


def _is_text(source: BoardLike) -> bool:
    return isinstance(source, str | os.PathLike)


def _instance(source: BoardLike, position: int) -> Instance:
    if isinstance(source, Instance):
        return source
    board = source if isinstance(source, Board) else Board(whole(source, "a board's size"))
    return Instance(str(board.n) if board.is_empty else f"board {position}", board)
