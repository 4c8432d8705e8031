"""Reading a record: the JSON Lines file, plain or gzipped, that `compare --save` writes."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import IO, cast

from nqsolve.comparisons import encoding
from nqsolve.comparisons.encoding import Json, optional, typed
from nqsolve.comparisons.packing import PackedBoard
from nqsolve.comparisons.results import Basis, BoardResult, Comparison, Header, Status, Verdict
from nqsolve.errors import InputError, printable
from nqsolve.solvers.interface import Task

MAX_LINE = 256 << 20
MAX_CHARACTERS = 2 << 30

BASIS_OF = {Task.ALL: Basis.SETS, Task.COUNT: Basis.COUNTS, Task.FIRST: Basis.SOLVABILITY}
UNFINISHED = "the comparison was interrupted before this board was finished"
_MALFORMED = (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError)


def read_record(path: str | PathLike[str]) -> Comparison:
    """The comparison that a record holds. A board that was left half done is inconclusive."""
    path, name = Path(path), printable(str(path))
    lines = entries(path)
    header = _header(name, next(lines, (1, None))[1])
    reader = _Reader(header)
    for number, entry in lines:
        try:
            reader.take(typed(entry, dict))
        except _MALFORMED as error:
            cause = f"{error} is missing" if isinstance(error, KeyError) else str(error)
            message = f"{name}, line {number}: the record is damaged ({printable(cause, 80)})"
            raise InputError(message) from None
    return reader.comparison()


def entries(path: Path) -> Iterator[tuple[int, object]]:
    """Each line's number and JSON value, or None if it has none. A torn last line is left out."""
    name, total = printable(str(path)), 0
    try:
        with path.open("rb") as stream, _text_of(stream) as text:
            for number, line in enumerate(iter(lambda: text.readline(MAX_LINE), ""), 1):
                total += len(line)
                if len(line) == MAX_LINE or total > MAX_CHARACTERS:
                    raise InputError(f"{name} is too large: the limit is 2 GiB, 256 MiB a line")
                try:
                    yield number, json.loads(line)
                except (ValueError, RecursionError):
                    if line.endswith("\n") and line.strip():
                        yield number, None
    except EOFError:  # a gzip stream whose writer was killed
        return
    except (UnicodeError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{name} is not an nqsolve record, or is damaged") from None
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror or error}") from None


def _text_of(stream: io.BufferedReader) -> io.TextIOWrapper:
    source = gzip.GzipFile(fileobj=stream) if stream.peek(2)[:2] == b"\x1f\x8b" else stream
    wide = source.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return io.TextIOWrapper(cast(IO[bytes], source), "utf-16" if wide else "utf-8-sig")


def _header(name: str, entry: object) -> Header:
    if not isinstance(entry, dict) or entry.get("format") != encoding.RECORD_FORMAT:
        raise InputError(f"{name} is not an nqsolve record: `compare --save FILE` writes one")
    try:
        if (version := typed(entry["version"], int)) <= encoding.VERSION:
            return encoding.header_from_json(entry)
    except _MALFORMED:
        raise InputError(f"{name}, line 1: the record's header is damaged") from None
    raise InputError(
        f"{name} is in record format {version}, and this nqsolve reads up to "
        f"{encoding.VERSION}: upgrade nqsolve"
    )


@dataclass
class _Reader:
    header: Header
    results: dict[tuple[str, PackedBoard], BoardResult] = field(default_factory=dict)
    current: BoardResult | None = None  # the board whose verdict is still to come

    def take(self, entry: Json) -> None:
        match entry:
            case {"run": fields}:
                run, result = encoding.run_from_json(fields), self._open_board()
                if all(run.backend != entrant.name for entrant in self.header.backends):
                    raise ValueError("the header does not name this run's backend")
                self.current = replace(result, runs=(*result.runs, run))
            case {"board": fields}:
                self._close_board()
                self.current = BoardResult(
                    typed(fields["name"], str),
                    encoding.packed_from_json(fields),
                    (),
                    Verdict(Status.INCONCLUSIVE, BASIS_OF[self.header.settings.task], UNFINISHED),
                    optional(fields.get("diagonals"), int),
                    optional(fields.get("expected"), bool),
                )
            case {"verdict": fields}:
                self._take_verdict(encoding.verdict_from_json(fields), entry.get("gallery"))
            case {"command": str(command)}:
                self.header = replace(self.header, command=f"{self.header.command}\n{command}")
            case {"format": _}:
                raise ValueError("a second header: give each record as a file of its own")
            case _:
                raise ValueError("not a board, a run or a verdict")

    def comparison(self) -> Comparison:
        self._close_board()
        return Comparison(self.header, tuple(self.results.values()))

    def _take_verdict(self, verdict: Verdict, gallery: Json | None) -> None:
        result = self._open_board()
        self.current = replace(
            result,
            runs=tuple(run.judged(verdict) for run in result.runs),
            verdict=verdict,
            gallery=encoding.gallery_from_json(gallery, result.n) if gallery else None,
        )
        self._close_board()

    def _open_board(self) -> BoardResult:
        if self.current is None:
            raise ValueError("no board comes before this line")
        return self.current

    def _close_board(self) -> None:
        if self.current:  # a board that is entered again replaces its earlier entry
            self.results[self.current.name, self.current.packed] = self.current
        self.current = None
