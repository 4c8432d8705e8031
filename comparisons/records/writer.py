"""Writing a record: each run is appended as it finishes, and a later command carries on."""

import gzip
import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import IO, BinaryIO, cast

from nqsolve.comparisons.gate import is_users
from nqsolve.comparisons.records import schema
from nqsolve.comparisons.records.integrity import Checksums
from nqsolve.comparisons.records.reader import (
    MAX_BYTES,
    MAX_LINE,
    entries,
    open_record,
    with_solvers,
)
from nqsolve.comparisons.results import (
    BoardResult,
    Gallery,
    Header,
    PendingBoard,
    Results,
    Run,
    SolverInfo,
    Verdict,
)
from nqsolve.errors import InputError, Setting
from nqsolve.files import check_output, locked, naming, writing_whole
from nqsolve.packed_board import PackedBoard
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import AUTO
from nqsolve.wording import listed, printable


@dataclass
class Recorder:
    """With no stream, it keeps nothing."""

    header: Header
    saved: dict[tuple[str, PackedBoard], BoardResult] = field(default_factory=dict)
    stream: IO[bytes] | None = None
    checksums: Checksums = field(default_factory=Checksums)
    size: int = 0  # of the record so far, in bytes before compression

    def board(self, board: PendingBoard) -> None:
        if self.stream:
            self.write({"board": schema.board_to_json(board)})

    def runs(self, runs: Iterable[Run]) -> None:
        if self.stream:
            for run in runs:
                self.write({"run": schema.run_to_json(run)})

    def verdict(self, verdict: Verdict, gallery: Gallery | None) -> None:
        if self.stream:
            drawn = {"gallery": asdict(gallery)} if gallery else {}
            self.write({"verdict": schema.verdict_to_json(verdict), **drawn})

    def write(self, entry: schema.Json) -> None:
        assert self.stream
        line = _line(self.checksums.signed(entry))
        if len(line) > MAX_LINE or self.size + len(line) > MAX_BYTES:  # it would not open again
            raise InputError("the record has reached its size limit: save the rest to another file")
        self.size += self.stream.write(line)
        self.stream.flush()


@contextmanager
def recording(
    path: Path | None,
    header: Header,
    boards: Sequence[PendingBoard] = (),
    reusable: Callable[[Results], Iterable[BoardResult]] = lambda earlier: earlier.boards,
) -> Iterator[Recorder]:
    """Start a record of these boards, or carry one on. Any other file is left untouched.

    `reusable` picks the saved boards that still hold, or refuses the record.
    """
    if path is None:
        yield Recorder(header)
        return
    check_output(path, continues="record")
    if path.exists() and not path.is_file():
        raise InputError(f"cannot keep a record in {printable(str(path))}: it is not a plain file")
    with ExitStack() as locks:
        locks.enter_context(locked(path))
        recorder, planned = Recorder(header), [schema.board_id(board) for board in boards]
        added: schema.Json = {}
        if path.exists() and path.stat().st_size:
            record = open_record(path)
            earlier = record.results
            _require_same_conditions(printable(str(path)), earlier.header, header)
            if len(header.backends) > len(earlier.header.backends):
                earlier = with_solvers(earlier, header.backends, header.versions)
                added = {
                    "backends": list(map(asdict, header.backends)),
                    "versions": header.versions,
                }
            recorder.header = earlier.header
            recorder.saved = {(r.name, r.packed): r for r in reusable(earlier)}
            recorder.size = _rewrite(path, record.lines)
            planned = [board for board in planned if board not in record.planned]
        else:
            with writing_whole(path, "record") as stream, _compressing(path, stream) as lines:
                first = Checksums().signed(schema.header_to_json(header) | {"planned": planned})
                recorder.size, planned = lines.write(_line(first)), []
        locks.enter_context(locked(path))  # the name now belongs to a new file
        with naming(path), path.open("ab") as stream, _compressing(path, stream) as recorder.stream:
            before = recorder.header
            is_new = header.command not in before.command.split("\n")
            if is_new or planned or added or header.unreadable != before.unreadable:
                command = {"command": header.command, "unreadable": header.unreadable}
                recorder.write(command | {"planned": planned} | added)
                recorder.header = replace(before, unreadable=header.unreadable)
            yield recorder
            os.fsync(stream.fileno())
        if _is_gzip(path):  # flushing each line has cost it much of its compression
            _rewrite(path)


def _rewrite(path: Path, count: int | None = None) -> int:
    """Leave its readable lines, in UTF-8 and as today's version, to append to. Gives their size."""
    with writing_whole(path, "record") as stream, _compressing(path, stream) as lines:
        header, size = True, 0
        for _, entry in islice(entries(path), count):
            if header:
                entry = Checksums().signed(cast(schema.Json, entry) | {"version": schema.VERSION})
            header, size = False, size + lines.write(_line(entry))
        return size


def _require_same_conditions(name: str, old: Header, new: Header) -> None:
    """Timings taken under different conditions must not meet in one table."""
    then, now = _conditions(old), _conditions(new)
    for what in then:
        if what in now and then[what] != now[what]:
            change = printable(f"{then[what] or 'unset'}, not {now[what] or 'unset'}", 300)
            raise InputError(f"{name} was recorded with ", what, f" {change}: save to another file")
    solvers = {info.name: info for info in new.backends}
    if absent := [printable(info.name) for info in old.backends if info.name not in solvers]:
        problem = f"{name} was recorded with backends that are missing here, {listed(absent, 4)}"
        raise InputError(f"{problem}: name them too, or save to another file")
    for before in old.backends:
        after = solvers[before.name]
        if (is_users(after) or after.short_name) and _identity(before) != _identity(after):
            change = f"{printable(before.name)} has changed since {name} was recorded"
            raise InputError(f"{change}: save to another file")


def _identity(info: SolverInfo) -> object:
    """A release may reword the description of its own backend."""
    return info.options, info.model if is_users(info) else None


def _conditions(header: Header) -> dict[str | Setting, object]:
    """Of the versions, only those of what ran. Saved runs of another nqsolve are tried again."""
    ran = {info.backend for info in header.backends}
    idle = {"nqsolve", *(name for info in BUILT_IN for name in (info.library, info.program))}
    for info in BUILT_IN:
        if info.name in ran or AUTO in (solver.family for solver in header.backends):
            idle -= {info.library, info.program}
    versions = {name: version for name, version in header.versions.items() if name not in idle}
    return {
        **{Setting(key): value for key, value in vars(header.settings).items()},
        **{f"{library} version": version for library, version in versions.items()},
        "processor": header.machine.get("cpu"),
    }


@contextmanager
def _compressing(path: Path, stream: BinaryIO) -> Iterator[IO[bytes]]:
    with ExitStack() as stack:
        if _is_gzip(path):
            stream = cast(BinaryIO, stack.enter_context(gzip.GzipFile("", "wb", 6, stream, 0)))
        yield stream


def _is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def _line(entry: object) -> bytes:
    return json.dumps(entry, separators=(",", ":")).encode() + b"\n"
