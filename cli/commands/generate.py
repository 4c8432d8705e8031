"""`nqsolve generate`: write seeded instances."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import Exit, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.reading.sizes import parse_whole
from nqsolve.wording import plural

EXAMPLES = options.examples(
    "nqsolve generate puzzle 8 --count 12 -o sheet.pdf",
    "nqsolve generate regions 9 --count 6 -o sheet.pdf",
    "nqsolve generate blocked 12 --amount 60..90 --count 20 --seed 7 -o boards",
    "nqsolve generate diagonals 14 --count 100 -o families",
    "nqsolve generate completion 30 --amount 15 | nqsolve - --first",
)


def generate(
    kind: Annotated[
        str,
        typer.Argument(metavar="KIND", help="diagonals, blocked, completion, puzzle or regions."),
    ],
    size: Annotated[str, typer.Argument(metavar="N", help="The size of the boards.")],
    amount: Annotated[
        str | None,
        typer.Option(metavar="M", help="Diagonals, blocked cells or givens: 8, 4..12 or 4,8,12."),
    ] = None,
    count: Annotated[int, typer.Option(metavar="K", help="Boards for each amount.")] = 1,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same files.")] = 1,
    stars: Annotated[int, typer.Option(metavar="K", help="For regions: queens in each one.")] = 1,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FOLDER",
            help="A folder for the files, or a .pdf for a sheet of puzzles.",
        ),
    ] = None,
) -> Exit:
    """Write random instances, or puzzles with one solution."""
    from nqsolve.solvers.generating.api import carry_out, check_destination
    from nqsolve.solvers.generating.plan import checked_plan

    plan = checked_plan(kind, parse_whole(size), amount, count, seed, stars)
    output = None if output == Path("-") else output
    check_destination(output, plan)
    with ProgressBar() as bar:
        boards = carry_out(plan, bar)
    if output:
        boards.save(output)
        tell(f"Wrote {plural(len(boards), 'board')} to {output}, from seed {seed}.")
    else:
        sys.stdout.write("\n".join(boards.texts))
    return Exit.OK
