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
