"""What `compare` prints: the table, the evidence and the verdict, or all of it as JSON."""

import json
import os
import re
import sys

from nqsolve.cli.output.console import look_of
from nqsolve.cli.output.findings import print_findings, print_wrapped
from nqsolve.comparisons.records.schema import comparison_to_json
from nqsolve.comparisons.report.formats.terminal import notes, summary, table
from nqsolve.comparisons.results import Comparison, Status
from nqsolve.wording import printable

MAX_DRAWN = 3  # boards whose findings are drawn
MAX_NAMED = 20

_COLOURED = re.compile(r"(?<=  )(?:(WRONG|DISAGREE|failed)|(agree(?: on |: ).*$)|(inconclusive))")


def print_comparison(comparison: Comparison, as_json: bool, left: int) -> None:
    """`left` is how many boards an interruption has left undone."""
    try:
        if as_json:
            _print_json(comparison, left)
        elif comparison.boards:
            _print_text(comparison)
        sys.stdout.flush()
    except BrokenPipeError:  # after `| head`, the exit status must still tell of a disagreement
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _print_json(comparison: Comparison, left: int) -> None:
    fields = comparison_to_json(comparison) | {"boards_left": left}
    if left and comparison.status is Status.AGREE:
        fields["status"] = Status.INCONCLUSIVE
    print(json.dumps(fields))


def _print_text(comparison: Comparison) -> None:
    look = look_of(sys.stdout)
    for line in table(comparison, look.width if sys.stdout.isatty() else sys.maxsize):
        print(_COLOURED.sub(_painted, line) if look.colour else line)
    print()
    wrong = [result for result in comparison.boards if result.verdict.findings]
    for result in wrong[:MAX_DRAWN]:
        if len(comparison.boards) > 1:
            print(printable(f"On {result.name}:"))
        print_findings(result.board, result.verdict.findings)
    for result in wrong[MAX_DRAWN:MAX_NAMED]:
        print_wrapped(f"On {result.name}: {result.verdict.message}.", sys.stdout)
    if wrong[MAX_NAMED:]:
        print(f"{len(wrong) - MAX_NAMED:,} more disagreements are in --json and --report.")
    for line in *notes(comparison), summary(comparison):
        print_wrapped(line, sys.stdout)


def _painted(match: re.Match[str]) -> str:
    return f"\x1b[{'1;31' if match[1] else '32' if match[2] else '33'}m{match[0]}\x1b[0m"
