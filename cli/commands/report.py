"""`nqsolve report`: render saved runs."""

from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.output.console import Exit, tell
from nqsolve.errors import InputError
from nqsolve.files import check_output
from nqsolve.wording import listed, plural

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
    from nqsolve.comparisons.gate import Grade, overall
    from nqsolve.comparisons.records.reader import read_record
    from nqsolve.comparisons.report.analysis.regressions import (
        check_record_count,
        kinds_named,
        regressions,
        verdict_on_change,
    )
    from nqsolve.comparisons.report.analysis.study import Study

    kinds = kinds_named(fail_on or ())
    check_record_count(len(records))
    if kinds and len(records) < 2:
        raise InputError("--fail-on needs two records: the older, and then the newer")
    if not (outputs or kinds):
        raise InputError("give --output FILE for a report, or --fail-on to check two records")
    for output in outputs or ():
        from nqsolve.comparisons.report.render import check_report_path, write_report

        check_output(output, records)
        check_report_path(output)
    comparisons = [read_record(record) for record in records]
    latest = comparisons[-1]
    found = regressions(comparisons[0], latest, kinds) if kinds else None
    for output in outputs or ():
        names = [record.name for record in records]
        if len(set(names)) < len(names):
            names = [str(record) for record in records]
        gallery = not no_gallery
        write_report(comparisons, output, names, title=title, gallery=gallery, fail_on=kinds)
        tell(f"Wrote {output}: {plural(len(latest.boards), 'board')}, verdict: {latest.status}.")
    if found is not None:
        for line in found or [f"No regression beyond the noise. Checked: {listed(kinds)}."]:
            tell(line)
    verdict = overall(latest)
    if len(comparisons) == 2:
        verdict = verdict_on_change(Study(comparisons[0]), Study(latest), kinds)
    if verdict.grade is not Grade.WELL and verdict.reason:
        tell(verdict.reason)
    return EXITS[verdict.grade]
