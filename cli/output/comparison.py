"""What `compare` prints: the table, the evidence and the verdict, or all of it as JSON."""

import json
import sys
from pathlib import Path

from nqsolve.cli.output.console import Exit, as_flag, look_of, printing_verdict, tell
from nqsolve.cli.output.findings import print_findings, print_wrapped
from nqsolve.comparisons.comparison import Comparison
from nqsolve.comparisons.gate import Grade, overall, shortfalls
from nqsolve.comparisons.records.schema import comparison_to_json
from nqsolve.comparisons.report.formats import terminal
from nqsolve.wording import plural, printable

MAX_DRAWN = 3  # boards whose findings are drawn
MAX_NAMED = 20

EXITS = {
    Grade.WELL: Exit.OK,
    Grade.WRONG: Exit.WRONG,
    Grade.UNREADABLE: Exit.BAD_INPUT,
    Grade.UNSURE: Exit.NO_ANSWER,
}


def print_comparison(
    comparison: Comparison,
    as_json: bool,
    save: Path | None,
    reports: list[Path],
    feedback: Path | None,
) -> None:
    done, left = len(comparison.boards), comparison.boards_left
    if comparison.reused:
        tell(f"Took {plural(comparison.reused, 'finished board')} from {save}.")
    for report in () if left else reports:  # before the table, whose reader may close the pipe
        comparison.write_report(report)
        tell(f"Wrote {report}.")
    if feedback and not left:
        comparison.write_feedback(feedback)
        tell(f"Wrote a page for each student in {feedback}.")
    with printing_verdict():
        if as_json:
            print(json.dumps(comparison_to_json(comparison)))
        elif done:
            _print_text(comparison)
    if left:
        advice = "The same command carries on." if save else "--save FILE would let it carry on."
        tell(f"Interrupted after {done:,} of {done + left:,} boards. {advice}")
        return
    if as_json and (unreadable := comparison.header.unreadable):
        tell(f"nqsolve: {plural(len(unreadable), 'file')} could not be read.")
    for line in shortfalls(comparison, comparison.required):
        tell(line)


def exit_status(comparison: Comparison) -> Exit:
    return Exit.INTERRUPTED if comparison.boards_left else EXITS[overall(comparison).grade]


def _print_text(comparison: Comparison) -> None:
    look = look_of(sys.stdout)
    width = look.width if sys.stdout.isatty() else sys.maxsize
    print(*terminal.opening(comparison, width, look.colour), sep="\n")
    wrong = terminal.disputed(comparison)
    for result in wrong[:MAX_DRAWN]:
        if len(comparison.boards) > 1:
            print(printable(f"On {result.name}:"))
        print_findings(result.board, result.verdict.findings)
    for result in wrong[MAX_DRAWN:MAX_NAMED]:
        print_wrapped(f"On {result.name}: {result.verdict.message}.", sys.stdout)
    if wrong[MAX_NAMED:]:
        print(f"{len(wrong) - MAX_NAMED:,} more disagreements are in --json and --report.")
    for line in terminal.closing(comparison, as_flag):
        print_wrapped(line, sys.stdout)
