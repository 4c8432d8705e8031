"""`nqsolve count`: print one integer."""

from math import factorial

from nqsolve.cli import options
from nqsolve.cli.console import Exit
from nqsolve.cli.endings import noun_for, run_to_end, summarise
from nqsolve.outcome import Complete
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.search import Search

EXAMPLES = options.examples("nqsolve count 18")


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
) -> Exit:
    """Count the solutions of a board."""
    board = options.load_board(source, place, block, diagonals)
    search = Search(board, options.one_backend(backend), Task.COUNT, jobs)
    factor = factorial(board.n) if labelled else 1
    ending = run_to_end(
        lambda: Complete(search.count(unique) * factor), lambda: search.seen, timeout
    )
    if isinstance(ending.outcome, Complete):
        print(ending.outcome.count, flush=True)
    summarise(search, ending, noun_for(unique, labelled), stats)
    return ending.status
