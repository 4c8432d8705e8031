"""`nqsolve count`: print one integer."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.compare_options import Scheduler, parse_memory
from nqsolve.cli.options import load_within, within
from nqsolve.cli.output.console import Exit, quieten_dask
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.output.summary import noun_for, print_estimate, status_of, summarise
from nqsolve.files import check_output
from nqsolve.outcome import Complete
from nqsolve.reading.sources import Additions
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.solvers.running.execute import execute
from nqsolve.solvers.running.long_count import LongCounter, LongCountOptions
from nqsolve.solvers.running.search import counting_search
from nqsolve.writing.formats import labellings_of

EXAMPLES = options.examples(
    "nqsolve count 18",
    "nqsolve count 12 --unique --backend cpsat",
    "nqsolve count 6x8 --queens 5",
    "nqsolve count 22 --estimate",
    "nqsolve count 22 --checkpoint q22.db --audit 1",
    "nqsolve count 26 --checkpoint q26.db --memory 8G --scheduler job.key",
)


def count(
    source: options.BoardArgument,
    backend: options.Backends = None,
    unique: options.Unique = False,
    labelled: options.Labelled = False,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    stats: options.Stats = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Predict the time and the total from samples.")
    ] = False,
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep finished work here, and resume from it."),
    ] = None,
    audit: Annotated[
        int | None,
        typer.Option(metavar="K", min=1, help="Recount K stored units by a plain method."),
    ] = None,
    scheduler: Scheduler = None,
    memory: Annotated[
        str | None,
        typer.Option(
            metavar="SIZE",
            help="The most memory to use, such as 4G. [default: half of what is free]",
        ),
    ] = None,
) -> Exit:
    """Count the solutions of a board, on all cores."""
    if checkpoint:
        check_output(checkpoint, options.files_behind(additions, source), "checkpoint")
    long_count = LongCountOptions(checkpoint, audit, scheduler, estimate, parse_memory(memory))
    deadline = Deadline(timeout)
    board = load_within(deadline, source, additions, diagonals)
    ways = labellings_of(board) if labelled else 1
    if scheduler is not None:
        quieten_dask()
    with ProgressBar(logged=True) as bar:
        with within(deadline, "loading the backend"):
            search = counting_search(board, options.one_backend(backend), jobs, long_count, bar)
        if estimate and isinstance(search.backend, LongCounter):
            return print_estimate(search.backend, board, deadline.left, bar)
        ending = execute(search, timeout=deadline.left, unique=unique)
    if (status := status_of(ending)) is Exit.OK:
        total = ending.count() * ways
        ending = replace(ending, outcome=Complete(total))
        print(total, flush=True)
    elif isinstance(search.backend, LongCounter):
        unique = False  # classes are known only at the end
    summarise(search, ending, noun_for(unique, labelled and status is Exit.OK), stats)
    return status
