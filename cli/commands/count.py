"""`nqsolve count`: print one integer."""

from dataclasses import replace
from math import factorial
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.endings import Budget, load_within, noun_for, run_to_end, summarise
from nqsolve.cli.output.console import Exit
from nqsolve.errors import InputError
from nqsolve.files import check_output
from nqsolve.outcome import Complete
from nqsolve.solvers.interface import Task
from nqsolve.solvers.registry import is_auto
from nqsolve.solvers.running.search import Search

EXAMPLES = options.examples(
    "nqsolve count 18",
    "nqsolve count 12 --unique --backend cpsat",
    "nqsolve count 22 --estimate",
    "nqsolve count 22 --checkpoint q22.db --audit 1",
    "nqsolve count 24 --checkpoint q24.db --scheduler head-node:8786",
)

MAX_LABELLED_SIZE = 1_000


def count(
    source: options.BoardArgument,
    backend: options.Backends = None,
    unique: options.Unique = False,
    labelled: options.Labelled = False,
    place: options.Place = None,
    block: options.Block = None,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
    jobs: options.Jobs = None,
    stats: options.Stats = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Predict how long the count would take.")
    ] = False,
    checkpoint: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep finished work here, and resume from it."),
    ] = None,
    audit: Annotated[
        int | None,
        typer.Option(metavar="K", min=1, help="Recount K stored units with a plain search."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Count on this Dask scheduler's workers.")
    ] = None,
) -> Exit:
    """Count the solutions of a board, on all cores."""
    if audit and not checkpoint:
        raise InputError("--audit recounts stored units, so it needs --checkpoint")
    if estimate and (checkpoint or scheduler is not None):
        raise InputError(
            "--estimate predicts a whole count here: drop --checkpoint and --scheduler"
        )
    if checkpoint == Path("-"):
        raise InputError("a checkpoint is a file, so it cannot be standard output")
    if checkpoint:
        check_output(checkpoint, [source])
    budget = Budget(timeout)
    board = load_within(budget, source, place, block, diagonals)
    if labelled and board.n > MAX_LABELLED_SIZE:
        raise InputError(f"--labelled counts stop at n = {MAX_LABELLED_SIZE:,}")
    name = options.one_backend(backend)
    needs_units = estimate or checkpoint or scheduler is not None
    with budget.spent_on("loading the backend"):
        search = Search(board, "simd" if needs_units and is_auto(name) else name, Task.COUNT, jobs)

    if search.choice.name == "simd":
        from nqsolve.cli import long_count

        if estimate:
            return long_count.show_estimate(search, budget.left)
        job = long_count.Job(search, unique, checkpoint, audit, scheduler)
        ending = run_to_end(job.run, lambda: search.seen, budget.left)
        status = Exit.WRONG if job.disputed else ending.status
        unique &= isinstance(ending.outcome, Complete)  # classes are known only at the end
    elif needs_units:
        raise InputError("--estimate, --checkpoint and --scheduler work only with the simd backend")
    else:
        ending = run_to_end(
            lambda: Complete(search.count(unique)), lambda: search.seen, budget.left
        )
        status = ending.status

    if isinstance(ending.outcome, Complete):
        total = ending.outcome.count * (factorial(board.n) if labelled else 1)
        ending = replace(ending, outcome=Complete(total))
        print(total, flush=True)
    summarise(search, ending, noun_for(unique, labelled and status is Exit.OK), stats)
    return status
