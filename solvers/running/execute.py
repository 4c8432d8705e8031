"""The one place where a search becomes an outcome, in this process or in a worker."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from nqsolve.board import Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.outcome import Complete, Failed, Outcome, Skipped, Stopped, StopReason
from nqsolve.solvers.choosing.registry import Unavailable
from nqsolve.solvers.interface import PlacementArray, Task, WrongAnswer, closing_search
from nqsolve.solvers.running.deadline import TimeLimit, time_limit
from nqsolve.solvers.running.search import UncheckedSearch
from nqsolve.wording import describe_error, printable


class DiskFull(Exception):
    """A sink has no room for more placements."""


class Sink:
    """Where a search's placements go. A `take` method says whether it took them to their end."""

    seen = 0
    wants_few = False  # it will soon stop asking
    takes_arrays = False

    def take(self, placements: Iterator[Placement]) -> bool:
        raise NotImplementedError

    def take_arrays(self, arrays: Iterator[PlacementArray]) -> bool:
        raise NotImplementedError

    def stop(self) -> int:
        """The search was cut short. Returns how many solutions were delivered."""
        return self.seen


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    seconds: float
    error: BaseException | None = None  # what cut it short

    @property
    def detail(self) -> str | None:
        """Why it gave up, in its own words."""
        return printable(str(self.error), 300) or None if isinstance(self.error, GaveUp) else None

    def count(self) -> int:
        """For a caller that wants the total, or else an exception."""
        if isinstance(self.outcome, Complete):
            return self.outcome.count
        if self.error is None or isinstance(self.error, TimeLimit):
            raise GaveUp("the time ran out" if self.error else "the search was cut short")
        raise self.error


def execute(
    search: UncheckedSearch,
    sink: Sink | None = None,
    timeout: float | None = None,
    unique: bool = False,
) -> Ending:
    """Do the search's task. A count needs no sink."""
    if sink is None or search.task is Task.COUNT:
        return guarded(lambda: Complete(search.count(unique)), lambda: search.seen, timeout)

    def deliver() -> Outcome:
        if search.task is Task.FIRST:
            placement = search.first()
            sink.take(iter([] if placement is None else [placement]))
            ended = placement is None
        elif sink.takes_arrays and (arrays := search.batches(unique)):
            with closing_search(arrays):
                ended = sink.take_arrays(arrays)
        else:
            with closing_search(search.placements(unique, sink.wants_few)) as placements:
                ended = sink.take(placements)
        return Complete(sink.seen) if ended else Stopped(StopReason.LIMIT, sink.seen)

    return guarded(deliver, sink.stop, timeout)


def guarded(
    work: Callable[[], Outcome], seen: Callable[[], int] = lambda: 0, timeout: float | None = None
) -> Ending:
    """Whatever ends `work` becomes an outcome. `seen` is called only if it is cut short."""
    start = time.perf_counter()
    try:
        with time_limit(timeout):
            outcome = work()
        seconds = time.perf_counter() - start
        if timeout is not None and seconds >= timeout and isinstance(outcome, Complete):
            raise TimeLimit  # a library may have swallowed the alarm, and solutions with it
        return Ending(outcome, seconds)
    except BaseException as error:
        cause = interruption_behind(error) or error
        if isinstance(cause, ModuleNotFoundError):
            cause = Unavailable.of(cause)
        return Ending(_outcome_of(cause, seen), time.perf_counter() - start, cause)


def interruption_behind(error: BaseException) -> KeyboardInterrupt | None:
    """An extension module that is interrupted while it loads reports an ImportError."""
    cause = error.__cause__ or error.__context__ if isinstance(error, ImportError) else error
    return cause if isinstance(cause, KeyboardInterrupt) else None


def _outcome_of(error: BaseException, seen: Callable[[], int]) -> Outcome:
    match error:
        case TimeLimit():
            return Stopped(StopReason.TIME, seen())
        case KeyboardInterrupt():
            return Stopped(StopReason.INTERRUPTED, seen())
        case MemoryError():
            return Stopped(StopReason.MEMORY, seen())
        case DiskFull():
            return Stopped(StopReason.DISK, seen())
        case GaveUp():
            return Stopped(StopReason.GAVE_UP, seen())
        case Unavailable():
            return Skipped(str(error))
        case WrongAnswer() | InputError():
            return Failed(str(error))
        case SystemExit():
            return Failed(f"exited with status {error.code or 0} before it had finished")
    return Failed(describe_error(error))
