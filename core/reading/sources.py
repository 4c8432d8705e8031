"""From what a user typed to boards. A bare size imports no file reader."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from os.path import lexists
from pathlib import Path
from typing import Any, SupportsIndex

from nqsolve.board import Board, Rules
from nqsolve.errors import InputError, Setting
from nqsolve.notation import cell_name, parse_cells
from nqsolve.reading.instances import Instance, PassedOver, Unreadable
from nqsolve.reading.sizes import (
    as_range,
    empty_board,
    is_size,
    looks_numeric,
    parse_range,
    parse_whole,
    range_ends,
    shape_of,
)
from nqsolve.wording import quoted

__all__ = ["Additions", "Instance", "PassedOver", "Unreadable", "read_board", "read_boards"]

_NO_DIAGONALS = Setting("diagonals"), " is for an Excluded Diagonals .param file, not for a size"


@dataclass(frozen=True)
class Additions:
    """What a command adds to each board that it reads, as it was typed."""

    place: Sequence[str] | None = None
    block: Sequence[str] | None = None
    stars: int | None = None
    attack: str | None = None
    walls: bool = False
    queens: str | None = None
    weights: Path | None = None

    def rules(self) -> Rules:
        """For a command that makes its own boards."""
        if typed := [name for name in ("place", "block", "weights") if getattr(self, name)]:
            raise InputError(Setting(typed[0]), " is for one board, and these are drawn at random")
        return Rules(**self._stated())

    def _stated(self) -> dict[str, Any]:
        attack = self.attack or (self.stars and "touch")  # even one star is no chess queen
        typed = {"stars": self.stars, "attack": attack, "walls": self.walls}
        stated: dict[str, Any] = {key: value for key, value in typed.items() if value}
        if (queens := self.queens) is not None:
            if queens.lower() != "max" and not is_size(queens):
                raise InputError(Setting("queens"), f" takes a number or max, not {quoted(queens)}")
            stated["queens"] = parse_whole(queens, Setting("queens")) if is_size(queens) else "max"
        return stated

    def applied(self, board: Board) -> Board:
        if self == Additions():
            return board
        rules = board.rules.stated() | self._stated()
        if self.weights:
            from nqsolve.reading.files import read_weights

            rules["weights"] = read_weights(self.weights, board)
        shape = board.n, board.width
        cells = (parse_cells(",".join(texts or ()), *shape) for texts in (self.place, self.block))
        return board.under(Rules(**rules)).adding(*cells)


def read_board(source: str, diagonals: int | None = None, walls: bool = False) -> Board:
    """The one board that a size, a file or `-` stands for."""
    if not _is_number(source):
        from nqsolve.reading.files import read_one

        return read_one(source, diagonals, walls)
    if range_ends(source):
        raise InputError(f"this command takes one board, not the range {quoted(source)}")
    board = empty_board(source)
    if diagonals is not None:
        raise InputError(*_NO_DIAGONALS)
    return board


def read_boards(
    sources: Iterable[str],
    diagonals: SupportsIndex | range | str | None = None,
    match: Iterable[str] = (),
    walls: bool = False,
) -> Iterator[Instance | Unreadable | PassedOver]:
    """Every board that sizes, ranges, files, folders and archives stand for, each once.

    A bad argument raises InputError from this call. Files are parsed as they are reached.
    """
    from nqsolve.reading.files import FileSet

    counts = None if diagonals is None else as_range(diagonals, Setting("diagonals"))
    files = FileSet(counts, list(match), walls)
    plan = [
        (empty_board(s) if shape_of(s) else parse_range(s)) if _is_number(s) else files.add(s)
        for s in dict.fromkeys(sources)
    ]
    files.check_match()
    if counts is not None and not any(isinstance(step, list) for step in plan):
        raise InputError(*_NO_DIAGONALS)

    def boards() -> Iterator[Instance | Unreadable | PassedOver]:
        sizes: set[int] = set()
        for step in plan:
            if isinstance(step, range):
                yield from (Instance(str(n), Board(n)) for n in step if n not in sizes)
                sizes.update(step)
            elif isinstance(step, Board):
                yield Instance(f"{step.n}x{step.width}", step)
            else:
                yield from files.read(step)

    return boards()


def _is_number(source: str) -> bool:
    """Digits are always a size. Anything else is a file, if there is one of that name."""
    return is_size(source) or (looks_numeric(source) and not lexists(source))


def save_board(board: Board, path: Path) -> Additions:
    """Write its file, and any weights to a new one. Returns what reading it back must add."""
    from nqsolve.files import writing_whole
    from nqsolve.writing.formats import board_text

    rules, files = board.rules, {path: board_text(board)}
    if rules.width and not rules.regions:
        files[path] = f"{board.n}x{board.width}\n{files[path]}"
    names = (path.with_name(f"{path.stem}-weights{i or ''}.csv") for i in count())
    if weights := rules.weights and next(name for name in names if not lexists(name)):
        files[weights] = "".join(",".join(map(str, row)) + "\n" for row in rules.weights or ())
    for file, text in files.items():
        with writing_whole(file) as stream:
            stream.write(text.encode())
    marks = (sorted(cells) if rules.regions else [] for cells in (board.queens, board.blocked))
    place, block = ([",".join(map(cell_name, cells))] if cells else None for cells in marks)
    queens = None if rules.queens is None else str(rules.queens)
    stated = rules.stated()
    return Additions(
        place,
        block,
        stated.get("stars"),
        stated.get("attack"),
        rules.walls,
        queens,
        weights or None,
    )
