"""`nqsolve prove`: write a certificate of a board's solutions."""

from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.options import load_within, within
from nqsolve.cli.output.console import Exit, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.output.proof import print_proof, time_left
from nqsolve.errors import InputError
from nqsolve.files import check_output
from nqsolve.reading.sources import Additions
from nqsolve.solvers.running.deadline import Deadline

EXAMPLES = options.examples(
    "nqsolve prove 8 -o eight.zip",
    "nqsolve prove 8 --place b4,d5 -o nauck.zip",
    "nqsolve prove blockedqueens.28.1449787798.param -o none.zip --timeout 60",
)


def prove(
    source: options.BoardArgument,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write the certificate, a zip file."),
    ] = None,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
) -> Exit:
    """Find every solution, and prove that none is missing.

    The certificate holds the solutions, a DIMACS formula and an LRAT proof. Anyone can check it,
    with `nqsolve verify` or with a standard proof checker such as cake_lpr.
    """
    deadline = Deadline(timeout)
    if output == Path("-"):
        raise InputError("a certificate is a zip file: give --output a file name")
    if output:
        check_output(output, options.files_behind(additions, source))
    board = load_within(deadline, source, additions, diagonals)
    with within(deadline, "loading the prover"):
        from nqsolve.comparisons.proofs import api
    with ProgressBar() as progress:
        progress.start(None)
        progress.show("Proving")
        proof = api.prove(board, output, timeout=time_left(deadline))
    status = print_proof(proof)
    if proof:
        tell(f"Wrote {output}." if output else "Add -o FILE to keep the certificate.")
    return status
