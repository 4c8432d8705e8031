"""The program that a worker process runs: one search for each request, measured."""

import math
import operator
import os
import pickle
import sys
from array import array
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from time import perf_counter, process_time, thread_time
from typing import BinaryIO

from nqsolve.board import Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Backend, BulkBackend, Task, closing_search
from nqsolve.solvers.running import background
from nqsolve.solvers.running.isolation.footprint import Footprint
from nqsolve.solvers.running.isolation.protocol import (
    GREETING,
    Misfit,
    Reply,
    Request,
    Solving,
    spool_code,
)
from nqsolve.wording import describe_error, printable

Send = Callable[[object], None]

_WRITTEN_AT_ONCE = 1_000  # so many placements survive a crash for certain; the rest are buffered
_MAX_MISFITS = 1_000


class _DiskFull(Exception):
    pass


class _Output:
    """Where one search's placements go."""

    def __init__(self, request: Request, spool: BinaryIO, send: Send) -> None:
        self.seen, self.misfits = 0, 0
        self.first_at: float | None = None
        self.writing_seconds = 0.0
        self._n, self._code = request.board.n, spool_code(request.board.n)
        self._most = request.most or math.inf
        self._spool, self._send = spool, send

    def take_all(self, placements: Iterable[Placement]) -> bool:
        """Whether the placements ended before there were too many."""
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
                return False
        return True

    def take_batches(self, backend: BulkBackend, request: Request) -> bool:
        with closing_search(backend.batches(request.board)) as batches:
            for batch in batches:
                if len(batch):
                    self.first_at = self.first_at or perf_counter()
                if batch.shape[1:] == (self._n,) and batch.dtype.char == self._code:
                    self._write(batch.tobytes())
                    self.seen += len(batch)
                elif not self.take_all(batch.tolist()):
                    return False
                if self.seen >= self._most:
                    return False
        return True

    def flush(self) -> None:
        try:
            self._spool.flush()
        except OSError:
            raise _DiskFull from None

    def _take(self, placement: Placement) -> None:
        try:
            columns = array(self._code, placement)
        except OverflowError:
            columns = None
        except TypeError:
            raise TypeError("a placement must be a sequence of whole numbers") from None
        self.seen += 1
        if columns is not None and len(columns) == self._n > 0:
            self._write(columns.tobytes())
        else:
            self.misfits += 1
            self._send(Misfit(tuple(map(operator.index, placement))))

    def _write(self, data: bytes) -> None:
        try:
            self._spool.write(data)
        except OSError:
            raise _DiskFull from None


def _search(backend: Backend, request: Request, output: _Output) -> Outcome:
    board = request.board
    if request.task is Task.COUNT:
        if (count := operator.index(backend.count(board))) < 0:
            raise ValueError(f"it counted {count} solutions")
        return Complete(count)
    if request.task is Task.FIRST:
        if (placement := backend.first(board)) is None:
            return Complete(0)
        output.take_all([placement])
        return Stopped(StopReason.LIMIT, 1)
    if isinstance(backend, BulkBackend) and board.n:
        ended = output.take_batches(backend, request)
    else:
        with closing_search(backend.solutions(board)) as placements:
            ended = output.take_all(placements)
    output.flush()
    return Complete(output.seen) if ended else Stopped(StopReason.LIMIT, output.seen)


def _serve(request: Request, output: _Output, footprint: Footprint, send: Send) -> Reply:
    reply = Reply(Stopped(StopReason.GAVE_UP, 0))
    backends: list[Backend] = []
    try:
        for choice in request.choices:
            backends.append(choice.create(request.jobs))
            backends[-1].prepare(request.board, request.task)
    except BaseException as error:
        return _ended_by(error, reply, 0)
    footprint.start()
    send(Solving())
    start, cpu_start = perf_counter(), process_time()
    for choice, backend in zip(request.choices, backends, strict=True):
        reply.chosen, reply.detail = choice.name, None
        try:
            reply.outcome = _search(backend, request, output)
        except BaseException as error:
            _ended_by(error, reply, output.seen or int(backend.seen))
            if isinstance(error, GaveUp) and not output.seen:
                continue
        break
    reply.seconds = _rounded(perf_counter() - start - output.writing_seconds)
    reply.cpu_seconds = _rounded(process_time() - cpu_start - output.writing_seconds)
    reply.peak_bytes = footprint.peak()
    reply.first_seconds = _rounded(output.first_at - start) if output.first_at else None
    reply.build_seconds = _rounded(sum(b.build_seconds for b in backends)) or None
    reply.statistics = _plain_numbers(backend.statistics)
    del backend, backends
    reply.retiring |= background.any_running() or footprint.is_bloated()
    return reply


def _ended_by(error: BaseException, reply: Reply, seen: int) -> Reply:
    match error:
        case GaveUp():
            reply.outcome = Stopped(StopReason.GAVE_UP, seen)
            reply.detail = printable(str(error), 300) or None
        case MemoryError():
            reply.outcome = Stopped(StopReason.MEMORY, seen)
        case _DiskFull():
            reply.outcome = Stopped(StopReason.DISK, seen)
        case SystemExit():
            reply.outcome = Failed(f"exited with status {error.code or 0} before it had finished")
        case _:
            reply.outcome = Failed(describe_error(error))
            reply.bad_request = str(error) if isinstance(error, InputError) else None
    # After anything but giving up, the library's state and the spool are in doubt.
    reply.retiring = not isinstance(error, GaveUp) or seen > 0
    return reply


def _plain_numbers(statistics: Mapping[str, object]) -> dict[str, int | float]:
    return {
        str(name): int(value) if isinstance(value, Integral) else float(value)
        for name, value in statistics.items()
        if isinstance(value, Real) and math.isfinite(value)
    }


def _rounded(seconds: float) -> float:
    """Four significant digits are more than any timing deserves, and keep records small."""
    return float(f"{max(seconds, 0):.4g}")


def main(spool_path: str) -> None:
    # The channel moves to private descriptors, where a backend's printing cannot reach it.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    sys.stdout.flush()
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    replies.write(GREETING)
    replies.flush()

    def send(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    footprint = Footprint()
    with open(spool_path, "ab") as spool:  # noqa: PTH123
        while requests.peek(1):
            request = pickle.load(requests)
            send(_serve(request, _Output(request, spool, send), footprint, send))
    os._exit(0)
