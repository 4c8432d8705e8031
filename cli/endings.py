"""How `solve` and `count` turn the end of a search into an outcome, a summary and a status."""

import sys
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import typer

from nqsolve.board import Board
from nqsolve.cli import options
from nqsolve.cli.output.console import Exit, look_of, tell
from nqsolve.errors import GaveUp, InputError
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.deadline import TimeLimit, time_limit
from nqsolve.solvers.running.search import Search, WrongAnswer
from nqsolve.wording import describe_error, duration, plural

_CAUSES = {
    StopReason.LIMIT: "Stopped at the limit",
    StopReason.TIME: "Timed out",
    StopReason.MEMORY: "Out of memory",
    StopReason.DISK: "Out of disk space",
    StopReason.GAVE_UP: "Gave up",
    StopReason.INTERRUPTED: "Interrupted",
}


@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    seconds: float
    detail: str = ""

    @property
    def status(self) -> Exit:
        match self.outcome:
            case Complete() | Stopped(StopReason.LIMIT):
                return Exit.OK
            case Stopped(StopReason.INTERRUPTED):
                return Exit.INTERRUPTED
        return Exit.NO_ANSWER

    @property
    def cause(self) -> str:
        """What cut it short, as the start of a sentence."""
        match self.outcome:
            case Stopped(reason):
                return _CAUSES[reason] + (f" ({self.detail})" if self.detail else "")
            case Failed(error):
                return f"Failed ({error})"
        return "Ended"


class Budget:
    """One --timeout, shared by the steps of a command."""

    def __init__(self, seconds: float | None) -> None:
        self._end = None if seconds is None else time.monotonic() + seconds

    @property
    def left(self) -> float | None:
        return None if self._end is None else max(0.0, self._end - time.monotonic())

    @contextmanager
    def spent_on(self, doing: str) -> Iterator[None]:
        """A step before the search. If time runs out in it, the command ends."""
        try:
            with time_limit(self.left), _interruptible_imports():
                yield
        except TimeLimit:
            tell(f"Timed out while {doing}.")
            raise typer.Exit(Exit.NO_ANSWER) from None


@contextmanager
def _interruptible_imports() -> Iterator[None]:
    """An extension module that is interrupted while it loads reports an ImportError."""
    try:
        yield
    except ImportError as error:
        if isinstance(cause := error.__cause__ or error.__context__, KeyboardInterrupt):
            raise cause from None
        raise


def load_within(
    budget: Budget,
    source: str,
    place: list[str] | None,
    block: list[str] | None,
    diagonals: int | None,
) -> Board:
    """The time limit covers reading too, since standard input may never end."""
    if source == "-" and sys.stdin and sys.stdin.isatty():
        tell("Type or paste a board, then press Ctrl-D.")
    with budget.spent_on("waiting for the board" if source == "-" else "reading the board"):
        return options.load_board(source, place, block, diagonals)


def run_to_end(
    work: Callable[[], Outcome], seen: Callable[[], int], timeout: float | None
) -> Ending:
    """Whatever ends `work` becomes an outcome, except bad input and failing output.

    `seen` is called once, and only if the work is cut short.
    """
    start, detail = time.perf_counter(), ""
    try:
        with time_limit(timeout):
            outcome = work()
    except (InputError, OSError):
        raise
    except KeyboardInterrupt as error:
        reason = StopReason.TIME if isinstance(error, TimeLimit) else StopReason.INTERRUPTED
        outcome = Stopped(reason, seen())
    except MemoryError:
        outcome = Stopped(StopReason.MEMORY, seen())
    except GaveUp as error:
        outcome, detail = Stopped(StopReason.GAVE_UP, seen()), str(error)
    except WrongAnswer as error:
        outcome = Failed(str(error))
    except (Exception, SystemExit) as error:
        outcome = Failed(describe_error(error))
    return Ending(outcome, time.perf_counter() - start, detail)


def say(sentence: str) -> None:
    """Like `tell`, but a terminal gets it broken between words."""
    width = max(20, look_of(sys.stderr).width) if sys.stderr.isatty() else sys.maxsize
    for line in textwrap.wrap(sentence, width):
        tell(line)


def summarise(search: Search, ending: Ending, noun: str, stats: bool, first: bool = False) -> None:
    name = f"auto chose {search.choice.name}" if search.chosen_by_auto else search.choice.name
    how = f"({name}, {duration(ending.seconds)})"
    match ending.outcome:
        case Complete(0) if search.obstacle:
            say(f"No solution: {search.obstacle.message}.")
        case Complete(0):
            say(f"No solution {how}.")
        case Complete(count):
            say(f"{plural(count, noun)} {how}.")
        case Stopped(StopReason.LIMIT) if first:
            say(f"Found a solution {how}.")
        case Stopped(StopReason.LIMIT, seen):
            say(f"Stopped at the limit of {plural(seen, noun)}; there may be more {how}.")
        case Stopped(_, seen):
            unknown = "the total" if seen or search.task is Task.COUNT else "whether there is one"
            say(f"{ending.cause} after {plural(seen, noun)}: {unknown} is unknown {how}.")
        case Failed(error):
            tell(f"nqsolve: {search.choice.name} failed: {error}")
    if stats:
        for key, value in search.backend.statistics.items():
            tell(f"{key}: {value:,}")


def noun_for(unique: bool, labelled: bool) -> str:
    return "labelled " * labelled + "unique " * unique + "solution"
