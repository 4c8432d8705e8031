"""What `compare` prints: the table, the evidence and the verdict, or all of it as JSON."""

import json
import sys
from pathlib import Path

from nqsolve.cli.output.console import Exit, as_flag, look_of, tell
from nqsolve.cli.output.findings import print_findings, print_wrapped
from nqsolve.cli.output.streams import printing_verdict
from nqsolve.comparisons.comparison import Comparison
from nqsolve.comparisons.gate import shortfalls
from nqsolve.comparisons.records.schema import comparison_to_json
from nqsolve.comparisons.report.analysis.marks import marks_of, pass_rate
from nqsolve.comparisons.report.formats.terminal import notes, summary
from nqsolve.comparisons.report.formats.terminal_marks import in_detail, marks_table
from nqsolve.comparisons.report.formats.terminal_table import table
from nqsolve.comparisons.results import Status
from nqsolve.wording import plural, printable

MAX_DRAWN = 3  # boards whose findings are drawn
MAX_NAMED = 20

EXITS = {Status.AGREE: Exit.OK, Status.DISAGREE: Exit.WRONG, Status.INCONCLUSIVE: Exit.NO_ANSWER}


def print_comparison(
    comparison: Comparison, as_json: bool, save: Path | None, report: Path | None
) -> None:
    done, left = len(comparison.boards), comparison.boards_left
    if comparison.reused:
        tell(f"Took {plural(comparison.reused, 'finished board')} from {save}.")
    if report and not left:  # before the table, whose reader may close the pipe
        comparison.write_report(report)
        tell(f"Wrote {report}.")
    with printing_verdict():
        if as_json:
            _print_json(comparison)
        elif done:
            _print_text(comparison)
    if left:
        advice = "The same command carries on." if save else "--save FILE would let it carry on."
        tell(f"Interrupted after {done:,} of {done + left:,} boards. {advice}")
        return
    if unreadable := comparison.header.unreadable:
        tell(f"nqsolve: {plural(len(unreadable), 'file')} could not be read.")
    for line in shortfalls(comparison, comparison.required):
        tell(line)


def exit_status(comparison: Comparison) -> Exit:
    if comparison.boards_left:
        return Exit.INTERRUPTED
    if comparison.status is Status.DISAGREE or comparison.crashed:
        return Exit.WRONG
    if comparison.header.unreadable:
        return Exit.BAD_INPUT
    unmet = any(shortfalls(comparison, comparison.required))
    return Exit.NO_ANSWER if unmet else EXITS[comparison.status]


def _print_json(comparison: Comparison) -> None:
    fields = comparison_to_json(comparison) | {"boards_left": comparison.boards_left}
    if comparison.boards_left and comparison.status is Status.AGREE:
        fields["status"] = Status.INCONCLUSIVE
    print(json.dumps(fields))


def _print_text(comparison: Comparison) -> None:
    look = look_of(sys.stdout)
    width = look.width if sys.stdout.isatty() else sys.maxsize
    marks = marks_of(comparison)
    rest = in_detail(comparison, marks)
    print(*marks_table(marks, width, look.colour), *table(rest, width, look.colour), "", sep="\n")
    wrong = [result for result in rest.boards if result.verdict.findings]
    for result in wrong[:MAX_DRAWN]:
        if len(comparison.boards) > 1:
            print(printable(f"On {result.name}:"))
        print_findings(result.board, result.verdict.findings)
    for result in wrong[MAX_DRAWN:MAX_NAMED]:
        print_wrapped(f"On {result.name}: {result.verdict.message}.", sys.stdout)
    if wrong[MAX_NAMED:]:
        print(f"{len(wrong) - MAX_NAMED:,} more disagreements are in --json and --report.")
    rate = [pass_rate(marks)] if marks else []
    left = comparison.boards_left
    unfinished = [f"That leaves out {plural(left, 'unfinished board')}."] if left else []
    for line in *notes(rest, as_flag), *rate, summary(rest), *unfinished:
        print_wrapped(line, sys.stdout)
