"""The steps before a search, which --timeout covers too."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from nqsolve.board import Board
from nqsolve.cli import options
from nqsolve.cli.output.console import END_OF_INPUT, Exit, tell
from nqsolve.reading.sources import Additions
from nqsolve.solvers.running.deadline import Deadline, TimeLimit, time_limit
from nqsolve.solvers.running.execute import interruption_behind


@contextmanager
def within(deadline: Deadline, doing: str) -> Iterator[None]:
    """If time runs out in this step, the command ends."""
    try:
        with time_limit(deadline.left):
            yield
    except (KeyboardInterrupt, ImportError) as error:
        if not isinstance(interruption := interruption_behind(error), TimeLimit):
            raise interruption or error from None
        tell(f"Timed out while {doing}.")
        raise typer.Exit(Exit.NO_ANSWER) from None


def load_within(
    deadline: Deadline,
    source: str,
    additions: Additions,
    diagonals: int | None,
) -> Board:
    """The time limit covers reading too, since standard input may never end."""
    if source == "-" and sys.stdin and sys.stdin.isatty():
        tell(f"Type or paste a board, then press {END_OF_INPUT}.")
    with within(deadline, "waiting for the board" if source == "-" else "reading the board"):
        return options.load_board(source, additions, diagonals)
