"""Reading a record: the JSON Lines file, plain or gzipped, in which a comparison is saved."""

import json
import re
import zlib
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path

from msgspec import convert

from nqsolve.comparisons.records import schema
from nqsolve.comparisons.records.integrity import Checksums, contradictions
from nqsolve.comparisons.results import (
    Basis,
    BoardResult,
    Gallery,
    Header,
    PendingBoard,
    Results,
    Run,
    SolverInfo,
    Status,
    Verdict,
)
from nqsolve.decoding import decoded_lines
from nqsolve.errors import InputError, Setting
from nqsolve.outcome import StopReason
from nqsolve.packed_board import PackedBoard
from nqsolve.solvers.interface import Task
from nqsolve.wording import printable

MAX_LINE = 256 << 20
MAX_BYTES = 2 << 30
_GZIP = 31  # zlib's name for the format

_BASIS_OF = {Task.ALL: Basis.SETS, Task.COUNT: Basis.COUNTS, Task.FIRST: Basis.SOLVABILITY}
_UNFINISHED = "the comparison was interrupted before this board was finished"
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)


@dataclass(frozen=True)
class Record:
    results: Results
    planned: set[str]  # the ids of all the boards that its commands were asked for
    lines: int  # how many can be read


def read_record(path: str | PathLike[str]) -> Results:
    """The comparison that a record holds. A board that was left half done is inconclusive."""
    return open_record(Path(path)).results


def open_record(path: Path) -> Record:
    name, lines, source = printable(str(path)), entries(path), _Source(path)
    number, first = next(lines, (1, None))
    reader = _RecordReader(_header(name, first))
    if path.is_file():  # measure it first: parsing up to the limit would take gigabytes
        deque(source, maxlen=0)
    count = 0
    for number, entry in chain([(number, first)], lines):  # noqa: B020
        try:
            reader.take(entry, is_header=not count)
        except _MALFORMED as error:
            if source.is_torn and count:  # a damaged tail may expand to anything
                break
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            message = f"{name}, line {number}: the record is damaged ({printable(cause, 80)})"
            raise InputError(message) from None
        count += 1
    return Record(reader.results(source.is_torn), reader.planned, count)


def with_solvers(
    results: Results, infos: tuple[SolverInfo, ...], versions: Mapping[str, str]
) -> Results:
    """Once solvers are added, every board is unfinished until they too have run on it."""
    if {info.name for info in results.header.backends} - {info.name for info in infos}:
        raise ValueError("a backend of the header has gone")
    header = replace(
        results.header, backends=infos, versions={**versions, **results.header.versions}
    )
    stop = StopReason.INTERRUPTED
    boards = (replace(r, verdict=replace(r.verdict, stopped_by=stop)) for r in results.boards)
    return Results(header, tuple(boards))


def entries(path: Path) -> Iterator[tuple[int, object]]:
    """Each line's number and JSON value, or None if it has none. A torn last line is left out."""
    try:
        for number, line in enumerate(decoded_lines(_Source(path), MAX_LINE), 1):
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                if line.endswith("\n") and line.strip():
                    yield number, None
    except OverflowError:
        limit = f"the limit of {MAX_LINE >> 20} MiB"
        raise InputError(f"{printable(str(path))} has a line that is longer than {limit}") from None


@dataclass
class _Source:
    """A record's bytes, as far as they can be read."""

    path: Path
    is_torn: bool = False  # it is gzipped, and ends in damage or too soon

    def __iter__(self) -> Iterator[bytes]:
        name, size = printable(str(self.path)), 0
        try:
            with self.path.open("rb") as file:
                is_gzip = file.peek(2)[:2] == b"\x1f\x8b"
                pieces = iter(lambda: file.read1(1 << 14), b"")
                for piece in self._expanded(pieces) if is_gzip else pieces:
                    if (size := size + len(piece)) > MAX_BYTES:
                        limit = f"the limit of {MAX_BYTES >> 30} GiB"
                        raise InputError(f"{name} is larger than {limit}")
                    yield piece
        except OSError as error:
            raise InputError(f"cannot read {name}: {error.strerror or error}") from None

    def _expanded(self, pieces: Iterable[bytes]) -> Iterator[bytes]:
        """The gzip module would lose the good lines that share a read with the damage."""
        member = zlib.decompressobj(_GZIP)
        for piece in pieces:
            while piece:
                member = zlib.decompressobj(_GZIP) if member.eof else member
                before = member.copy()
                try:
                    yield member.decompress(piece)
                except zlib.error:
                    self.is_torn = True
                    with suppress(zlib.error):
                        yield from (before.decompress(bytes([byte])) for byte in piece)
                    return
                piece = member.unused_data
        self.is_torn = not member.eof


def _header(name: str, entry: object) -> Header:
    if not isinstance(entry, dict) or entry.get("format") != schema.RECORD_FORMAT:
        raise InputError(
            f"{name} is not an nqsolve record: compare's ", Setting("save"), " writes one"
        )
    try:
        if (version := convert(entry["version"], int)) <= schema.VERSION:
            Checksums().verify(entry)
            return schema.header_from_json(entry)
    except _MALFORMED:
        raise InputError(f"{name}, line 1: the record's header is damaged") from None
    raise InputError(
        f"{name} is in record format {version}, and this nqsolve reads up to "
        f"{schema.VERSION}: upgrade nqsolve"
    )


def _sizes_named(command: str) -> set[str]:
    """Before version 3, only its command says which boards a record should have."""
    found = re.match(r"nqsolve compare((?: \d{1,5}(?:(?:\.\.|-)\d{1,5})?(?= |$)){1,99})", command)
    ends = (re.findall(r"\d+", word) for word in found[1].split()) if found else ()
    return {str(n) for end in ends for n in range(int(end[0]), int(end[-1]) + 1)}


class _RecordReader:
    def __init__(self, header: Header) -> None:
        self._header, self._checksums = header, Checksums()
        self._unreadable = {header.command: header.unreadable}  # by each command's latest run
        self._solvers = {info.name for info in header.backends}
        self._results: dict[tuple[str, PackedBoard], BoardResult] = {}
        self._pending: PendingBoard | None = None  # the board whose verdict is still to come
        self._runs: list[Run] = []
        self.planned: set[str] = set()
        self._sizes: set[str] = set()

    def take(self, entry: object, is_header: bool) -> None:
        if not isinstance(entry, dict):
            raise ValueError("it is not a JSON object")
        self._checksums.verify(entry)
        if "planned" in entry:
            self.planned.update(convert(entry["planned"], list[str]))
        if is_header:
            self._sizes = set() if "planned" in entry else _sizes_named(self._header.command)
            self._checksums = Checksums()
        elif "board" in entry:
            self._abandon()
            self._pending = schema.board_from_json(entry["board"])
        elif "format" in entry:
            raise ValueError("a second header: give each record as a file of its own")
        elif "command" in entry:
            messages = convert(entry.get("unreadable", ()), tuple[str, ...])
            self._unreadable[convert(entry["command"], str)] = messages
            if "backends" in entry:
                self._abandon()
                infos = convert(entry["backends"], tuple[SolverInfo, ...])
                so_far = Results(self._header, tuple(self._results.values()))
                grown = with_solvers(so_far, infos, convert(entry["versions"], dict[str, str]))
                self._header, self._solvers = grown.header, {info.name for info in infos}
                self._results = {(r.name, r.packed): r for r in grown.boards}
        elif self._pending is None:
            raise ValueError("no board comes before this line")
        elif "run" in entry:
            self._runs.append(run := schema.run_from_json(entry["run"]))
            if run.backend not in self._solvers:
                raise ValueError("the header does not name this run's backend")
            if run.seconds is None and run.finished:
                raise ValueError("a finished run has no time")
        else:
            gallery = convert(entry["gallery"], Gallery) if entry.get("gallery") else None
            result = self._close(self._pending, schema.verdict_from_json(entry["verdict"]), gallery)
            if contradiction := next(contradictions(result, self._solvers), None):
                raise ValueError(contradiction)

    def results(self, is_torn: bool) -> Results:
        self._abandon()
        messages = dict.fromkeys(chain.from_iterable(self._unreadable.values()))
        commands = "\n".join(self._unreadable)
        header = replace(self._header, command=commands, unreadable=tuple(messages))
        boards = tuple(self._results.values())
        left = max(
            len(self.planned - set(map(schema.board_id, boards))) if self.planned else is_torn,
            len(self._sizes - {board.name for board in boards}),
        )
        return Results(header, boards, boards_left=int(left))

    def _abandon(self) -> None:
        if self._pending:
            basis, stop = _BASIS_OF[self._header.settings.task], StopReason.INTERRUPTED
            self._close(
                self._pending, Verdict(Status.INCONCLUSIVE, basis, _UNFINISHED, stopped_by=stop)
            )

    def _close(
        self, board: PendingBoard, verdict: Verdict, gallery: Gallery | None = None
    ) -> BoardResult:
        """A board that is entered again replaces its earlier entry."""
        result = self._results[board.name, board.packed] = board.result(
            self._runs, verdict, gallery
        )
        self._pending, self._runs = None, []
        return result
