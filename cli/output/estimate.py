"""What `count --estimate` prints."""

from nqsolve.board import Board
from nqsolve.cli.output.console import Exit, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.output.summary import cause_of, status_of
from nqsolve.outcome import Complete, Outcome
from nqsolve.solvers.long_count import LongCounter
from nqsolve.solvers.running.execute import guarded
from nqsolve.wording import duration, plural


def print_estimate(
    counter: LongCounter, board: Board, timeout: float | None, bar: ProgressBar
) -> Exit:
    def work() -> Outcome:
        with bar:
            guess = counter.estimate(board)
        if not guess.samples:
            print("no time at all: this board has no solution")
        else:
            jobs, spread = counter.jobs, 2 * guess.error / guess.seconds if guess.seconds else 0
            print(f"about {duration(guess.seconds / jobs)} on {plural(jobs, 'thread')}")
            tell(f"From {plural(guess.samples, 'sampled unit')}; give or take {spread:.0%}.")
        return Complete(0)

    ending = guarded(work, timeout=timeout)
    if (status := status_of(ending)) is not Exit.OK:
        tell(f"{cause_of(ending)} before there was an estimate.")
    return status
