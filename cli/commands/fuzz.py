"""`nqsolve fuzz`: hunt for a disagreement on random boards, and shrink it."""

from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.compare_options import External, Memory, parse_memory
from nqsolve.cli.output.console import Exit, tell
from nqsolve.comparisons.fuzzing import MAX_SIZE
from nqsolve.files import check_output
from nqsolve.reading.sources import read_board

EXAMPLES = options.examples(
    "nqsolve fuzz",
    "nqsolve fuzz --runs 10000 --seed 1",
    "nqsolve fuzz -b backtrack --external './queens {file}'",
)

DEFAULT_TIMEOUT = 10.0


def fuzz(
    backend: options.Backends = None,
    external: External = None,
    runs: Annotated[
        int, typer.Option(metavar="K", min=1, max=10**9, help="How many boards to try.")
    ] = 200,
    seed: Annotated[
        int | None, typer.Option(metavar="K", min=0, help="The same seed gives the same boards.")
    ] = None,
    max_size: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_SIZE, help="The largest board.")
    ] = 7,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to save a failing board."),
    ] = None,
    replay: Annotated[
        str | None, typer.Option(metavar="BOARD", help="Check every law on this one board.")
    ] = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    jobs: options.Jobs = None,
) -> Exit:
    """Hunt for a fault on random boards, and shrink it to a minimal one.

    Backends must agree, turning a board must turn its solutions, and a count must split on any
    cell. By default it runs one complete backend of each family.
    """
    from nqsolve.cli.output import fuzzing
    from nqsolve.cli.output.comparison import EXITS
    from nqsolve.cli.output.progress import ProgressBar
    from nqsolve.comparisons.crosscheck.settings import settings_for
    from nqsolve.comparisons.crosscheck.solvers import commands_of
    from nqsolve.comparisons.fuzzing.api import start_fuzzer

    settings = settings_for("all", 1, timeout, parse_memory(memory), jobs or 1)
    board = None if replay is None else read_board(replay)
    if output:
        check_output(output, [replay] if replay else [])
    with start_fuzzer(backend or None, commands_of(external or ()), settings, seed) as fuzzer:
        if board:
            fuzzing.print_replay(fuzzer.replay(board))
            return EXITS[fuzzer.result.status]
        tell(f"Fuzzing {', '.join(fuzzer.active)} with --seed {fuzzer.result.seed}.")
        with ProgressBar() as bar:
            result = fuzzer.search(runs, max_size, bar)
    if result.counterexample:
        fuzzing.print_and_save(result, output, {"--external": external, "--jobs": jobs})
        return Exit.WRONG
    fuzzing.print_summary(result, fuzzer.active)
    return Exit.INTERRUPTED if result.interrupted else EXITS[result.status]
