"""From sizes, boards, files and archives to the boards that a comparison runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, cast

from nqsolve.board import Board, Rules, whole
from nqsolve.comparisons.results import PendingBoard
from nqsolve.errors import InputError, Setting
from nqsolve.packed_board import pack
from nqsolve.progress import Progress
from nqsolve.reading.api import Boards, Source, read
from nqsolve.reading.sources import Instance, PassedOver, Unreadable
from nqsolve.reading.verdicts import read_verdicts
from nqsolve.wording import plural, printable

MAX_BOARDS = 1_000_000

BoardLike = Board | Boards | Source


@dataclass(frozen=True)
class BoardSelection:
    items: Iterable[Instance | Unreadable | PassedOver]
    expect: Path | None = None  # a file of published verdicts
    change: Callable[[Board], Board] = lambda board: board
    sources: Sequence[str] = ()  # the files and folders that the items come from

    def load(self, progress: Progress) -> tuple[list[PendingBoard], list[str]]:
        """The boards, and a message for each malformed file. The other boards still run."""
        verdicts = read_verdicts(self.expect) if self.expect else None
        boards: dict[PendingBoard, None] = {}
        problems, passed_over = [], []
        progress.start(None, "boards")
        progress.show("reading")
        for item in self.items:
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
                f"{printable(str(self.expect))} has a verdict on none of these boards: "
                "they are matched by their published file names"
            )
        return list(boards), problems


def items_of(
    boards: BoardLike | Iterable[BoardLike],
    diagonals: int | range | str | None,
    match: Sequence[str],
    rules: Rules,
) -> Iterator[Instance | Unreadable]:
    """The boards in whatever form Python gives them. Nothing is read before it is needed."""
    is_one = isinstance(boards, str | Boards) or not isinstance(boards, Iterable)
    given, any_file = enumerate([boards] if is_one else cast(Iterable[Any], boards), 1), False
    for are_files, group in groupby(given, lambda pair: isinstance(pair[1], str | PathLike)):
        any_file |= are_files
        if are_files:
            files = cast(list[str], [source for _, source in group])
            yield from _items(read(files, diagonals=diagonals, match=match, rules=rules), 0)
        else:
            yield from (item for position, source in group for item in _items(source, position))
    if not any_file and (match or diagonals is not None):
        raise InputError(Setting("match" if match else "diagonals"), " is for boards in files")


def _items(source: object, position: int) -> Iterator[Instance | Unreadable]:
    if isinstance(source, Boards):
        yield from source.instances()
        yield from map(Unreadable, source.unreadable)
    else:
        board = source if isinstance(source, Board) else Board(whole(source, "a board's size"))
        yield Instance(str(board.n) if board.is_empty else f"board {position}", board)
