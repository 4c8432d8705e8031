"""`nqsolve trace`: show a search step by step."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.options import load_within
from nqsolve.cli.output.console import Exit, look_of, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.output.summary import say
from nqsolve.errors import InputError
from nqsolve.outcome import StopReason
from nqsolve.reading.sources import Additions
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.solvers.tracing import DEFAULT_BACKEND, DEFAULT_NODES, MOST_NODES

EXAMPLES = options.examples(
    "nqsolve trace 4 -b propagate:forward",
    "nqsolve trace 6 -b propagate:arc -o tree.svg",
    "nqsolve trace 8 -b propagate:forward -b propagate:arc -o trace.html",
    "nqsolve trace 8 -b local:hill -b local:anneal -o trace.html",
    "nqsolve trace 8 --place b4,d5 --first --json",
)

SCREENFUL = 100


def trace(
    source: options.BoardArgument,
    backend: options.Backends = None,
    first: Annotated[bool, typer.Option("--first", help="Stop at the first solution.")] = False,
    max_nodes: Annotated[
        int | None,
        typer.Option(
            metavar="K",
            min=1,
            max=MOST_NODES,
            help=f"Stop a search after K nodes or states; {DEFAULT_NODES:,} by default.",
        ),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the events as JSON.")] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write a .html page, a .svg, .pdf or .png picture, .json or .txt.",
        ),
    ] = None,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
) -> Exit:
    """Show each step of a tree search or a local search."""
    from nqsolve.solvers.tracing.api import record, suffix_of
    from nqsolve.solvers.tracing.recording import TraceStatus
    from nqsolve.solvers.tracing.text import lines

    output = options.checked_output(output, source, additions)
    if output and suffix_of(output) != ".json" and json:
        raise InputError("--json goes to standard output, or to a file that ends in .json")
    board = load_within(Deadline(timeout), source, additions, diagonals)
    with ProgressBar() as progress:
        names, limit = backend or DEFAULT_BACKEND, max_nodes or DEFAULT_NODES
        traced = record(board, names, first, limit, timeout, progress)
    if output or json:
        if output:
            traced.save(output)
        else:
            sys.stdout.write(traced.to_json())
        for line in str(traced).splitlines():
            say(line)
    else:
        most = SCREENFUL if sys.stdout.isatty() and not max_nodes else None
        for index, search in enumerate(traced.searches):
            sys.stdout.write("\n" if index else "")
            sys.stdout.writelines(lines(board, search, look_of(sys.stdout), most))
        if most and any(len(search.visits or search.nodes) > most for search in traced.searches):
            say("To see every step, add --output trace.html, or use a pipe.")
    sys.stdout.flush()
    if output:
        tell(f"Wrote {output}.")
    if any(search.reason is StopReason.LIMIT for search in traced.searches):
        sooner = "" if traced.first else "--first, or "
        say(f"The trace is incomplete. Try {sooner}--max-nodes up to {MOST_NODES:,}.")
    return Exit.NO_ANSWER if traced.status is TraceStatus.STOPPED else Exit.OK
