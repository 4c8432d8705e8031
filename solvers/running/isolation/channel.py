"""How nqsolve starts Python processes of its own, and exchanges pickles with them."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping
from io import BufferedReader
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from nqsolve.solvers.running.isolation.guardian import kill_trees
from nqsolve.solvers.running.isolation.supervisor import Supervisor

Send = Callable[[object], None]

_GREETING = b"nqsolve worker\n"


class ChildLost(Exception):
    """It died, or was killed, before it had answered."""


class Child:
    """A Python process that runs a module's `main`, which talks through `open_channel`.

    Unlike multiprocessing, it never imports the caller's script, which so needs no guard. Given no
    `supervisor`, it has one of its own, and its temporary files go when it does.
    """

    def __init__(
        self,
        module: str,
        *arguments: str,
        supervisor: Supervisor | None = None,
        env: Mapping[str, str] = {},
        cwd: Path | None = None,
    ) -> None:
        self._supervisor, self._owns_supervisor = supervisor or Supervisor(), not supervisor
        scratch = {} if supervisor else {"TMPDIR": str(self._supervisor.folder)}
        end = 1 + len(arguments)
        program = (
            f"import sys; sys.path[:] = sys.argv[{end}:];"
            f"from {module} import main; main(*sys.argv[1:{end}])"
        )
        self.process = self._supervisor.start(
            [sys.executable, "-c", program, *arguments, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={**os.environ, **env, **scratch},
            cwd=cwd,
        )
        self._parent, self._greeted = os.getpid(), False
        atexit.register(self.close)

    def ask(self, request: object) -> Iterator[Any]:
        """Its replies, for as long as the caller takes them."""
        requests, replies = self.process.stdin, self.process.stdout
        assert requests and replies
        message = pickle.dumps(request)
        try:
            while not self._greeted:  # something may be printed while Python is starting
                self._greeted = (replies.readline() or _GREETING).endswith(_GREETING)
            requests.write(message)
            requests.flush()
            while True:
                yield pickle.load(replies)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            raise ChildLost from None

    def kill(self) -> None:
        if self.process.poll() is None:
            kill_trees([self.process.pid])

    def close(self) -> None:
        atexit.unregister(self.close)
        if self._parent != os.getpid():  # a fork does not own it
            return
        if self._owns_supervisor:
            self._supervisor.close()
        else:
            self._supervisor.end(self.process)


def open_channel() -> tuple[BufferedReader, Send]:
    """In the child. The channel moves to private descriptors, where printing cannot reach it."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    sys.stdout.flush()
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    replies.write(_GREETING)
    replies.flush()

    def send(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    return requests, send


class Closable(Protocol):
    def close(self) -> None: ...


Kept = TypeVar("Kept", bound=Closable)


class IdleProcesses(Generic[Kept]):
    """Processes that wait a while for more work, which saves starting new ones."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._waiting: dict[Kept, tuple[Hashable, threading.Timer]] = {}

    def keep(self, purpose: Hashable, process: Kept) -> None:
        """Close the process, unless it is taken for the same purpose in time."""
        timer = threading.Timer(self._seconds, self._expire, [process])
        timer.daemon = True
        self._waiting[process] = purpose, timer
        timer.start()

    def take(self, purpose: Hashable) -> Kept | None:
        for process, (kept_for, timer) in self._waiting.copy().items():
            if kept_for == purpose and self._claim(process):
                timer.cancel()
                return process
        return None

    def _expire(self, process: Kept) -> None:
        if self._claim(process):
            process.close()

    def _claim(self, process: Kept) -> bool:
        """A taker and a timer may both try. Only one succeeds, with no lock for a fork to copy."""
        return self._waiting.pop(process, None) is not None
