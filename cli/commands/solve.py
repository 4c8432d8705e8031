"""`nqsolve solve`: list solutions."""

import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.options import load_within, within
from nqsolve.cli.output.console import Exit, tell
from nqsolve.cli.output.solutions import Selection, format_for, open_listing
from nqsolve.cli.output.summary import noun_for, say, status_of, summarise, unproved_best
from nqsolve.errors import InputError
from nqsolve.notation import cell_name
from nqsolve.outcome import Complete, Stopped, StopReason
from nqsolve.reading.sources import Additions
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.solvers.running.execute import execute
from nqsolve.solvers.running.search import Search
from nqsolve.writing.formats import Format

EXAMPLES = options.examples(
    "nqsolve 8 --place b4,d5",
    "nqsolve 8 --unique --output solutions.svg",
    "nqsolve 12 -b cpsat --format columns > solutions.txt",
    "nqsolve level.txt",
    "nqsolve map.txt --walls --queens max --first",
    "nqsolve 1000000 --first",
    "nqsolve 6 --place a1 --explain",
)

SCREENFUL = 100
LARGEST_COUNTED = 32


class _Discard(Exception):
    """Leaves an output file as it was."""


def solve(
    source: options.BoardArgument,
    backend: options.Backends = None,
    first: Annotated[bool, typer.Option("--first", help="Find one solution.")] = False,
    limit: Annotated[
        int | None, typer.Option(metavar="K", min=1, help="Stop after K solutions.")
    ] = None,
    unique: options.Unique = False,
    labelled: options.Labelled = False,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format", "-f", metavar="NAME", case_sensitive=False, help=", ".join(Format) + "."
        ),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write text, or draw a .svg, .png or .pdf."
        ),
    ] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="If there is no solution, show the cells to blame.")
    ] = False,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    stats: options.Stats = False,
) -> Exit:
    """List the solutions of a board."""
    if first and limit not in (None, 1):
        raise InputError("--first means one solution, so it cannot go with --limit")
    if output := options.checked_output(output, source, additions, backend):
        format = format_for(output, format, labelled)
    merged = format is Format.PEPCODING
    labelled = labelled or merged
    task = Task.FIRST if first or (limit == 1 and not merged) else Task.ALL
    for_screen = not first and limit is None and output is None and sys.stdout.isatty()
    limit = 1 if first else SCREENFUL if for_screen else limit
    selection = Selection(limit, labelled, merged)

    deadline = Deadline(timeout)
    board = load_within(deadline, source, additions, diagonals)
    with within(deadline, "loading the backend"):
        search = Search(board, options.one_backend(backend), task, jobs)
    explanation_is_result = explain and format is None
    with suppress(_Discard), open_listing(board, format, selection, output) as listing:
        ending = execute(search, listing, deadline.left, unique)
        status = searched = status_of(ending)
        unexplained = explain and ending.outcome == Complete(0)
        if output and (status is not Exit.OK or (unexplained and explanation_is_result)):
            raise _Discard
        if status is not Exit.OK and (best := unproved_best(search, ending)) is not None:
            listing.unproved(board.placement_of(best.queens or ()), best.bound or 0)
        listing.finish(ending.outcome)
    summarise(search, ending, noun_for(unique, labelled), stats, first)

    if output and (best := unproved_best(search, ending)) is not None:
        say(f"The best so far: {' '.join(map(cell_name, best.queens or ()))}")
    if unexplained:
        from nqsolve.cli.output.conflict import show_conflict

        status = show_conflict(board, deadline.left, explanation_is_result, output)
    elif explain and status is Exit.OK:
        say("The board has a solution, so there is nothing to explain.")
    if output:
        written = (status if explanation_is_result else searched) is Exit.OK
        tell(f"Wrote {output}." if written else f"{output} was not written.")
    if for_screen and ending.outcome == Stopped(StopReason.LIMIT, SCREENFUL):
        total = " For the total, use `nqsolve count`." if board.n <= LARGEST_COUNTED else ""
        say(f"For more, add --limit K or --output FILE, or use a pipe.{total}")
    return status
