"""The program that a worker process runs: one search for each request, measured."""

import builtins
import gc
import math
import operator
import os
import pickle
import re
import sys
from array import array
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Integral, Real
from pathlib import Path
from threading import get_ident
from time import perf_counter, process_time, thread_time
from types import ModuleType
from typing import Any, BinaryIO, Self

from nqsolve.board import Placement
from nqsolve.errors import InputError
from nqsolve.outcome import Complete, Failed, Outcome, Skipped, Stopped, StopReason
from nqsolve.solvers.interface import PlacementArray
from nqsolve.solvers.running import background, separate
from nqsolve.solvers.running.execute import DiskFull, Ending, Sink, execute, guarded
from nqsolve.solvers.running.isolation.channel import Send, open_channel
from nqsolve.solvers.running.isolation.protocol import (
    PADDING,
    Misfit,
    Reply,
    Request,
    Solving,
    spool_shape,
)
from nqsolve.solvers.running.isolation.supervisor import children_cpu_seconds
from nqsolve.solvers.running.search import UncheckedSearch

_WRITTEN_AT_ONCE = 1_000  # so many placements survive a crash for certain; the rest are buffered
_MAX_MISFITS = 1_000
_GAVE_UP_AT_ONCE = Stopped(StopReason.GAVE_UP, 0)


class SpoolSink(Sink):
    """Writes placements to the spool, and sends those that do not fit there."""

    def __init__(self, request: Request, spool: BinaryIO, send: Send) -> None:
        self.seen, self.misfits = 0, 0
        self.first_at: float | None = None
        self.writing_seconds = 0.0
        self._code, self._n = spool_shape(request.board)
        self._pads = not request.board.is_classic
        self.takes_arrays = self._n > 0
        self._most = request.most or math.inf
        self._spool, self._send = spool, send

    def take(self, placements: Iterable[Placement]) -> bool:
        for placement in placements:
            if self.seen < _WRITTEN_AT_ONCE:
                start, cpu_start = perf_counter(), thread_time()
                self.first_at = self.first_at or start
                self._take(placement)
                self.flush()
                # While this thread waits, an engine's own thread may be solving: that time counts.
                self.writing_seconds += min(thread_time() - cpu_start, perf_counter() - start)
            else:
                self._take(placement)
            if self.seen >= self._most or self.misfits >= _MAX_MISFITS:
                break
        self.flush()
        return self.seen < self._most and self.misfits < _MAX_MISFITS

    def take_arrays(self, arrays: Iterable[PlacementArray]) -> bool:
        for rows in arrays:
            if len(rows):
                self.first_at = self.first_at or perf_counter()
            if rows.shape[1:] == (self._n,) and rows.dtype.char == self._code:
                self._write(rows.tobytes())
                self.seen += len(rows)
            elif not self.take(rows.tolist()):
                return False
            if self.seen >= self._most:
                break
        return self.take([])

    def flush(self) -> None:
        try:
            self._spool.flush()
        except OSError:
            raise DiskFull from None

    def _take(self, placement: Placement) -> None:
        try:
            columns = array(self._code, placement)
        except OverflowError:
            columns = None
        except TypeError:
            raise TypeError("a placement must be a sequence of whole numbers") from None
        self.seen += 1
        if columns is not None and self._pads and PADDING not in columns:
            columns.extend([PADDING] * (self._n - len(columns)))
        if columns is not None and len(columns) == self._n > 0:
            self._write(columns.tobytes())
        else:
            self.misfits += 1
            self._send(Misfit(tuple(map(operator.index, placement))))

    def _write(self, data: bytes) -> None:
        try:
            self._spool.write(data)
        except OSError:
            raise DiskFull from None


class ImportClock:
    """Times the imports that a backend leaves until it is solving, which are start-up."""

    def __enter__(self) -> Self:
        self.seconds, self._depth, self._thread = 0.0, 0, get_ident()
        self._import, vars(builtins)["__import__"] = builtins.__import__, self._timed
        return self

    def __exit__(self, *_: object) -> None:
        builtins.__import__ = self._import

    def _timed(self, *arguments: Any, **keywords: Any) -> ModuleType:
        if self._depth or get_ident() != self._thread:
            return self._import(*arguments, **keywords)
        self._depth, start, modules = 1, perf_counter(), len(sys.modules)
        try:
            return self._import(*arguments, **keywords)
        finally:
            self._depth = 0
            self.seconds += perf_counter() - start if len(sys.modules) > modules else 0


def _serve(request: Request, output: SpoolSink, footprint: "Footprint", send: Send) -> Reply:
    searches = []

    def prepare() -> Outcome:
        searches.append(UncheckedSearch(request.board, request.choices, request.task, request.jobs))
        searches[0].prepare()
        return Complete(0)

    if (ending := guarded(prepare)).error:
        return _reply_to(ending)
    search = searches.pop()
    footprint.start()
    send(Solving())
    start, cpu_start = perf_counter(), _cpu_seconds()
    with ImportClock() as imports:
        ending = execute(search, output, unique=request.unique)
    aside = output.writing_seconds + imports.seconds
    cpu_seconds, reply = _cpu_seconds() - cpu_start, _reply_to(ending)
    reply.value = None if (best := search.best) is None else best.value
    reply.chosen = search.choice.name
    reply.seconds = _rounded(ending.seconds - aside)
    reply.cpu_seconds = _rounded(cpu_seconds - aside)
    reply.peak_bytes = footprint.peak(is_start_up=imports.seconds > 0)
    reply.first_seconds = (
        _rounded(output.first_at - start - imports.seconds) if output.first_at else None
    )
    reply.build_seconds = _rounded(search.build_seconds + search.backend.build_seconds) or None
    reply.statistics = _plain_numbers(search.backend.statistics)
    del search, ending  # their memory is not kept from one run to the next
    reply.retiring |= background.any_running() or footprint.is_bloated()
    return reply


def _reply_to(ending: Ending) -> Reply:
    reply, error = Reply(ending.outcome, detail=ending.detail), ending.error
    if isinstance(error, InputError) and isinstance(ending.outcome, Failed):
        reply.bad_request = str(error)
    # After anything but giving up at once, the library's state and the spool are in doubt.
    harmless = isinstance(ending.outcome, Skipped) or ending.outcome == _GAVE_UP_AT_ONCE
    reply.retiring = error is not None and not harmless
    return reply


def _plain_numbers(statistics: Mapping[str, object]) -> dict[str, int | float]:
    return {
        str(name): int(value) if isinstance(value, Integral) else float(value)
        for name, value in statistics.items()
        if isinstance(value, Real) and math.isfinite(value)
    }


def _cpu_seconds() -> float:
    """A backend may do its work in another program."""
    return process_time() + (children_cpu_seconds() or 0)


def _rounded(seconds: float) -> float:
    """Four significant digits are more than any timing deserves, and keep records small."""
    return float(f"{max(seconds, 0):.4g}")


def main(spool_path: str) -> None:
    requests, send = open_channel()
    separate.run_here(Path(spool_path).parent)
    footprint = Footprint()
    with open(spool_path, "ab") as spool:  # noqa: PTH123
        while requests.peek(1):
            request = pickle.load(requests)
            send(_serve(request, SpoolSink(request, spool, send), footprint, send))
    os._exit(0)


_TOLERANCE = 16 << 20
_STATUS = re.compile(rb"VmHWM:\s*(\d+) kB.*?VmRSS:\s*(\d+) kB", re.DOTALL)


class Footprint:
    def __init__(self) -> None:
        self._kept = 0  # what earlier runs took, and the allocator has not given back
        self._high = self._resident = 0
        self._status: int | None = None
        self._reset: int | None = None
        if sys.platform == "linux":  # no other system can reset a process's high-water mark
            with suppress(OSError):
                self._status = os.open("/proc/self/status", os.O_RDONLY)
                self._reset = os.open("/proc/self/clear_refs", os.O_WRONLY)

    def start(self) -> None:
        if self._reset is not None:
            with suppress(OSError):
                os.write(self._reset, b"5")
        self._high, self._resident = self._measure()

    def peak(self, is_start_up: bool = False) -> int:
        """A high-water mark counts only if this run raised it."""
        high, resident = self._measure()
        self._kept += 0 if is_start_up else resident - self._resident
        peak = high if high > self._high else max(resident, self._resident)
        self._resident = resident
        return peak

    def is_bloated(self) -> bool:
        """Whether memory kept from earlier runs would inflate the next run's peak."""
        allowance = max(_TOLERANCE, (self._resident - self._kept) // 5)
        if self._kept > allowance:
            _release_free_memory()
            self.peak()
        return self._kept > allowance

    def _measure(self) -> tuple[int, int]:
        """The high-water mark and the resident size, in bytes."""
        if self._status is not None and (found := _STATUS.search(os.pread(self._status, 8192, 0))):
            return int(found[1]) << 10, int(found[2]) << 10
        import psutil

        usage = psutil.Process().memory_info()
        if sys.platform == "darwin":
            import resource

            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, usage.rss
        return getattr(usage, "peak_wset", 0), usage.rss


def _release_free_memory() -> None:
    gc.collect()
    if sys.platform == "linux":
        import ctypes

        # glibc holds on to large blocks that were freed. Other C libraries lack this call.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
