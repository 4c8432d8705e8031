"""How a search of `solve` or `count` ended, or an estimate: the sentence and the exit status."""

import sys
import textwrap
from math import ceil
from typing import TYPE_CHECKING

from nqsolve.board import Board
from nqsolve.cli.output.console import Exit, as_flag, look_of, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.errors import InputError, WordedError
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.execute import Ending, guarded
from nqsolve.solvers.running.long_count import AuditFailure, Estimate, LongCounter
from nqsolve.solvers.running.search import Search
from nqsolve.wording import duration, figures, plural

if TYPE_CHECKING:
    from nqsolve.solvers.running.optimum import Best

_CAUSES = {
    StopReason.LIMIT: "Stopped at the limit",
    StopReason.TIME: "Timed out",
    StopReason.MEMORY: "Out of memory",
    StopReason.DISK: "Out of disk space",
    StopReason.GAVE_UP: "Gave up",
    StopReason.INTERRUPTED: "Interrupted",
}


def status_of(ending: Ending) -> Exit:
    """Bad input and failing output are raised again, to end as they do in any command."""
    if isinstance(ending.error, InputError | OSError):
        raise ending.error
    match ending.outcome:
        case Complete() | Stopped(StopReason.LIMIT):
            return Exit.OK
        case Stopped(StopReason.INTERRUPTED):
            return Exit.INTERRUPTED
    return Exit.WRONG if isinstance(ending.error, AuditFailure) else Exit.NO_ANSWER


def cause_of(ending: Ending) -> str:
    """What cut it short, as the start of a sentence."""
    match ending.outcome:
        case Stopped(reason):
            return _CAUSES[reason] + (f" ({ending.detail})" if ending.detail else "")
        case Failed(error):
            return f"Failed ({error})"
    return "Ended"


def say(sentence: str) -> None:
    """Like `tell`, but a terminal gets it broken between words."""
    width = max(20, look_of(sys.stderr).width) if sys.stderr.isatty() else sys.maxsize
    for line in textwrap.wrap(sentence, width):
        tell(line)


def unproved_best(search: Search, ending: Ending) -> "Best | None":
    """The best placement so far, if the search was stopped before it knew that none is better."""
    best = search.best if isinstance(ending.outcome, Stopped) else None
    return best if best is not None and not best and best.queens is not None else None


def summarise(search: Search, ending: Ending, noun: str, stats: bool, first: bool = False) -> None:
    name = f"auto chose {search.choice.name}" if search.chosen_by_auto else search.choice.name
    how = f"({name}, {duration(ending.seconds)})"
    best = search.best if not search.obstacle else None
    match ending.outcome:
        case Stopped() if best is not None and best.status == "stopped":
            say(f"{cause_of(ending)}: {best} {how}.")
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
            say(f"{cause_of(ending)} after {plural(seen, noun)}: {unknown} is unknown {how}.")
        case Failed(error):
            if isinstance(ending.error, WordedError):
                error = ending.error.worded(as_flag)
            tell(f"nqsolve: {search.choice.name} failed: {error}")
    if best and not isinstance(ending.outcome, Failed):
        say(f"Proved: {best}.")
    if stats:
        for key, value in search.backend.statistics.items():
            tell(f"{key}: {value:,}")


def noun_for(unique: bool, labelled: bool) -> str:
    return f"{'labelled ' if labelled else ''}{'unique ' if unique else ''}solution"


def print_estimate(
    counter: LongCounter, board: Board, timeout: float | None, bar: ProgressBar
) -> Exit:
    def work() -> Outcome:
        with bar:
            guess = counter.estimate(board)
        if not guess.samples:
            print("no time at all: this board has no solution")
        else:
            threads = plural(guess.threads, "thread")
            print(f"about {duration(guess.seconds / guess.threads)} on {threads}", flush=True)
            span = guess.time_range
            expected = (
                f"expect {duration(span[0])} to {duration(span[1])}" if span else "take it as rough"
            )
            tell(f"From {plural(guess.samples, 'sample')}: {expected}.")
            tell(_total(guess))
        return Complete(0)

    ending = guarded(work, timeout=timeout)
    if (status := status_of(ending)) is not Exit.OK:
        tell(f"{cause_of(ending)} before there was an estimate.")
    return status


def _total(guess: Estimate) -> str:
    if not guess.total_range:
        return "The samples say too little about the total to estimate it."
    total = guess.solutions
    about = figures(total) if 100 <= total < 1e9 else f"{total:.3g}"
    percent = max(ceil(100 * (guess.total_range[1] / total - 1)), 1)
    return f"They imply about {about} solutions, give or take {percent}%."
