"""Child processes, with limits on time and memory that are enforced from outside."""

import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import psutil

from nqsolve.outcome import StopReason
from nqsolve.solvers.running.isolation import guardian

if sys.platform == "win32":
    from nqsolve.solvers.running.isolation.windows import ProcessInJob

Process = subprocess.Popen[bytes]

_POLL_SECONDS = 0.02
_POLLS_PER_CENSUS = 10  # finding a process's children means reading the whole process table
_WINDOWS_CRASHES = range(0xC000_0000, 0xC001_0000)


@dataclass
class Watch:
    """The limits on one run, and what the watchdog has seen of it."""

    process: Process
    deadline: float = math.inf  # on the monotonic clock
    memory: int | None = None
    overflowing: Callable[[], bool] = lambda: False
    processes: int | None = None  # how many its process group may hold
    breach: StopReason | None = None  # why the watchdog killed it
    peak_bytes: int = 0
    polls: int = 0
    members: set[psutil.Process] = field(default_factory=set)

    def allow(self, seconds: float | None) -> None:
        self.deadline = math.inf if seconds is None else time.monotonic() + seconds

    @property
    def is_crowded(self) -> bool:
        return len(self.members) > (self.processes or math.inf)

    def poll(self) -> None:
        with suppress(psutil.Error):
            if self.polls % _POLLS_PER_CENSUS == 0:
                root = psutil.Process(self.process.pid)
                self.members = {m for m in self.members if m.is_running()} | {root}
                self.members.update(root.children(recursive=True))
                if self.processes:  # an orphan is no longer among the children
                    self.members.update(_group(self.process.pid))
        self.polls += 1
        self.peak_bytes = max(self.peak_bytes, sum(map(_resident_bytes, self.members)))
        if self.memory and self.peak_bytes > self.memory:
            self.breach = self.breach or StopReason.MEMORY
        elif time.monotonic() > self.deadline:
            self.breach = self.breach or StopReason.TIME
        elif self.overflowing() or self.is_crowded:
            self.breach = self.breach or StopReason.LIMIT
        # A dead worker's children may hold its pipe open, and leave nqsolve waiting on it.
        if self.breach or self.process.poll() is not None:
            self.kill()

    def kill(self) -> None:
        _kill(self.process)
        for member in self.members:
            with suppress(psutil.Error):
                member.kill()


class Supervisor:
    """Owns child processes and a scratch folder. None of them outlives the `with` block."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="nqsolve-"))
        # -P keeps the script's folder off the import path.
        command = [sys.executable, "-P", guardian.__file__, str(self.folder)]
        self._guardian = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # on Windows, a hidden console of its own does the same
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._children: set[Process] = set()
        self._watch: Watch | None = None
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._watchdog = threading.Thread(target=self._keep_watch, daemon=True)
        self._watchdog.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed.set()
        try:
            for process in list(self._children):
                self.end(process)
        finally:
            self._guardian.communicate()
            shutil.rmtree(self.folder, ignore_errors=True)
            self._watchdog.join()

    def start(self, command: Sequence[str], **options: Any) -> Process:
        """Start a child in a process group of its own, so that all of it can be killed."""
        if sys.platform == "win32":
            process: Process = ProcessInJob(command, **options)
        else:
            process = subprocess.Popen(command, start_new_session=True, **options)
        self._children.add(process)
        self._tell_guardian(process.pid)
        return process

    def end(self, process: Process) -> int:
        """Kill what is left of a child, and return its exit status."""
        _kill(process)
        status = process.wait()
        for pipe in process.stdin, process.stdout:
            with suppress(OSError):
                if pipe:
                    pipe.close()
        self._children.discard(process)
        self._tell_guardian(-process.pid)
        return status

    @contextmanager
    def watching(self, watch: Watch) -> Iterator[Watch]:
        """While the caller waits on the process, a thread kills it if it passes a limit."""
        self._watch = watch
        try:
            yield watch
        finally:
            with self._lock:  # from here on, `watch.breach` is final
                self._watch = None

    def _keep_watch(self) -> None:
        previous = None
        while not self._closed.wait(_POLL_SECONDS):
            with self._lock:
                if self._watch and self._watch is previous:  # a short run is left in peace
                    self._watch.poll()
                previous = self._watch

    def _tell_guardian(self, pid: int) -> None:
        assert self._guardian.stdin
        if sys.platform != "win32":  # where a child's job ends with nqsolve
            with suppress(OSError):
                self._guardian.stdin.write(b"%+d\n" % pid)


def was_killed(status: int) -> bool:
    """Whether a signal or a crash ended the process, so that it did not choose this status."""
    return status < 0 or status in _WINDOWS_CRASHES


def describe_exit(status: int) -> str:
    if status < 0:
        with suppress(ValueError):
            return f"was killed by {signal.Signals(-status).name}"
    if status in _WINDOWS_CRASHES:  # in the form that can be looked up
        return f"crashed with status 0x{status:X}"
    return f"exited with status {status}"


def children_cpu_seconds() -> float | None:
    """The CPU time of all the children that have been waited for, where the system keeps it."""
    if sys.platform == "win32":
        return None
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _kill(process: Process) -> None:
    if sys.platform == "win32":
        process.kill()
    elif process.poll() is None:
        guardian.kill_trees([process.pid])
    else:  # its number may be another process's by now, but not while its group has members
        guardian.kill_group(process.pid)


def _group(leader: int) -> Iterator[psutil.Process]:
    for pid in psutil.pids():
        with suppress(OSError, psutil.Error):
            if os.getpgid(pid) == leader:
                yield psutil.Process(pid)


def _resident_bytes(process: psutil.Process) -> int:
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0
