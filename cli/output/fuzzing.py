"""What `fuzz` prints, and the failing boards that it saves."""

import glob
import json
import sys
from collections.abc import Collection, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from nqsolve.cli.compare_options import command_line
from nqsolve.cli.output.console import Exit, look_of, printing_verdict, tell
from nqsolve.cli.output.findings import print_findings, print_wrapped
from nqsolve.comparisons.crosscheck.programs.commands import Program
from nqsolve.comparisons.fuzzing.laws import Counterexample, Law
from nqsolve.comparisons.fuzzing.result import FuzzResult, fuzz_to_json
from nqsolve.comparisons.results import Status
from nqsolve.reading.sources import save_board
from nqsolve.solvers.interface import Task
from nqsolve.wording import listed, plural, printable
from nqsolve.writing.terminal import draw, side_by_side

_MOST_NAMES = 20
_ALL_IT_DOES = {Task.COUNT: "only counts", Task.FIRST: "gives one solution"}


class SavedBoard(NamedTuple):
    path: Path
    replay: str  # the command that shows the fault again


EXITS = {Status.AGREE: Exit.OK, Status.DISAGREE: Exit.WRONG, Status.INCONCLUSIVE: Exit.NO_ANSWER}


def announce(result: FuzzResult) -> None:
    names = [info.name for info in result.solvers]
    who = listed(names, _MOST_NAMES) if names[_MOST_NAMES:] else ", ".join(names)
    tell(f"Fuzzing {who} with --seed {result.seed}.")


def print_replay(result: FuzzResult, as_json: bool) -> Exit:
    with printing_verdict():
        if as_json:
            print(json.dumps(fuzz_to_json(result)))
        elif result.counterexamples:
            for found in result.counterexamples:
                _print_counterexample(found)
        elif result.status is Status.AGREE:
            print("Every law holds.")
        else:
            print("No fault, but some runs did not finish.")
    return EXITS[result.status]


def print_search(
    result: FuzzResult, saved: Sequence[SavedBoard], active: Collection[str], as_json: bool
) -> Exit:
    if result.interrupted and saved:
        tell("Interrupted, so the last board may not be minimal.")
    elif result.interrupted:
        tell("Interrupted.")
    with printing_verdict():
        if as_json:
            _print_json(result, saved)
        else:
            _print_faults(result, saved)
            _print_summary(result, active)
    return Exit.INTERRUPTED if result.interrupted and not saved else EXITS[result.status]


def _print_json(result: FuzzResult, saved: Sequence[SavedBoard]) -> None:
    fields = fuzz_to_json(result)
    for entry, board in zip(fields["counterexamples"], saved, strict=True):
        entry |= {"file": str(board.path), "replay": board.replay}
    print(json.dumps(fields))


def _print_faults(result: FuzzResult, saved: Sequence[SavedBoard]) -> None:
    for number, (found, board) in enumerate(zip(result.counterexamples, saved, strict=True)):
        if number:
            print()
        _print_counterexample(found)
        print(printable(f"Saved the board as {board.path}."))
        print(printable(f"Replay it: {board.replay}"))


def _print_summary(result: FuzzResult, active: Collection[str]) -> None:
    programs = {info.name for info in result.solvers if info.program}
    tested = [n for n in active if n in programs and result.skipped[n] < result.boards]
    boards = f"{plural(result.boards, 'board')}, {result.solvable:,} of them solvable"
    if not result.counterexamples:
        print(f"No fault in {boards}.")
    elif tested and all(found.culprit in programs for found in result.counterexamples):
        print_wrapped(f"No fault in {listed(tested, _MOST_NAMES)}, in {boards}.", sys.stdout)
    else:
        return
    for info in result.solvers:
        if not result.task and (task := result.task_of(info.name)) in _ALL_IT_DOES:
            tell(f"{info.name} {_ALL_IT_DOES[task]}, so it was checked with --task {task}.")
        if skipped := result.skipped[info.name]:
            hint = (
                ": it cannot be given their givens, blocked cells or rules" if info.program else ""
            )
            tell(f"{info.name} was skipped on {plural(skipped, 'board')}{hint}.")
    for name, how in result.unfinished:
        tell(f"{name}{'' if name in active else ', which was dropped'}: {how}.")
    if result.unconfirmed:
        tell(f"{plural(result.unconfirmed, 'board')} had no second family to confirm the answer.")


def save_boards(
    result: FuzzResult,
    output: Path | None,
    programs: Sequence[Program],
    flags: Mapping[str, object],
    cells: str | None,
) -> list[SavedBoard]:
    """The first goes to `output`, and any others to new files beside it."""
    backends = ",".join(info.name for info in result.solvers if not info.program)
    by_name = dict(
        zip((info.name for info in result.solvers if info.program), programs, strict=True)
    )
    first = output or Path(f"fuzz-{result.seed}.txt")
    paths = (first.with_stem(f"{first.stem}-{i}") if i > 1 else first for i in count(1))
    saved: list[SavedBoard] = []
    for found in result.counterexamples:
        path = output if output and not saved else next(p for p in paths if not p.exists())
        additions = {
            f"--{key}": value for key, value in vars(save_board(found.board, path)).items()
        }
        source = str(path) if path.suffix else str(path.absolute())  # a name such as 8 is a size
        involved = [by_name[found.culprit]] if found.culprit in by_name else programs
        task = result.task_of(found.culprit)
        own = {**additions, "-b": backends, **flags, **_program_flags(involved)}
        if found.law is Law.AGREEMENT:
            own["--task"] = None if task is Task.ALL else task
            command = command_line("compare", [source], own)
        else:
            own |= {"--task": result.task, "--cells": cells}
            command = command_line("fuzz", [], {"--replay": source, **own})
        saved.append(SavedBoard(path, command))
    return saved


def _program_flags(programs: Sequence[Program]) -> dict[str, object]:
    files = dict.fromkeys(glob.escape(program.file) for program in programs if program.file)
    return {
        "--each": list(files),
        "--external": list(dict.fromkeys(p.command for p in programs if p.command)),
    }


def _print_counterexample(found: Counterexample) -> None:
    print_wrapped(f"{found.culprit} breaks the law that {found.law}, on this board:", sys.stdout)
    print("\n" + side_by_side([draw(found.board, found.board.queens, look_of(sys.stdout))]))
    print_findings(found.shown_on or found.board, found.findings)
