"""`nqsolve fuzz`: hunt for a disagreement on random boards, and shrink it."""

from pathlib import Path
from typing import Annotated

import typer

from nqsolve.board import CLASSIC
from nqsolve.cli import compare_options as shared
from nqsolve.cli import options
from nqsolve.cli.compare_options import Memory, parse_memory
from nqsolve.cli.output.console import Exit, as_flag
from nqsolve.comparisons.fuzzing import DEFAULT_MAX_SIZE, MAX_SIZE
from nqsolve.files import check_output
from nqsolve.reading.sources import Additions
from nqsolve.solvers.interface import Task

EXAMPLES = options.examples(
    "nqsolve fuzz",
    "nqsolve fuzz --runs 10000 --seed 1",
    "nqsolve fuzz --rules regions --external './solver {file}'",
    "nqsolve fuzz -b backtrack --external './queens {file}'",
    "nqsolve fuzz -b backtrack --external 'cadical {cnf}'",
)

DEFAULT_TIMEOUT = 10.0

_MAX_SIZE_HELP = f"The largest board. [default: {DEFAULT_MAX_SIZE}]"
_TASK_HELP = "all, count or first. [default: the most that each solver can do]"


def fuzz(
    backend: options.Backends = None,
    external: shared.External = None,
    each: shared.Each = None,
    ignore_exit_status: shared.IgnoreExitStatus = False,
    ignore: shared.Ignore = None,
    allow: shared.Allow = None,
    trust: shared.Trust = False,
    task: Annotated[
        Task | None, typer.Option("--task", metavar="TASK", case_sensitive=False, help=_TASK_HELP)
    ] = None,
    unique: options.Unique = False,
    runs: Annotated[
        int, typer.Option(metavar="K", min=1, max=10**9, help="How many boards to try.")
    ] = 200,
    seed: Annotated[
        int | None, typer.Option(metavar="K", min=0, help="The same seed gives the same boards.")
    ] = None,
    max_size: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_SIZE, help=_MAX_SIZE_HELP)
    ] = None,
    size: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=MAX_SIZE, help="Use this size only.")
    ] = None,
    cells: Annotated[
        str | None,
        typer.Option(metavar="KIND", help="given or blocked: use only that kind of cell."),
    ] = None,
    rules: Annotated[
        str | None,
        typer.Option(
            metavar="KINDS",
            help="Draw puzzles: regions, stars, walls, queens, max, weights, rectangle, or any.",
        ),
    ] = None,
    additions: Additions = options.NO_ADDITIONS,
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
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
) -> Exit:
    """Hunt for a fault on random boards, and shrink it to a minimal one.

    Solvers must agree, rotating a board must rotate its solutions, and the counts with a queen on
    a cell and with that cell blocked must add up to the board's count. By default it runs one
    complete backend of each family.
    """
    from nqsolve.cli.output import fuzzing
    from nqsolve.cli.output.progress import ProgressBar
    from nqsolve.comparisons.crosscheck.programs.commands import programs_of
    from nqsolve.comparisons.crosscheck.settings import settings_for
    from nqsolve.comparisons.fuzzing.api import board_kinds, start_fuzzer

    limits = timeout, parse_memory(memory), jobs or 1
    settings = settings_for(task or Task.ALL, 1, *limits, unique=unique)
    board = None if replay is None else options.load_board(replay, additions, None)
    kinds = board_kinds(
        max_size, size, cells, unique, CLASSIC if board else additions.rules(), rules
    )
    programs = programs_of(
        external or (),
        each or (),
        ignore_exit_status,
        ignore or (),
        as_flag,
        allow=allow or (),
        trust=trust,
        lists=task is Task.ALL,
    )
    if output:
        board_files = options.files_behind(additions, replay) if replay else []
        files = [*board_files, *(f for p in programs for f in (str(p.source), *p.files))]
        check_output(output, options.inputs_of(output, files, backend, external or ()))
    with start_fuzzer(backend or None, programs, settings, seed, task, kinds) as fuzzer:
        if board:
            return fuzzing.print_replay(fuzzer.replay(board), as_json)
        fuzzing.announce(fuzzer.result)
        with ProgressBar() as bar:
            result = fuzzer.search(runs, bar)
    flags = shared.program_flags(None, None, ignore_exit_status, ignore, allow, trust)
    flags |= {"--unique": unique, "--jobs": jobs}
    saved = fuzzing.save_boards(result, output, programs, flags, cells)
    return fuzzing.print_search(result, saved, fuzzer.active, as_json)
