"""`nqsolve export`: write the model for another solver."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import Exit
from nqsolve.reading.sources import Additions
from nqsolve.solvers.exporting.api import AtMostOne, ModelFormat

EXAMPLES = options.examples(
    "nqsolve export 8 --to dimacs | cadical | nqsolve judge 8",
    "nqsolve export 8 --place b4,d5 --to minizinc -o nauck.mzn",
    "nqsolve export diag-10-4-1.param --diagonals 3 --to lp",
    "nqsolve export 12 --unique --encoding product -o queens.cnf",
)

_FORMATS = f"{', '.join(ModelFormat)}. By default, the extension of --output decides."
_ENCODINGS = f"How dimacs says 'at most one queen': {', '.join(AtMostOne)}."


def export(
    source: options.BoardArgument,
    to: Annotated[
        ModelFormat | None,
        typer.Option("--to", metavar="FORMAT", case_sensitive=False, help=_FORMATS),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the model to this file."),
    ] = None,
    unique: Annotated[
        bool, typer.Option("--unique", help="Keep one solution of each symmetry class.")
    ] = False,
    encoding: Annotated[
        AtMostOne | None,
        typer.Option("--encoding", metavar="NAME", case_sensitive=False, help=_ENCODINGS),
    ] = None,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: options.Diagonals = None,
) -> Exit:
    """Write a board's model for another solver."""
    from nqsolve.solvers.exporting import api

    output = options.checked_output(output, source, additions)
    board = options.load_board(source, additions, diagonals)
    model = api.export(board, to, output, unique=unique, encoding=encoding)
    if not output:
        sys.stdout.buffer.writelines(map(str.encode, model.lines()))
    return Exit.OK
