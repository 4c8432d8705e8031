"""What a solver is, and what one of its runs leaves to be judged."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from time import perf_counter
from typing import Protocol

from nqsolve.board import Board
from nqsolve.comparisons.findings import Fault, Finding, Mistake
from nqsolve.comparisons.results import ClassMembers, Run, SolverInfo
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.comparisons.sets.store import DiskError
from nqsolve.errors import Setting
from nqsolve.outcome import Complete, Failed, Outcome, Skipped, Stopped, StopReason
from nqsolve.solvers.interface import Task


@dataclass(frozen=True)
class CheckedRun:
    """A run, and the placements that it gave. A count alone has none."""

    run: Run
    family: str
    solutions: SolutionSet | None = None
    mistakes: Callable[[], tuple[Mistake, ...]] = tuple  # a program's, which take time to find
    release: Callable[[], None] = lambda: None  # removes the output that `mistakes` reads
    hidden_repeats: tuple[Finding, ...] = ()  # of whole boards, which a set of classes cannot show

    def own_findings(self) -> list[Finding]:
        """The faults that need no other run to show them: invalid solutions, and repeats."""
        if self.solutions is None:
            return []
        return [*self.solutions.findings(self.run.backend), *self.hidden_repeats]

    def close(self) -> None:
        if self.solutions:
            self.solutions.close()
        self.release()


def with_mistakes(findings: Iterable[Finding], runs: Iterable[CheckedRun]) -> tuple[Finding, ...]:
    """The last finding against each program names its likely mistakes."""
    named, first_runs = list(findings), {e.run.backend: e for e in reversed(list(runs))}
    for name, index in {finding.backend: i for i, finding in enumerate(named)}.items():
        if name in first_runs:
            named[index] = replace(named[index], mistakes=first_runs[name].mistakes())
    return tuple(named)


def with_symmetry_named(finding: Finding, runs: Sequence[CheckedRun]) -> Finding:
    """Say so if each solution that a backend lacks is the image of one that it gave."""
    sets = [(run.run.backend, run.solutions) for run in runs if run.solutions]
    own = next((solutions for name, solutions in sets if name == finding.backend), None)
    if finding.fault is not Fault.MISSING or own is None:
        return finding
    whole = next((s for _, s in sets if s.distinct == own.distinct + finding.total), None)
    with suppress(DiskError):
        if whole and _class_count(own) == _class_count(whole):
            mistake = Mistake("loses only symmetric solutions", Setting("cover"))
            return replace(finding, mistakes=(mistake,))
    return finding


def _class_count(solutions: SolutionSet) -> int:
    with SolutionSet(solutions.board, of_classes=True) as classes:
        for array in solutions.arrays():
            classes.add(array)
        return classes.distinct


class Solver(Protocol):
    info: SolverInfo
    library: str | None

    def run(self, board: Board, task: Task) -> CheckedRun: ...

    def shares_model(self, board: Board, run: Run) -> bool:
        """Whether that run took the rules from the model that others may have used too."""


def skipped(info: SolverInfo, reason: str) -> CheckedRun:
    return CheckedRun(Run(info.name, Skipped(reason)), info.family)


def checked(
    run: Run,
    family: str,
    board: Board,
    task: Task,
    fill: Callable[[SolutionSet], Outcome],
    classes: ClassMembers | None = None,
) -> CheckedRun:
    """Check every placement of a run that has ended. `fill` adds them, and gives the outcome."""
    start, solutions = perf_counter(), SolutionSet(board, of_classes=classes is not None)
    try:
        outcome = fill(solutions)
        if classes is ClassMembers.ANY:
            outcome = _as_classes(outcome, solutions)
        whole = isinstance(outcome, Complete)
        only_counts = (task is Task.COUNT and not solutions.invalid) or not solutions.seen
        if only_counts and isinstance(outcome, Complete) and outcome.count != solutions.seen:
            solutions.close()
            return CheckedRun(replace(run, outcome=outcome), family)
        fingerprint = solutions.fingerprint() if whole and task is not Task.FIRST else None
        valid = solutions.distinct
        run = replace(run, value=solutions.value) if valid else run
    except DiskError:
        solutions.close()
        return CheckedRun(replace(run, outcome=Stopped(StopReason.DISK, solutions.seen)), family)
    seconds = round(perf_counter() - start, 4)
    run = replace(run, outcome=outcome, fingerprint=fingerprint, valid=valid, check_seconds=seconds)
    return CheckedRun(run, family, solutions)


def _as_classes(outcome: Outcome, solutions: SolutionSet) -> Outcome:
    """A class may come any number of times, so a run is held to the classes that it gave."""
    given = solutions.seen
    solutions.forgive_repeats()
    if isinstance(outcome, Complete) and outcome.count and not given:
        return Failed("printed only a count, which cannot show that each class is covered")
    if isinstance(outcome, Complete):  # a stated total that was off stays off
        return Complete(solutions.seen + abs(outcome.count - given))
    # A flood that was stopped keeps its total. As one class, it would look like `FOUND_ONE`.
    if isinstance(outcome, Stopped) and outcome.reason is not StopReason.LIMIT:
        return replace(outcome, seen=solutions.seen)
    return outcome
