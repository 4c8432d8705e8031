"""A process that starts a comparison's solvers for itself, and checks batches of boards."""

import os
import pickle
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from nqsolve.comparisons.crosscheck.one_board import BoardChecker, BoardTask
from nqsolve.comparisons.crosscheck.parallel.batches import BatchResults, WorkerLost
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.results import BoardResult, SolverInfo
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.running.isolation.channel import await_greeting, open_channel, running_main_of
from nqsolve.solvers.running.isolation.supervisor import Process, Supervisor
from nqsolve.wording import describe_error, printable


@dataclass(frozen=True)
class Setup:
    """What another process, perhaps on another machine, needs to start the same solvers."""

    start: Callable[[], AbstractContextManager[SolverGroup]]
    infos: tuple[SolverInfo, ...]
    folder: Path = field(default_factory=Path.cwd)  # for the relative paths in commands


class CheckingProcess:
    """Started on first use, and again after a death. Only `close` may come from another thread."""

    def __init__(self, setup: Setup, batch_seconds: float) -> None:
        self._setup, self._batch_seconds = setup, batch_seconds
        self._supervisor: Supervisor | None = None
        self._process: Process | None = None
        self._lock, self._closed = threading.Lock(), False

    def check(self, batch: list[BoardTask]) -> BatchResults:
        fresh = self._process is None
        process = self._process or self._start()
        assert process.stdin and process.stdout
        try:
            if fresh:
                await_greeting(process.stdout)
                pickle.dump(self._setup, process.stdin)
            pickle.dump((batch, self._batch_seconds), process.stdin)
            process.stdin.flush()
            reply: BatchResults | Exception = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self._stop()
            raise WorkerLost from None
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        self._closed = True
        self._stop()

    def _start(self) -> Process:
        with self._lock:
            if self._closed:
                raise WorkerLost
            self._supervisor = Supervisor()
            self._process = self._supervisor.start(
                running_main_of(__name__),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                cwd=self._setup.folder if self._setup.folder.is_dir() else None,
                env=os.environ | {"TMPDIR": str(self._supervisor.folder)},  # removed with ours
            )
            return self._process

    def _stop(self) -> None:
        with self._lock:
            if self._supervisor:
                self._supervisor.close()
            self._supervisor = self._process = None


def main() -> None:
    requests, send = open_channel()
    setup: Setup = pickle.load(requests)
    try:
        with setup.start() as solvers, suppress(EOFError):
            _require_same(setup.infos, solvers)
            while True:
                send(_check(BoardChecker(solvers), *pickle.load(requests)))
    except Exception as error:
        known = isinstance(error, InputError | GaveUp)
        send(error if known else GaveUp(f"a worker failed: {describe_error(error)}"))
        requests.read()  # the parent may still be sending


def _require_same(infos: tuple[SolverInfo, ...], solvers: SolverGroup) -> None:
    for info in infos:
        if info.name not in solvers.by_name or solvers.by_name[info.name].info != info:
            raise InputError(f"{printable(info.name)} is not the same on every worker")


def _check(checker: BoardChecker, batch: list[BoardTask], seconds: float) -> BatchResults:
    """Once the batch has had its time, its other boards go back, for any worker that is free."""
    start, results = time.monotonic(), list[BoardResult]()
    for task in batch:
        results.append(checker.check(task))
        if time.monotonic() - start > 2 * seconds:
            break
    return BatchResults(results, time.monotonic() - start)
