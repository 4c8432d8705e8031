"""`nqsolve judge`: check another program's output."""

import sys
from pathlib import Path
from typing import IO, Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import END_OF_INPUT, Exit, tell
from nqsolve.errors import InputError
from nqsolve.reading.sources import Additions
from nqsolve.solvers.interface import Task
from nqsolve.wording import printable

EXAMPLES = options.examples(
    "python queens.py | nqsolve judge 8",
    "nqsolve judge 8 output.txt --place b4,d5",
    "nqsolve judge 100 board.txt --task first",
    "nqsolve export 8 --to dimacs | cadical | nqsolve judge 8",
)

_EXITS = {"accepted": Exit.OK, "rejected": Exit.WRONG, "inconclusive": Exit.NO_ANSWER}


def judge(
    source: options.BoardArgument,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="What the program printed, or - for a pipe.")
    ] = "-",
    task: Annotated[
        Task | None,
        typer.Option(
            "--task",
            metavar="TASK",
            case_sensitive=False,
            help="all, count or first. By default the program's output decides.",
        ),
    ] = None,
    unique: options.Unique = False,
    cover: Annotated[
        bool, typer.Option("--cover", help="Expect at least one of each symmetry class.")
    ] = False,
    labelled: options.Labelled = False,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="NAME",
            help="Such as columns, grid, count or minizinc. Guessed by default.",
        ),
    ] = None,
    base: Annotated[
        int | None,
        typer.Option(
            metavar="0|1", min=0, max=1, help="The number of the first column. Guessed by default."
        ),
    ] = None,
    transposed: Annotated[
        bool, typer.Option("--transposed", help="The program gives the row of each column's queen.")
    ] = False,
    ignore: Annotated[
        list[str] | None, typer.Option(metavar="REGEX", help="Skip the lines that match.")
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print the judgement as JSON.")] = False,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
) -> Exit:
    """Check another program's output, and name its mistake.

    It reads boards in most layouts and in any order, or a count. The exit status is 0 for
    accepted, 1 for rejected, 2 for unreadable and 3 for unconfirmed.
    """
    from nqsolve.cli.output.findings import print_judgement
    from nqsolve.comparisons.judging import api

    if source == file == "-":
        raise InputError("the board and the output cannot both come from standard input")
    judgement = api.judge(
        options.load_board(source, additions, diagonals),
        _standard_input() if file == "-" else Path(file),
        task=task,
        unique=unique,
        cover=cover,
        labelled=labelled,
        format=format,
        base=base,
        transposed=transposed,
        ignore=ignore or (),
        timeout=timeout,
    )
    if judgement.unreadable and not json:
        name = "standard input" if file == "-" else printable(file)
        raise InputError(name, ", " if judgement.unreadable.line else ": ", judgement.unreadable)
    print_judgement(judgement, as_json=json)
    return _EXITS.get(judgement.status, Exit.BAD_INPUT)


def _standard_input() -> IO[bytes]:
    if sys.stdin is None:
        raise InputError("standard input is closed: name the file that holds the output")
    if sys.stdin.isatty():
        tell(f"Paste the program's output, and then press {END_OF_INPUT}.")
    return sys.stdin.buffer
