"""A time limit that the work reads between short pieces, so that no write is cut in half."""

import math
import time
from collections.abc import Callable

from nqsolve.solvers.running.background import awaited
from nqsolve.solvers.running.deadline import TimeLimit, time_limit

_ALARM_DELAY = 0.05  # so that the alarm never rings before the clock says that time is up
_done: set[Callable[[], None]] = set()


class OutOfTime(Exception):
    pass


class Clock:
    def __init__(self, seconds: float | None) -> None:
        self._end = math.inf if seconds is None else time.monotonic() + seconds

    def tick(self) -> None:
        if time.monotonic() >= self._end:
            raise OutOfTime

    def wait_for(self, compilation: Callable[[], None]) -> None:
        """The first compilation takes seconds and cannot be stopped, so it runs on a thread."""
        self.tick()
        if compilation in _done:
            return
        left = self._end - time.monotonic() + _ALARM_DELAY
        try:
            with time_limit(left if left < math.inf else None):
                awaited(compilation)
        except TimeLimit:
            self.tick()
            raise  # it was a limit of the caller's
        _done.add(compilation)
