"""What must hold on every board: between backends, and between one backend's own answers."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from enum import StrEnum

from nqsolve.board import Board, Cell
from nqsolve.checking.symmetry import Symmetry
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.findings import Fault, Finding
from nqsolve.comparisons.results import Verdict
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.notation import cell_name
from nqsolve.outcome import Failed, Skipped
from nqsolve.solvers.interface import Task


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

    def __init__(self, solvers: SolverGroup, board: Board, stack: ExitStack) -> None:
        self.unfinished: dict[str, str] = {}  # by backend: how it stopped, and on which board
        self.skipped: set[str] = set()
        self._solvers, self._board, self._stack = solvers, board, stack
        self._listings: dict[str, CheckedRun] = {}

    def agreement(self, names: Sequence[str]) -> Verdict:
        for name in names:
            self._listings[name] = self._run(name, self._board, Task.ALL)
        verdict = self._solvers.decide(self._board, Task.ALL, list(self._listings.values()))
        self._require(Law.AGREEMENT, verdict.findings)
        return verdict

    def laws(self, name: str, symmetries: Sequence[Symmetry], cells: Sequence[Cell]) -> None:
        """Check a backend against its own listing, which `agreement` has made."""
        listing = self._listings[name]
        if (count := listing.run.count) is None:
            return
        self._tasks(name, count, listing.solutions)
        for symmetry in symmetries:
            self._turning(name, count, listing.solutions, symmetry)
        for cell in cells:
            self._splitting(name, count, cell)

    def _tasks(self, name: str, count: int, solutions: SolutionSet | None) -> None:
        if solutions is None:  # a program that only counts has no other answers
            return
        counted = self._run(name, self._board, Task.COUNT).run.count
        if counted not in (None, count):
            message = f"counts {counted:,} solutions, but lists {count:,}"
            self._require(Law.TASKS, [Finding(Fault.COUNT, name, 1, message)])
        first = self._run(name, self._board, Task.FIRST)
        if first.solutions and first.run.count == 0:
            lack = first.solutions.missing(name, [solutions])
            self._require(Law.TASKS, _reworded(lack, "finds no first solution, but lists some"))

    def _turning(
        self, name: str, count: int, solutions: SolutionSet | None, symmetry: Symmetry
    ) -> None:
        board = symmetry.of_board(self._board)
        turned = self._run(name, board, Task.ALL)
        if (other := turned.run.count) is None:
            return
        message = f"finds {count:,} solutions, but {other:,} after the board's {symmetry.name}"
        if solutions and turned.solutions:
            image = self._stack.enter_context(SolutionSet(board))
            image.add(map(symmetry.of_placement, solutions.least(count)))
            for lacking, holding in (turned.solutions, image), (image, turned.solutions):
                lack = lacking.missing(name, [holding])
                text = message if other != count else f"finds other solutions after {symmetry.name}"
                self._require(Law.TURNING, _reworded(lack, text), board)
        if other != count:
            self._require(Law.TURNING, [Finding(Fault.COUNT, name, abs(other - count), message)])

    def _splitting(self, name: str, count: int, cell: Cell) -> None:
        halves = self._board.adding(queens=[cell]), self._board.adding(blocked=[cell])
        held, barred = (self._run(name, b, Task.COUNT).run.count for b in halves)
        if held is not None and barred is not None and held + barred != count:
            message = (
                f"counts {count:,}, but {held:,} with a queen on {cell_name(cell)} "
                f"and {barred:,} with that cell blocked"
            )
            self._require(Law.SPLITTING, [Finding(Fault.COUNT, name, 1, message)])

    def _run(self, name: str, board: Board, task: Task) -> CheckedRun:
        """A run that is wrong in itself makes its own board the failing one."""
        checked = self._solvers.by_name[name].run(board, task)
        self._stack.callback(checked.close)
        findings = checked.solutions.findings(name) if checked.solutions else []
        if isinstance(outcome := checked.run.outcome, Failed):
            findings.append(Finding(Fault.COUNT, name, 0, f"failed: {outcome.error}"))
        if findings:
            law = Law.AGREEMENT if task is Task.ALL else Law.TASKS
            raise LawBroken(Counterexample(law, board, tuple(findings)))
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
