"""What `count --estimate` prints."""

from math import ceil

from nqsolve.board import Board
from nqsolve.cli.output.console import Exit, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.output.summary import cause_of, status_of
from nqsolve.outcome import Complete, Outcome
from nqsolve.solvers.running.execute import guarded
from nqsolve.solvers.running.long_count import Estimate, LongCounter
from nqsolve.wording import duration, figures, plural

_STANDARD_ERRORS = 3  # samples are skewed, so two would miss more often than they seem to promise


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
            spread = _spread(guess.seconds, guess.error)
            tell(f"From {plural(guess.samples, 'sample')}; give or take {spread}.")
            tell(_total(guess))
        return Complete(0)

    ending = guarded(work, timeout=timeout)
    if (status := status_of(ending)) is not Exit.OK:
        tell(f"{cause_of(ending)} before there was an estimate.")
    return status


def _total(guess: Estimate) -> str:
    if not guess.solutions:
        return "The samples hold no solution, so they say little about the total."
    total = guess.solutions
    about = figures(total) if 100 <= total < 1e9 else f"{total:.3g}"
    return (
        f"They imply about {about} solutions, give or take {_spread(total, guess.solutions_error)}."
    )


def _spread(value: float, standard_error: float) -> str:
    percent = 100 * _STANDARD_ERRORS * standard_error / value if value else 0
    return f"{max(ceil(percent), 1)}%"
