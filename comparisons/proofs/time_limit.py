"""Keeping to a deadline by reading it between short pieces of work, so that no write is cut."""

from collections.abc import Callable

from nqsolve.comparisons.proofs.checker.claim import Tick
from nqsolve.solvers.running.background import awaited
from nqsolve.solvers.running.deadline import Deadline, TimeLimit, time_limit

_ALARM_DELAY = 0.05  # so that the alarm never rings before the deadline has passed
_done: set[Callable[[], None]] = set()


class OutOfTime(Exception):
    pass


def tick_for(deadline: Deadline) -> Tick:
    def tick() -> None:
        if deadline.left == 0:
            raise OutOfTime

    return tick


def compile_within(deadline: Deadline, compilation: Callable[[], None]) -> None:
    """The first compilation takes seconds and cannot be stopped, so it runs on a thread."""
    tick, left = tick_for(deadline), deadline.left
    tick()
    if compilation in _done:
        return
    try:
        with time_limit(None if left is None else left + _ALARM_DELAY):
            awaited(compilation)
    except TimeLimit:
        tick()
        raise  # it was a limit of the caller's
    _done.add(compilation)
