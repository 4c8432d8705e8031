"""`nqsolve report`: render saved runs."""

from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import Exit, tell
from nqsolve.errors import InputError
from nqsolve.files import check_output
from nqsolve.wording import plural

EXAMPLES = options.examples(
    "nqsolve compare 4..10 --repeat 3 --save runs.jsonl",
    "nqsolve report runs.jsonl -o report.html",
    "nqsolve report before.jsonl after.jsonl -o changes.md",
)


def report(
    records: Annotated[
        list[Path],
        typer.Argument(
            metavar="RECORD", help="A file from `compare --save`, or an older and a newer one."
        ),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", help="A .html, .md, .csv or .tex file."),
    ],
    title: Annotated[
        str, typer.Option(metavar="TEXT", show_default=False, help="The heading of the page.")
    ] = "",
) -> Exit:
    """Render saved runs as a report, without solving.

    With two records, it shows what got faster, slower or different.
    """
    from nqsolve.comparisons.records.reader import read_record
    from nqsolve.comparisons.report.render import check_report_path, write_report

    if len(records) > 2:
        raise InputError(f"a report takes one record, or two to compare, not {len(records)}")
    check_output(output, records)
    check_report_path(output)
    comparisons = [read_record(record) for record in records]
    names = [record.name for record in records]
    if len(set(names)) < len(names):
        names = [str(record) for record in records]
    write_report(comparisons, output, names, title=title)
    latest = comparisons[-1]
    tell(f"Wrote {output}: {plural(len(latest.boards), 'board')}, verdict: {latest.status}.")
    return Exit.OK
