"""`nqsolve worker`: lend this machine to a count or a comparison."""

from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import Exit, quieten_dask, tell
from nqsolve.solvers.running.search import all_cores

EXAMPLES = options.examples(
    "nqsolve count 24 --scheduler job.key --checkpoint q24.db", "nqsolve worker job.key"
)


def worker(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The .key file of --scheduler.")],
    jobs: options.Jobs = None,
) -> Exit:
    """Work for a count or a comparison that runs elsewhere, until it ends."""
    from nqsolve.solvers.running.private_cluster import work

    quieten_dask()
    work(file, jobs or all_cores(), tell)
    return Exit.OK
