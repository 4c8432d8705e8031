"""`nqsolve judge`: check another program's output."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedReader
from math import factorial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from nqsolve.cli import options
from nqsolve.cli.endings import noun_for
from nqsolve.cli.output.console import Exit, tell
from nqsolve.comparisons.findings import Fault
from nqsolve.errors import InputError
from nqsolve.solvers.interface import Task
from nqsolve.wording import plural, printable

if TYPE_CHECKING:
    from nqsolve.comparisons.judging.judge import Judgement

EXAMPLES = options.examples(
    "python queens.py | nqsolve judge 8",
    "nqsolve judge 8 output.txt --place b4,d5",
    "nqsolve judge 100 board.txt --task first",
    "nqsolve export 8 --to dimacs | cadical | nqsolve judge 8",
)

_PIECE_BYTES = 1 << 20


def judge(
    source: options.BoardArgument,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="What the program printed, or - for a pipe.")
    ] = "-",
    task: Annotated[
        Task | None,
        typer.Option(
            case_sensitive=False, help="What it was meant to print. By default its output decides."
        ),
    ] = None,
    unique: options.Unique = False,
    labelled: options.Labelled = False,
    format: Annotated[
        str | None,
        typer.Option(
            "--format",
            "-f",
            metavar="NAME",
            help="columns, grid, cells, sat, count, or a format of solve. Guessed by default.",
        ),
    ] = None,
    base: Annotated[
        int | None,
        typer.Option(metavar="0|1", min=0, max=1, help="Where it counts from. Guessed by default."),
    ] = None,
    transposed: Annotated[
        bool, typer.Option("--transposed", help="It gives the row of each column's queen.")
    ] = False,
    place: options.Place = None,
    block: options.Block = None,
    diagonals: options.Diagonals = None,
    timeout: options.Timeout = None,
) -> Exit:
    """Check another program's output, and name its mistake.

    It reads boards in most layouts and in any order, or a count. The exit status is 0 for
    accepted, 1 for rejected, 2 for unreadable and 3 for unconfirmed.
    """
    from nqsolve.comparisons.judging import judge as judging
    from nqsolve.comparisons.outputs.answer import Hints, UnreadableOutput, layout_named

    if source == file == "-":
        raise InputError("the board and the output cannot both come from standard input")
    board = options.load_board(source, place, block, diagonals)
    hints = Hints(layout_named(format) if format else None, base, transposed)
    assignment = judging.Assignment(board, task, unique, labelled)
    name = "standard input" if file == "-" else printable(file)
    with ExitStack() as files:
        try:
            judgement = judging.judge(assignment, _pieces(_open(file, files)), hints, timeout)
        except UnreadableOutput as error:
            raise InputError(f"{name}, {error}") from None
    status = Exit.WRONG if judgement.findings else Exit.NO_ANSWER if judgement.doubt else Exit.OK
    try:
        _print(judgement, task)
        sys.stdout.flush()
    except BrokenPipeError:  # a reader that leaves early must not turn a rejection into status 0
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return status


def _open(file: str, files: ExitStack) -> BufferedReader:
    from nqsolve.comparisons.outputs.answer import MAX_OUTPUT_BYTES

    if file == "-":
        if sys.stdin is None:
            raise InputError("standard input is closed: name the file that holds the output")
        if sys.stdin.isatty():
            end = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
            tell(f"Paste the program's output, and then press {end}.")
        return cast(BufferedReader, sys.stdin.buffer)
    try:
        stream = files.enter_context(Path(file).open("rb"))  # noqa: SIM115
    except OSError as error:
        raise InputError(f"cannot read {printable(file)}: {error.strerror}") from None
    if os.fstat(stream.fileno()).st_size > MAX_OUTPUT_BYTES:
        limit = f"{MAX_OUTPUT_BYTES >> 30} GiB"
        raise InputError(f"{printable(file)} is larger than the limit of {limit}")
    return stream


def _pieces(stream: BufferedReader) -> Iterator[bytes]:
    while piece := stream.read1(_PIECE_BYTES):
        yield piece


def _print(judgement: "Judgement", asked: Task | None) -> None:
    from nqsolve.cli.output.findings import print_findings, print_wrapped

    def say(text: str) -> None:
        print_wrapped(text, sys.stdout)

    if answer := judgement.answer:
        say(f"Read {answer.reading}.")
        for note in answer.notes:
            say(f"  Note: {note}.")
        if answer.counts_from_one and any(finding.witnesses for finding in judgement.findings):
            say("  Note: the boards and cells below are counted from 0.")
    print_findings(judgement.assignment.board, judgement.findings)
    for number, mistake in enumerate(judgement.mistakes):
        say(f"{'Or' if number else 'This is exactly what you get'} from a program that {mistake}.")
    if asked is None and (hint := _other_task(judgement)):
        say(hint)
    say(_verdict(judgement))


def _other_task(judgement: "Judgement") -> str | None:
    """A hint for output that may be right for another task."""
    answer, right = judgement.answer, judgement.right
    faults = {finding.fault for finding in judgement.findings}
    if not answer or Fault.MISSING not in faults or Fault.INVALID in faults:
        return None
    if right and answer.count == right.count:
        return "If it was meant to count, and to show only some boards, add --task count."
    if answer.boards == 1:
        return "If it was meant to find one solution, add --task first."
    return None


def _verdict(judgement: "Judgement") -> str:
    assignment, right = judgement.assignment, judgement.right
    truth = ""
    if right:
        count = right.count * (
            factorial(assignment.board.n) if assignment.labelled and right.count else 1
        )
        noun = noun_for(assignment.unique, assignment.labelled)
        truth = f"{plural(count, noun) if count else 'no solution'} ({right.source})"
    if judgement.findings and judgement.doubt:
        return f"Rejected, and there may be more faults: {judgement.doubt}."
    if judgement.findings:
        return f"Rejected: the board has {truth}." if right else "Rejected."
    if judgement.doubt:
        return f"Inconclusive: {judgement.doubt}."
    if not right:
        many = judgement.answer and judgement.answer.boards > 1
        valid = "every board is a solution" if many else "the board is a solution"
        return f"Accepted: {valid}. Only one was required."
    if assignment.task is Task.ALL and right.count:
        return f"Accepted: the board has {truth}, and none is missing or repeated."
    return f"Accepted: the board has {truth}."
