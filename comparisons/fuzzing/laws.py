"""What must hold on every board: between solvers, and between one solver's own answers."""

from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from enum import StrEnum

from nqsolve.board import Board, Cell
from nqsolve.checking.symmetry import Symmetry
from nqsolve.comparisons.crosscheck.evidence import value_findings
from nqsolve.comparisons.crosscheck.runs import CheckedRun, with_mistakes
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.findings import Fault, Finding
from nqsolve.comparisons.fuzzing.boards import BoardKinds
from nqsolve.comparisons.results import Run, Verdict
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.notation import cell_name
from nqsolve.outcome import Failed, Skipped, Stopped, StopReason
from nqsolve.solvers.interface import Task

_ONLY_ONE = Stopped(StopReason.GAVE_UP, 1)


@dataclass
class Tasks:
    """Unless a task is asked for, each solver does the most that it can."""

    asked: Task | None = None
    programs: Collection[str] = ()
    lesser: dict[str, Task] = field(default_factory=dict)  # for the solvers that cannot list

    def of(self, name: str) -> Task:
        return self.asked or self.lesser.get(name, Task.ALL)

    def learn(self, run: Run) -> bool:
        """Whether this run shows a program that stops at one solution, as a SAT solver does."""
        is_open = not self.asked and run.backend in self.programs and run.backend not in self.lesser
        if is_open and run.outcome == _ONLY_ONE:
            self.lesser[run.backend] = Task.FIRST
            return True
        return False


class Law(StrEnum):
    AGREEMENT = "every backend lists each solution once, and nothing else"
    TASKS = "counting and finding one solution match listing"
    TURNING = "turning a board turns its solutions"
    SPLITTING = "count = count with a queen on a cell + count with that cell blocked"


@dataclass(frozen=True)
class Counterexample:
    law: Law
    board: Board
    findings: tuple[Finding, ...]
    shown_on: Board | None = None  # the board of the witnesses, if it is one made from `board`

    @property
    def culprit(self) -> str:
        return self.findings[0].backend


class LawBroken(Exception):
    def __init__(self, counterexample: Counterexample) -> None:
        self.counterexample = counterexample


class Examination:
    """The checks on one board. Each raises `LawBroken` at the first counterexample."""

    def __init__(
        self, solvers: SolverGroup, tasks: Tasks, kinds: BoardKinds, board: Board, stack: ExitStack
    ) -> None:
        self.unfinished: dict[str, str] = {}  # by solver: how it stopped, and on which board
        self.skipped: set[str] = set()
        self.answers: dict[str, CheckedRun] = {}  # to each solver's own task
        self._solvers, self._tasks, self._kinds = solvers, tasks, kinds
        self._board, self._stack = board, stack

    def agreement(self, names: Sequence[str]) -> Verdict:
        """A solver that has already answered is not run again."""
        for name in names:
            if name not in self.answers:
                self.answers[name] = self._answer(name)
        answers = [self.answers[name] for name in names]
        verdict = self._solvers.decide(self._board, self._tasks.asked or Task.ALL, answers)
        self._require(Law.AGREEMENT, verdict.findings)
        return verdict

    def laws(self, name: str, symmetries: Sequence[Symmetry], cells: Sequence[Cell]) -> None:
        """Check a solver against its own answer, which `agreement` has got."""
        answer, task = self.answers[name], self._tasks.of(name)
        if not answer.run.finished:
            return
        if task is Task.FIRST:
            self._solvability(name, answer.run.count != 0, symmetries)
            return
        count, solutions = answer.run.count or 0, answer.solutions if task is Task.ALL else None
        if solutions:  # a solver that only counts has no other answers
            self._other_tasks(name, count, solutions)
        for symmetry in symmetries:
            self._turning(name, count, solutions, symmetry)
        if not self._kinds.symmetric:  # a marked cell breaks up the classes
            for cell in cells:
                self._splitting(name, count, cell)

    def _answer(self, name: str) -> CheckedRun:
        answer = self._started(name, self._board, self._tasks.of(name))
        if self._tasks.learn(answer.run):
            answer = self._started(name, self._board, self._tasks.of(name))
        return self._faultless(answer, self._board, Law.AGREEMENT)

    def _other_tasks(self, name: str, count: int, solutions: SolutionSet) -> None:
        counted = self._run(name, self._board, Task.COUNT).run.count
        if counted not in (None, count):
            message = f"counts {counted:,} solutions, but lists {count:,}"
            self._require(Law.TASKS, [Finding(Fault.COUNT, name, 1, message)])
        first = self._run(name, self._board, Task.FIRST)
        self._require(Law.TASKS, list(value_findings(self._board, [first], [self.answers[name]])))
        if first.solutions and first.run.count == 0:
            lack = first.solutions.missing(name, [solutions])
            self._require(Law.TASKS, _reworded(lack, "finds no first solution, but lists some"))

    def _solvability(self, name: str, solvable: bool, symmetries: Sequence[Symmetry]) -> None:
        for symmetry in symmetries:
            run = self._run(name, symmetry.of_board(self._board), Task.FIRST).run
            if run.finished and (run.count != 0) != solvable:
                before, after = ("a solution", "none") if solvable else ("no solution", "one")
                message = f"finds {before}, but {after} after the board's {symmetry.name}"
                self._require(Law.TURNING, [Finding(Fault.COUNT, name, 1, message)])

    def _turning(
        self, name: str, count: int, solutions: SolutionSet | None, symmetry: Symmetry
    ) -> None:
        board = symmetry.of_board(self._board)
        turned = self._run(name, board, self._tasks.of(name))
        if (other := turned.run.count) is None:
            return
        message = f"finds {count:,} solutions, but {other:,} after the board's {symmetry.name}"
        if solutions and turned.solutions:
            image = self._stack.enter_context(SolutionSet(board, of_classes=self._kinds.symmetric))
            image.add(symmetry.of_solution(self._board, board, p) for p in solutions.least(count))
            for lacking, holding in (turned.solutions, image), (image, turned.solutions):
                lack = lacking.missing(name, [holding])
                text = message if other != count else f"finds other solutions after {symmetry.name}"
                self._require(Law.TURNING, _reworded(lack, text), board)
        if other != count:
            self._require(Law.TURNING, [Finding(Fault.COUNT, name, abs(other - count), message)])

    def _splitting(self, name: str, count: int, cell: Cell) -> None:
        if not (halves := self._kinds.halves(self._board, cell)):
            return
        held, barred = (self._run(name, b, Task.COUNT).run.count for b in halves)
        if held is not None and barred is not None and held + barred != count:
            message = (
                f"counts {count:,}, but {held:,} with a queen on {cell_name(cell)} "
                f"and {barred:,} with that cell blocked"
            )
            self._require(Law.SPLITTING, [Finding(Fault.COUNT, name, 1, message)])

    def _run(self, name: str, board: Board, task: Task) -> CheckedRun:
        law = Law.AGREEMENT if task is self._tasks.of(name) else Law.TASKS
        return self._faultless(self._started(name, board, task), board, law)

    def _started(self, name: str, board: Board, task: Task) -> CheckedRun:
        checked = self._solvers.by_name[name].run(board, task)
        self._stack.callback(checked.close)
        return checked

    def _faultless(self, checked: CheckedRun, board: Board, law: Law) -> CheckedRun:
        """A run that is wrong in itself makes its own board the failing one."""
        name, outcome = checked.run.backend, checked.run.outcome
        findings = checked.own_findings()
        if isinstance(outcome, Failed):
            findings.append(Finding(Fault.COUNT, name, 0, f"failed: {outcome.error}"))
        if findings:
            raise LawBroken(Counterexample(law, board, with_mistakes(findings, [checked])))
        if isinstance(outcome, Skipped):
            self.skipped.add(name)
        elif not checked.run.finished:
            detail = f" ({checked.run.detail})" if checked.run.detail else ""
            self.unfinished[name] = f"{checked.run.ending}{detail} on {board!r}"
        return checked

    def _require(self, law: Law, findings: Sequence[Finding], on: Board | None = None) -> None:
        if findings:
            raise LawBroken(Counterexample(law, self._board, tuple(findings), on))


def _reworded(finding: Finding | None, message: str) -> list[Finding]:
    return [replace(finding, message=message)] if finding else []
