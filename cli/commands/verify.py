"""`nqsolve verify`: check a certificate."""

from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.options import load_within, within
from nqsolve.cli.output.console import Exit
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.output.proof import print_proof, time_left
from nqsolve.errors import InputError
from nqsolve.reading.sources import Additions
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.wording import printable

EXAMPLES = options.examples(
    "nqsolve verify eight.zip",
    "nqsolve verify nauck.zip 8 --place b4,d5",
    "nqsolve verify none.zip blockedqueens.28.1449787798.param",
)


def verify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A certificate from `prove`.")],
    source: Annotated[
        str | None,
        typer.Argument(metavar="BOARD", help="The board that it must be for: a size or a file."),
    ] = None,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
) -> Exit:
    """Check a certificate, and say what it proves.

    The exit status is 0 for proved, 1 for a false certificate, 2 for a file that is not one, and
    3 if time runs out.
    """
    deadline = Deadline(timeout)
    if file == "-":
        raise InputError("a certificate cannot be read from standard input: name its file")
    if source is None and (additions != options.NO_ADDITIONS or diagonals is not None):
        raise InputError(
            "the options on the board and its rules need a BOARD after the certificate"
        )
    board = None if source is None else load_within(deadline, source, additions, diagonals)
    with within(deadline, "loading the checker"):
        from nqsolve.comparisons.proofs import api
    with ProgressBar() as progress:
        progress.start(None)
        progress.show("Checking")
        proof = api.verify(file, board, timeout=time_left(deadline))
    if proof.problem:
        raise InputError(f"{printable(file)}: {proof.problem}")
    return print_proof(proof)
