"""How `solve` and `count` turn the end of a search into an outcome, a summary and a status."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from nqsolve.cli.console import Exit, duration, plural, tell
from nqsolve.errors import GaveUp, InputError, describe_error
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.solvers.running.deadline import TimeLimit, time_limit
from nqsolve.solvers.running.search import Search, WrongAnswer

_CAUSES = {
    StopReason.LIMIT: "Stopped at the limit",
    StopReason.TIME: "Timed out",
    StopReason.MEMORY: "Out of memory",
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


def run_to_end(
    work: Callable[[], Outcome], seen: Callable[[], int], timeout: float | None
) -> Ending:
    """Whatever ends `work` becomes an outcome, except bad input and failing output."""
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


def summarise(search: Search, ending: Ending, noun: str, stats: bool) -> None:
    name = f"auto chose {search.choice.name}" if search.chosen_by_auto else search.choice.name
    how = f"({name}, {duration(ending.seconds)})"
    match ending.outcome:
        case Complete(0) if search.obstacle:
            tell(f"No solution: {search.obstacle.message}.")
        case Complete(0):
            tell(f"No solution {how}.")
        case Complete(count):
            tell(f"{plural(count, noun)} {how}.")
        case Stopped(StopReason.LIMIT, seen):
            tell(f"Stopped at the limit of {plural(seen, noun)}; there may be more {how}.")
        case Stopped(reason, seen):
            cause = _CAUSES[reason] + (f" ({ending.detail})" if ending.detail else "")
            unknown = "the total" if seen else "whether there is one"
            tell(f"{cause} after {plural(seen, noun)}: {unknown} is unknown {how}.")
        case Failed(error):
            tell(f"nqsolve: {search.choice.name} failed: {error}")
    if stats:
        for key, value in search.backend.statistics.items():
            tell(f"{key}: {value:,}")


def noun_for(unique: bool, labelled: bool) -> str:
    return "labelled " * labelled + "unique " * unique + "solution"
