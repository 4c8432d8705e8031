"""What `fuzz` prints, and the failing board that it saves."""

import sys
from collections.abc import Collection, Mapping
from itertools import count
from pathlib import Path

from nqsolve.cli.compare_options import command_line
from nqsolve.cli.output.console import look_of, tell
from nqsolve.cli.output.findings import print_findings, print_wrapped
from nqsolve.comparisons.fuzzing.fuzzer import FuzzResult
from nqsolve.comparisons.fuzzing.laws import Counterexample, Law
from nqsolve.comparisons.results import Status
from nqsolve.files import writing_whole
from nqsolve.wording import plural, printable
from nqsolve.writing.formats import grid_rows
from nqsolve.writing.terminal import draw, side_by_side


def print_replay(result: FuzzResult) -> None:
    if result.counterexample:
        _print_counterexample(result.counterexample)
    elif result.status is Status.AGREE:
        print("Every law holds.")
    else:
        print("No fault, but some runs did not finish.")


def print_summary(result: FuzzResult, active: Collection[str]) -> None:
    print(f"No fault in {plural(result.boards, 'board')}, {result.solvable:,} of them solvable.")
    for info in result.solvers:
        if boards := result.skipped[info.name]:
            hint = ": only a command with {file} gets givens and blocks" if info.program else ""
            tell(f"{info.name} was skipped on {plural(boards, 'board')}{hint}.")
    for name, how in result.unfinished:
        tell(f"{name}{'' if name in active else ', which was dropped'}: {how}.")
    if result.unconfirmed:
        tell(f"{plural(result.unconfirmed, 'board')} had no second family to confirm the answer.")


def print_and_save(result: FuzzResult, output: Path | None, flags: Mapping[str, object]) -> None:
    """Show the fault, write its board, and give the command that shows it again."""
    found = result.counterexample
    assert found
    if result.interrupted:
        tell("Interrupted while shrinking, so this board may not be minimal.")
    _print_counterexample(found)
    paths = (Path(f"fuzz-{result.seed}{f'-{i}' if i > 1 else ''}.txt") for i in count(1))
    path = output or next(path for path in paths if not path.exists())
    with writing_whole(path) as stream:
        stream.write("".join(f"{row}\n" for row in grid_rows(found.board)).encode())
    print(printable(f"Saved the board as {path}."))
    source = str(path) if path.suffix else str(path.absolute())  # a name such as 8 is a size
    flags = {"-b": ",".join(info.name for info in result.solvers if not info.program), **flags}
    if found.law is Law.AGREEMENT:
        command = command_line("compare", [source], flags)
    else:
        command = command_line("fuzz", [], {"--replay": source, **flags})
    print(printable(f"Replay it: {command}"))


def _print_counterexample(found: Counterexample) -> None:
    print_wrapped(f"{found.culprit} breaks the law that {found.law}, on this board:", sys.stdout)
    print("\n" + side_by_side([draw(found.board, found.board.queens, look_of(sys.stdout))]))
    print_findings(found.shown_on or found.board, found.findings)
