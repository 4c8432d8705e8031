"""Finished units in a SQLite file, so that a count survives whatever stops it."""

import errno
import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.files import check_output
from nqsolve.solvers.backends.simd.masks import Masks, masks_text
from nqsolve.solvers.backends.simd.units import Split, Unit
from nqsolve.wording import printable

VERSION = 2  # version 1 is the same, except that its splits have no ranks
APPLICATION_ID = int.from_bytes(b"NQsv")

# Counts are text, because SQLite's integers end at 2^63.
_SCHEMA = (
    "CREATE TABLE job (board TEXT, masks TEXT, split TEXT, checksum TEXT)",
    "CREATE TABLE units (masks TEXT PRIMARY KEY, weight INTEGER, share REAL, count TEXT,"
    " checksum TEXT) WITHOUT ROWID",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)


class Checkpoint:
    """An open checkpoint, locked against other runs until it is closed.

    A new file takes `masks` and `split`. An old one keeps its own, however it would be split today.
    """

    def __init__(self, path: Path, board: Board, masks: Masks, split: Split) -> None:
        check_output(path, continues="checkpoint")
        self._name = printable(str(path))
        if path.exists() and not path.is_file():
            raise InputError(f"{self._name} cannot be a checkpoint: it is not an ordinary file")
        # SQLite takes some short files for empty databases, and would overwrite them.
        if path.exists() and 0 < path.stat().st_size < 100:
            raise InputError(f"{self._name} is not a checkpoint, or is damaged")
        with self._errors():
            self._db = sqlite3.connect(path.absolute(), timeout=0, isolation_level=None)
        try:
            with self._errors():
                self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
                self._db.execute("BEGIN EXCLUSIVE")
                if path.stat().st_size == 0:
                    self._create(_board_text(board), masks_text(masks), split.to_json())
                self.masks, self.split, self._identity = self._read_job(board)
                self._db.execute("COMMIT")
            self.size = sum(1 for _ in self.stored())
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def stored(self) -> Iterator[tuple[Unit, int]]:
        """Each finished unit, with its count before weighting."""
        with self._errors():
            for masks, weight, share, count, checksum in self._db.execute("SELECT * FROM units"):
                if checksum != _checksum(self._identity, masks, weight, share, count):
                    raise self._damaged("a unit fails its checksum")
                yield Unit(_masks_from(masks), weight, share), int(count)

    def holds(self, unit: Unit) -> bool:
        with self._errors():
            query = "SELECT 1 FROM units WHERE masks = ? AND weight = ?"
            return bool(self._db.execute(query, (masks_text(unit.masks), unit.weight)).fetchall())

    def store(self, unit: Unit, count: int) -> None:
        row = masks_text(unit.masks), unit.weight, unit.share, str(count)
        with self._errors():
            values = *row, _checksum(self._identity, *row)
            self._db.execute("INSERT INTO units VALUES (?, ?, ?, ?, ?)", values)
        self.size += 1

    def confirm(self, units: int) -> None:
        """Check that it holds nothing besides the `units` that the split has."""
        if self.size != units:
            raise self._damaged(f"it holds {self.size} units, and its split has {units}")

    def _create(self, *job: str) -> None:
        for statement in _SCHEMA:
            self._db.execute(statement)
        self._db.execute("INSERT INTO job VALUES (?, ?, ?, ?)", (*job, _checksum(*job)))

    def _read_job(self, board: Board) -> tuple[Masks, Split, str]:
        if self._pragma("application_id") != APPLICATION_ID:
            raise InputError(f"{self._name} is a database, but not a checkpoint")
        if (version := self._pragma("user_version")) not in range(1, VERSION + 1):
            raise InputError(f"{self._name} has format version {version}: it needs a newer nqsolve")
        if self._pragma("quick_check") != "ok":
            raise self._damaged("SQLite's integrity check fails")
        jobs = self._db.execute("SELECT * FROM job").fetchall()
        if len(jobs) != 1 or jobs[0][-1] != _checksum(*jobs[0][:-1]):
            raise self._damaged("its description of the board fails its checksum")
        stored_board, masks, split, identity = jobs[0]
        if stored_board != _board_text(board):
            other = json.loads(stored_board)
            raise InputError(
                f"{self._name} is a checkpoint of another board (n = {other['n']}, "
                f"{len(other['queens'])} given, {len(other['blocked'])} blocked)"
            )
        return _masks_from(masks), Split.from_json(split), identity

    def _pragma(self, name: str) -> object:
        return self._db.execute(f"PRAGMA {name}").fetchall()[0][0]

    def _damaged(self, how: str) -> InputError:
        return InputError(f"{self._name} is damaged: {printable(how)}")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 255
            if code == sqlite3.SQLITE_BUSY:
                raise InputError(f"{self._name} is in use by another run") from None
            if code == sqlite3.SQLITE_NOTADB:
                raise InputError(f"{self._name} is not a checkpoint, or is damaged") from None
            if code in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN):
                raise InputError(f"cannot write {self._name}: {error}") from None
            if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
                advice = f"{error}; make room, and the same command resumes"
                raise OSError(errno.ENOSPC, advice, self._name) from None
            raise self._damaged(str(error)) from None


def _board_text(board: Board) -> str:
    return json.dumps(
        {"n": board.n, "queens": sorted(board.queens), "blocked": sorted(board.blocked)}
    )


def _masks_from(text: str) -> Masks:
    return tuple(int(mask, 16) for mask in text.split())


def _checksum(*fields: object) -> str:
    return hashlib.sha256("|".join(map(str, fields)).encode()).hexdigest()[:16]
