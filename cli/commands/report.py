"""`nqsolve report`: render saved runs."""

from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import Exit, tell

EXAMPLES = options.examples(
    "nqsolve compare 4..10 --repeat 3 --save runs.jsonl",
    "nqsolve report runs.jsonl -o report.html",
    "nqsolve report before.jsonl after.jsonl -o changes.md",
    "nqsolve report before.jsonl after.jsonl --fail-on slower,unsolved,different",
)


def report(
    records: Annotated[
        list[Path],
        typer.Argument(
            metavar="RECORD", help="A file from `compare --save`, or an older and a newer one."
        ),
    ],
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .html, .md, .csv or .tex file, .pdf of figures or JUnit .xml. It may repeat.",
        ),
    ] = None,
    title: Annotated[
        str, typer.Option(metavar="TEXT", show_default=False, help="The heading of the page.")
    ] = "",
    no_gallery: Annotated[
        bool, typer.Option("--no-gallery", help="Leave out the pictures of solutions.")
    ] = False,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KINDS",
            help="Exit with 1 on these regressions: a comma list of slower, unsolved, different.",
        ),
    ] = None,
) -> Exit:
    """Render saved runs as a report, without solving.

    With two records, it shows what got faster, slower or different. The exit status is
    that of the verdict, as for `compare`.
    """
    from nqsolve.cli.output.comparison import EXITS
    from nqsolve.comparisons.report.render import report_on_records

    grade = report_on_records(
        records, outputs or (), tell, title=title, gallery=not no_gallery, fail_on=fail_on or ()
    )
    return EXITS[grade]
