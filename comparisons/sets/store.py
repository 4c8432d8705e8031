"""A set of placements that keeps sorted runs on disk once it outgrows its memory."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO

import numpy as np

from nqsolve.board import Placement
from nqsolve.checking.array_keys import Keys, as_tuples, key_type, pack
from nqsolve.checking.array_rules import Placements
from nqsolve.comparisons.sets.merging import Stream, in_step, sorted_distinct

MEMORY = 32 << 20  # bytes of keys held before a run is written; sorting needs as much again
WITNESSES = 3


class DiskError(OSError):
    """The temporary file failed, usually on a full disk. The set is of no further use."""

    def __str__(self) -> str:
        return str(self.strerror)


class Store:
    """Placements on an n×n board, valid or not. It can be read at any time, and added to again."""

    def __init__(self, n: int, memory: int = MEMORY) -> None:
        self.n = n
        self.added = 0
        self._nothing: Keys = np.empty(0, key_type(n))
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
            self._held.append(pack(placements))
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
        return as_tuples(self._repeated, self.n) if self.distinct < self.added else []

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
            f"cannot keep boards in a temporary file ({cause}): set TMPDIR to a roomier folder"
        )
        raise DiskError(error.errno, message) from error
