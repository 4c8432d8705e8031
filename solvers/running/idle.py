"""Processes that wait a while for more work, which saves starting new ones."""

import threading
from collections.abc import Hashable
from typing import Generic, Protocol, TypeVar


class Closable(Protocol):
    def close(self) -> None: ...


Kept = TypeVar("Kept", bound=Closable)


class IdleProcesses(Generic[Kept]):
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
