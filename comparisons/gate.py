"""The one verdict on a whole comparison, behind a report's banner, the last line and the status."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from nqsolve.comparisons.results import BoardResult, Results, SolverInfo, Status
from nqsolve.errors import InputError
from nqsolve.outcome import Failed, Skipped, StopReason
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.wording import listed, plural, printable, quoted

_BOARDS_SHOWN = 5
_BUILT_IN = {None, *(info.name for info in BUILT_IN)}  # `auto` has no backend of its own


class Grade(StrEnum):
    WELL = "well"
    WRONG = "wrong"  # a wrong answer, a crash, or a regression
    UNREADABLE = "unreadable"  # a board file
    UNSURE = "unsure"


@dataclass(frozen=True)
class Overall:
    grade: Grade
    reason: str = ""  # what is amiss besides the boards' own verdicts, as sentences

    def leading(self, on_boards: str, status: Status) -> str:
        """With a sentence on the boards, which comes first only if it is the worse news."""
        parts = [on_boards, self.reason] if status is Status.DISAGREE else [self.reason, on_boards]
        return " ".join(filter(None, parts))


def overall(results: Results, show: Callable[[str], str] = printable) -> Overall:
    """A built-in backend may time out on the larger boards. A user's solver must pass them all."""
    runs = [run for board in results.boards for run in board.runs]
    crashed = dict.fromkeys(run.backend for run in runs if isinstance(run.outcome, Failed))
    tried = {run.backend for run in runs if not isinstance(run.outcome, Skipped)}
    passed = Counter[str]()
    for board in results.boards:
        passed.update(set(board.verdict.between) - {r.backend for r in board.runs if not r.sound})
    confirmed = {run.backend for run in runs if run.sound}
    # A local search gives up on some seeds. It is enough that another of its seeds succeeded.
    gave_up = {run.backend for run in runs if run.stopped_by is StopReason.GAVE_UP}
    lucky = {info.pool for info in results.header.backends if info.name in confirmed}
    confirmed |= gave_up & {info.name for info in results.header.backends if info.pool in lucky}
    short = [
        info.name
        for info in results.header.backends
        if (
            passed[info.name] < len(results.boards)
            if is_users(info) or info.name in results.required
            else info.name in tried and info.name not in confirmed
        )
    ]
    reasons = []
    if crashed:
        reasons.append(f"Failed: {listed(map(show, crashed), 4)} crashed or gave no usable output.")
    reasons += gaps(results)
    if results.status is Status.DISAGREE or crashed:
        return Overall(Grade.WRONG, " ".join(reasons))
    if short and results.status is Status.AGREE:
        total = plural(len(results.boards), "board")
        who = (f"{show(name)} was confirmed on {passed[name]:,} of {total}" for name in short)
        reasons.append(f"Inconclusive: {listed(who, 4)}.")
    grade = Grade.UNSURE if reasons or results.status is not Status.AGREE else Grade.WELL
    return Overall(Grade.UNREADABLE if results.header.unreadable else grade, " ".join(reasons))


def gaps(results: Results) -> Iterator[str]:
    """Why it lacks boards that were asked for."""
    if not results.is_whole:
        yield "Incomplete: the comparison was interrupted, or its record was cut short."
    if unreadable := results.header.unreadable:
        yield f"Incomplete: {plural(len(unreadable), 'file')} could not be read."


def is_users(info: SolverInfo) -> bool:
    """Whether it is a user's program, function, plug-in or model."""
    is_model = info.backend == "minizinc" and "model" in info.options
    return info.program or info.own_code or is_model or info.backend not in _BUILT_IN


def solvers_named(names: Iterable[str], infos: Sequence[SolverInfo]) -> tuple[str, ...]:
    """A name is a solver's own, or the backend or short name that a whole sweep shares."""
    found: list[str] = []
    for name in names:
        exact = [info.name for info in infos if name == info.name]
        shared = [info.name for info in infos if name.lower() in _other_names(info)]
        if not (exact or shared):
            known = printable(listed((info.name for info in infos), 8))
            raise InputError(f"no solver here is called {quoted(name)}: the names are {known}")
        found += exact or shared
    return tuple(dict.fromkeys(found))


def _other_names(info: SolverInfo) -> set[str]:
    script = info.name.partition(":")[2] if info.program else None
    return {name.lower() for name in (info.name, info.short_name, info.backend, script) if name}


def shortfalls(results: Results, solvers: Iterable[str]) -> Iterator[str]:
    """Lines that say where each of these solvers was not confirmed. There are none if all were."""
    for name in solvers:
        failing = [board for board in results.boards if not is_confirmed(board, name)]
        if failing or not results.boards:
            total = plural(len(results.boards), "board")
            yield printable(f"{name} was not confirmed on {len(failing):,} of {total}:")
        for board in failing[:_BOARDS_SHOWN]:
            yield printable(f"  {board.name}: {why_unconfirmed(board, name)}")
        if failing[_BOARDS_SHOWN:]:
            yield f"  and {len(failing) - _BOARDS_SHOWN:,} more"


def is_confirmed(board: BoardResult, name: str) -> bool:
    return {run.sound for run in board.runs_of(name)} == {True}


def why_unconfirmed(board: BoardResult, name: str) -> str:
    for finding in board.verdict.findings:
        if finding.backend == name:
            shown = [witness.placement for witness in finding.witnesses if witness.placement]
            return f"it {finding.message}" + (f", such as {shown[0]}" if shown else "")
    for run in board.runs_of(name):
        match run.outcome:
            case Failed(why) | Skipped(why):
                return f"{run.ending}: {why}"
        if not run.finished:
            return run.ending + (f": {run.detail}" if run.detail else "")
    return board.verdict.message
