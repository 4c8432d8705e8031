"""Reading a record: the JSON Lines file, plain or gzipped, in which a comparison is saved."""

import gzip
import json
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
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

_BASIS_OF = {Task.ALL: Basis.SETS, Task.COUNT: Basis.COUNTS, Task.FIRST: Basis.SOLVABILITY}
_UNFINISHED = "the comparison was interrupted before this board was finished"
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)


def read_record(path: str | PathLike[str]) -> Results:
    """The comparison that a record holds. A board that was left half done is inconclusive."""
    path, name = Path(path), printable(str(path))
    lines = entries(path)
    header = _header(name, next(lines, (1, None))[1])
    if path.is_file():  # measure it first: parsing up to the limit would take gigabytes
        deque(_pieces(path), maxlen=0)
    reader = _RecordReader(header)
    for number, entry in lines:
        try:
            reader.take(entry)
        except _MALFORMED as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            message = f"{name}, line {number}: the record is damaged ({printable(cause, 80)})"
            raise InputError(message) from None
    return reader.results()


def entries(path: Path) -> Iterator[tuple[int, object]]:
    """Each line's number and JSON value, or None if it has none. A torn last line is left out."""
    try:
        for number, line in enumerate(decoded_lines(_pieces(path), MAX_LINE), 1):
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError):
                if line.endswith("\n") and line.strip():
                    yield number, None
    except OverflowError:
        limit = f"the limit of {MAX_LINE >> 20} MiB"
        raise InputError(f"{printable(str(path))} has a line that is longer than {limit}") from None


def _pieces(path: Path) -> Iterator[bytes]:
    name, size = printable(str(path)), 0
    try:
        with path.open("rb") as stream:
            source = gzip.GzipFile(fileobj=stream) if stream.peek(2)[:2] == b"\x1f\x8b" else stream
            while piece := source.read1(1 << 16):
                if (size := size + len(piece)) > MAX_BYTES:
                    raise InputError(f"{name} is larger than the limit of {MAX_BYTES >> 30} GiB")
                yield piece
    except EOFError:  # a gzip stream whose writer was killed
        return
    except (zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is not an nqsolve record, or is damaged") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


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


class _RecordReader:
    def __init__(self, header: Header) -> None:
        self._header, self._checksums = header, Checksums()
        self._unreadable = {header.command: header.unreadable}  # by each command's latest run
        self._solvers = {info.name for info in header.backends}
        self._results: dict[tuple[str, PackedBoard], BoardResult] = {}
        self._pending: PendingBoard | None = None  # the board whose verdict is still to come
        self._runs: list[Run] = []

    def take(self, entry: object) -> None:
        if not isinstance(entry, dict):
            raise ValueError("it is not a JSON object")
        self._checksums.verify(entry)
        if "board" in entry:
            self._abandon()
            self._pending = schema.board_from_json(entry["board"])
        elif "format" in entry:
            raise ValueError("a second header: give each record as a file of its own")
        elif "command" in entry:
            messages = convert(entry.get("unreadable", ()), tuple[str, ...])
            self._unreadable[convert(entry["command"], str)] = messages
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

    def results(self) -> Results:
        self._abandon()
        messages = dict.fromkeys(chain.from_iterable(self._unreadable.values()))
        commands = "\n".join(self._unreadable)
        header = replace(self._header, command=commands, unreadable=tuple(messages))
        return Results(header, tuple(self._results.values()))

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
