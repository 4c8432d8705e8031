"""`nqsolve export`: write the model for another solver."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import Exit
from nqsolve.errors import InputError
from nqsolve.files import check_output, writing_whole
from nqsolve.solvers.exporting.formats import FORMAT_OF_SUFFIX, ModelFormat, model_lines

EXAMPLES = options.examples(
    "nqsolve export 8 --to dimacs | cadical | nqsolve judge 8",
    "nqsolve export 8 --place b4,d5 --to minizinc -o nauck.mzn",
    "nqsolve export diag-10-4-1.param --diagonals 3 --to lp",
)

_NAMES = ", ".join(ModelFormat)


def export(
    source: options.BoardArgument,
    to: Annotated[
        ModelFormat | None,
        typer.Option("--to", metavar="FORMAT", case_sensitive=False, help=f"{_NAMES}."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the model to this file."),
    ] = None,
    place: options.Place = None,
    block: options.Block = None,
    diagonals: options.Diagonals = None,
) -> Exit:
    """Write a board's model for another solver."""
    if output:
        check_output(output, [source])
        to = to or FORMAT_OF_SUFFIX.get(output.suffix.lower())
    if to is None:
        raise InputError(f"say which format to write with --to: {_NAMES}")
    lines = model_lines(options.load_board(source, place, block, diagonals), to)
    with writing_whole(output) if output else nullcontext(sys.stdout.buffer) as stream:
        stream.writelines(map(str.encode, lines))
    return Exit.OK
