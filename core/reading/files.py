"""Board files, named one by one or found in folders and archives: which to read, and as what."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path

from nqsolve.board import Board
from nqsolve.errors import InputError, Setting
from nqsolve.files import same_file
from nqsolve.reading.archives import DamagedMember, Lister, Member, Parts, is_archive
from nqsolve.reading.formats.any_format import parse_puzzles
from nqsolve.reading.formats.regions import parse_weights
from nqsolve.reading.instances import Instance, PassedOver, Unreadable
from nqsolve.reading.puzzle import Puzzle
from nqsolve.reading.sizes import is_size
from nqsolve.reading.text import (
    Malformed,
    NotABoard,
    cannot_read,
    decode,
    read_bytes,
    read_standard_input,
)
from nqsolve.wording import printable, quoted

STANDARD_INPUT = "-"

_BOARD_SUFFIXES = (".param", ".dzn", ".grid", ".board", ".fen")
_POSSIBLE_SUFFIXES = (".json", ".jsonl", ".txt", ".csv", ".tsv", ".in", "")
_PAPERWORK = re.compile(r"(?i)(read[-_ ]?me|licen[cs]e|copying|notice|changelog|authors)(?![a-z])")


def read_one(source: str, diagonals: int | None, walls: bool = False) -> Board:
    if source == STANDARD_INPUT:
        name = "standard input"
        data = read_standard_input(name)
    elif _is_collection(source):
        kind = "a folder" if Path(source).is_dir() else "an archive"
        raise InputError(f"{printable(source)} is {kind}: name one board, or use compare")
    else:
        name, data = source, read_bytes(Path(source), source)
    try:
        puzzle, *others = parse_puzzles(decode(data, name), walls=walls)
        if others:
            count = "two" if len(others) == 1 else f"{len(others) + 1:,}"
            raise Malformed(f"it holds {count} boards: keep one, or use compare")
        if puzzle.diagonals is not None:
            return puzzle.excluding(len(puzzle.diagonals) if diagonals is None else diagonals)
        if diagonals is not None:
            cause = " is for an Excluded Diagonals file, and this is not one"
            raise Malformed(InputError(Setting("diagonals"), cause))
    except Malformed as error:
        raise error.within(name) from None
    return puzzle.board


def read_weights(path: Path, board: Board) -> list[list[int]]:
    name = str(path)
    try:
        return parse_weights(decode(read_bytes(path, name), name), board.n, board.width)
    except Malformed as error:
        raise error.within(name) from None


def is_board_in(folder: Path, path: Path) -> bool:
    """Whether reading the folder would take this file, under any name, as a board or a bad one."""
    for file in folder.rglob("*"):
        member = Member(file.parts, partial(read_bytes, file))
        if same_file(path, file) and _may_be_board(member):
            with suppress(InputError):
                if not FileSet(None, ())._puzzles(member, file.name):
                    continue
            return True
    return False


class FileSet:
    """The files of one command. Add them all before reading any, so that names are unique."""

    def __init__(self, diagonals: range | None, globs: Sequence[str], walls: bool = False) -> None:
        self._diagonals, self._globs, self._walls = diagonals, globs, walls
        self._lister = Lister()
        self._paths: set[Parts] = set()
        self._named: set[Parts] = set()  # typed by the user, so never passed over
        self._collections = self._matches = 0

    def add(self, source: str) -> list[Member]:
        """The files that `source` adds to the set."""
        if source != STANDARD_INPUT and _is_collection(source):
            members = self._members_of(source)
        else:
            members = [_named_file(source)]
            self._named.add(members[0].parts)
        fresh = {member.parts: member for member in members if member.parts not in self._paths}
        self._paths.update(fresh)
        return list(fresh.values())

    def check_match(self) -> None:
        if self._globs and not self._collections:
            raise InputError(
                Setting("match"), " picks files in a folder or an archive, and none was named"
            )
        if self._globs and not self._matches:
            raise InputError(f"no board file matches {', '.join(map(quoted, self._globs))}")

    def read(self, members: list[Member]) -> Iterator[Instance | Unreadable | PassedOver]:
        for member in members:
            name = self._names[member.parts]
            try:
                puzzles = self._puzzles(member, name)
                if not puzzles:
                    yield PassedOver(name)
                for number, puzzle in enumerate(puzzles, 1):
                    yield from self._instances(
                        puzzle, f"{name} #{number}" if len(puzzles) > 1 else name
                    )
            except Malformed as error:
                yield Unreadable(str(error.within(name)))
            except InputError as error:
                yield Unreadable(str(error))

    def _members_of(self, source: str) -> list[Member]:
        members = self._lister.members(Path(source), source)
        if not any(map(_may_be_board, members)):
            raise InputError(f"{printable(source)} holds no board files")
        if self._globs:
            members = [
                m for m in members if isinstance(m.load, DamagedMember) or m.matches(self._globs)
            ]
        self._collections += 1
        self._matches += sum(map(_may_be_board, members))
        return members

    def _puzzles(self, member: Member, name: str) -> list[Puzzle]:
        named = member.parts in self._named
        if member.load is None or not (named or _may_be_board(member)):
            return []
        data = member.load(name)
        certain = named or _suffix(member) in _BOARD_SUFFIXES
        try:
            text = decode(data, name)
        except InputError:
            if certain or _suffix(member):
                raise
            return []  # a program, most likely
        try:
            # A lone number in a folder is as likely to be an answer as a size.
            return parse_puzzles(text, certain, self._walls)
        except NotABoard:
            if certain:
                raise
            return []

    def _instances(self, puzzle: Puzzle, name: str) -> Iterator[Instance]:
        if puzzle.diagonals is None:
            yield Instance(name, puzzle.board)
            return
        listed = len(puzzle.diagonals)
        counts = self._diagonals or range(listed, listed + 1)
        # The files of one archive differ in length, so a range ends where a file's list does.
        for count in range(counts.start, max(counts.start + 1, min(counts.stop, listed + 1))):
            yield Instance(f"{name} d={count}", puzzle.excluding(count), count)

    @cached_property
    def _names(self) -> dict[Parts, str]:
        """The shortest end of each path that no other has."""
        names: dict[Parts, str] = {}
        waiting, length = self._paths, 1
        while waiting:
            tails = Counter(parts[-length:] for parts in waiting)
            for parts in waiting:
                if tails[parts[-length:]] == 1:
                    name = printable("/".join(parts[-length:]))
                    names[parts] = f"./{name}" if is_size(name) else name
            waiting, length = waiting - names.keys(), length + 1
        return names


def _is_collection(source: str) -> bool:
    """Whether it is a folder or an archive. A path that leads nowhere is refused."""
    path = Path(source)
    try:
        os.stat(source)  # noqa: PTH116 (Path("") is the current folder)
    except (FileNotFoundError, ValueError):
        raise InputError(f"{quoted(source)} is not a size, and no file has that name") from None
    except OSError as error:
        raise cannot_read(source, error) from None
    return path.is_dir() or is_archive(path)


def _named_file(source: str) -> Member:
    if source == STANDARD_INPUT:
        return Member(("stdin",), read_standard_input)
    parts = Path(os.path.abspath(source)).parts[1:]  # noqa: PTH100 (a link keeps its own name)
    return Member(parts, partial(read_bytes, Path(source)))


def _suffix(member: Member) -> str:
    return Path(member.parts[-1].lower().removesuffix(".gz")).suffix


def _may_be_board(member: Member) -> bool:
    name = member.parts[-1]
    if isinstance(member.load, DamagedMember):
        return True
    if member.load is None or name.startswith((".", "~$")) or "__MACOSX" in member.parts:
        return False
    suffix = _suffix(member)
    return suffix in _BOARD_SUFFIXES or (
        suffix in _POSSIBLE_SUFFIXES and not _PAPERWORK.match(name)
    )
