"""A set of placements that keeps sorted runs on disk once it outgrows its memory."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import IO

import numpy as np

from nqsolve.board import Placement
from nqsolve.checking.arrays import Keys, Placements, as_tuples, key_type, pack

Stream = Iterator[Keys]


def sorted_distinct(parts: Sequence[Keys]) -> tuple[Keys, Keys]:
    """The keys of `parts` once each, in order, and the further copies that were dropped."""
    keys = np.concatenate(parts)
    # Strings often arrive in sorted stretches, which only the stable sort exploits.
    keys.sort(kind="stable" if keys.dtype.kind == "S" else None)
    again = np.flatnonzero(keys[1:] == keys[:-1])
    return np.delete(keys, again) if len(again) else keys, keys[again]


def in_step(streams: Iterable[Stream]) -> Iterator[list[Keys]]:
    """Cut streams at common bounds, so that all copies of a key come in the same step.

    Each step has one array for each stream. Every stream must yield at least one, even if empty.
    """
    cursors = [_Cursor(stream) for stream in streams]
    while ends := [cursor.keys[-1:] for cursor in cursors if cursor.top_up()]:
        bound = np.sort(np.concatenate(ends))[:1]
        yield [cursor.take_through(bound) for cursor in cursors]


def absent(own: Stream, others: Iterable[Stream]) -> Stream:
    """The keys that any of `others` has and `own` lacks."""
    for mine, *theirs in in_step([own, *others]):
        if differing := [keys for keys in theirs if not np.array_equal(keys, mine)]:
            keys, _ = sorted_distinct(differing)
            yield (
                keys[mine.take(mine.searchsorted(keys), mode="clip") != keys] if len(mine) else keys
            )


class _Cursor:
    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self.keys = next(stream)
        self._low = len(self.keys) // 2

    def top_up(self) -> bool:
        """Whether keys are left. Reading on at half empty keeps the steps long."""
        while len(self.keys) <= self._low and (more := next(self._stream, None)) is not None:
            self.keys, self._low = np.concatenate([self.keys, more]), len(more) // 2
        return len(self.keys) > 0

    def take_through(self, bound: Keys) -> Keys:
        cut = self.keys.searchsorted(bound, side="right")[0]
        taken, self.keys = self.keys[:cut], self.keys[cut:]
        return taken


MEMORY = 32 << 20  # bytes of keys held before a run is written; sorting needs as much again
WITNESSES = 3


class DiskError(OSError):
    """The temporary file failed, usually on a full disk. The set is of no further use."""

    def __str__(self) -> str:
        return str(self.strerror)


class Store:
    """Placements of n numbers below `limit`. It can be read at any time, and added to again."""

    def __init__(self, n: int, memory: int = MEMORY, limit: int | None = None) -> None:
        self.n, self.limit = n, limit or n
        self.added = 0
        self._nothing: Keys = np.empty(0, key_type(n, limit))
        self._capacity = max(1, memory // self._nothing.itemsize)
        self._held = [self._nothing]  # the first array is sorted, and the rest are as they came
        self._held_count = 0
        self._repeated = self._nothing  # the least few keys that came more than once
        self._distinct: int | None = 0
        self._file: IO[bytes] | None = None
        self._runs: list[range] = []  # positions in the file, in keys

    def add(self, placements: Placements) -> None:
        """Take placements whose queens are all on the board."""
        if len(placements):
            self._held.append(pack(placements, self.limit))
            self._held_count += len(placements)
            self.added += len(placements)
            self._distinct = None
            if self._held_count > self._capacity:
                self._spill()
            elif len(self._held) > 4096:  # an array for each key would dwarf the keys
                self._held = [self._nothing, np.concatenate(self._held)]

    @property
    def distinct(self) -> int:
        if self._distinct is None:
            self._distinct = sum(map(len, self.stream())) if self._runs else len(self._settled())
        return self._distinct

    def repeated(self) -> list[Placement]:
        """The least few placements that were added more than once."""
        return as_tuples(self._repeated, self.n, self.limit) if self.distinct < self.added else []

    def stream(self) -> Stream:
        """Each key once, in order."""
        if not self._runs:
            held = self._settled()
            step = max(1, self._capacity // 8)
            yield from (held[at : at + step] for at in range(0, max(1, len(held)), step))
            return
        if self._held_count:
            self._spill()
        step = max(1, self._capacity // (8 * len(self._runs)), min(self._capacity // 1024, 1024))
        for parts in in_step(self._read(run, step) for run in self._runs):
            yield self._merged(parts)

    def close(self) -> None:
        if self._file:
            with suppress(OSError):  # closing retries a write that failed
                self._file.close()

    def _settled(self) -> Keys:
        if len(self._held) > 1:
            self._held = [self._merged(self._held)]
        return self._held[0]

    def _merged(self, parts: list[Keys]) -> Keys:
        keys, copies = sorted_distinct(parts)
        if len(copies):
            self._repeated = sorted_distinct([self._repeated, copies])[0][:WITNESSES].copy()
        return keys

    def _spill(self) -> None:
        keys = self._settled()
        start = self._runs[-1].stop if self._runs else 0
        with _disk():
            # The system removes this file however the process ends, even when it is killed.
            self._file = self._file or tempfile.TemporaryFile(prefix="nqsolve-")  # noqa: SIM115
            self._file.seek(start * keys.itemsize)
            self._file.write(keys.view(np.uint8).data)
            self._file.flush()
        self._runs.append(range(start, start + len(keys)))
        self._held, self._held_count = [self._nothing], 0

    def _read(self, run: range, step: int) -> Stream:
        assert self._file
        width = self._nothing.itemsize
        for start in run[::step]:
            with _disk():
                self._file.seek(start * width)
                data = self._file.read(min(step, run.stop - start) * width)
            yield np.frombuffer(data, self._nothing.dtype)


@contextmanager
def _disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        message = (
            f"cannot keep solutions in a temporary file ({cause}): set TMPDIR to a roomier folder"
        )
        raise DiskError(error.errno, message) from error
