"""One board: every solver runs on it, and the runs are judged and recorded."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

import numpy as np

from nqsolve.board import Board
from nqsolve.checking.symmetry import representative, symmetries_of
from nqsolve.comparisons.crosscheck.runs import CheckedRun, skipped
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.findings import Fault
from nqsolve.comparisons.records.writer import Recorder
from nqsolve.comparisons.results import BoardResult, Gallery, PendingBoard, Run, Status, Verdict
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.outcome import Complete
from nqsolve.progress import SILENT, Progress


@dataclass(frozen=True)
class BoardTask:
    pending: PendingBoard
    kept: Sequence[Run] = ()  # from the record, so that they need not be run again
    skips: Mapping[str, str] = field(default_factory=dict)  # by solver, the reason to skip it
    wants_gallery: bool = False


@dataclass(frozen=True)
class BoardChecker:
    solvers: SolverGroup
    recorder: Recorder | None = None
    progress: Progress = SILENT

    def check(self, task: BoardTask) -> BoardResult:
        # Boards can be shown only from sets, which a record does not keep.
        result = self._measure(task, task.kept) or self._measure(task, ())
        assert result
        return result

    def _measure(self, task: BoardTask, kept: Sequence[Run]) -> BoardResult | None:
        """None if the runs `kept` from the record turn out to be part of a disagreement."""
        pending, settings = task.pending, self.solvers.settings
        board, runs = pending.packed.unpack(), []
        if self.recorder:
            self.recorder.board(pending)
        with ExitStack() as stack:
            evidence: list[CheckedRun] = []
            by_solver: dict[str, list[CheckedRun]] = {}
            for checked, samples in self._runs(task, board, kept):
                stack.callback(checked.close)
                runs += samples
                if self.recorder:
                    self.recorder.runs(samples)
                earlier = by_solver.setdefault(checked.run.backend, [])
                if any(_same_answer(checked, each) for each in earlier):
                    checked.close()
                else:
                    evidence.append(checked)
                    earlier.append(checked)
            verdict = self.solvers.decide(board, settings.task, evidence, pending.expected)
            fingerprints = {checked.run.fingerprint for checked in evidence} - {None}
            if kept and (verdict.status is Status.DISAGREE or len(fingerprints) > 1):
                return None
            gallery = _gallery(evidence, verdict) if task.wants_gallery else None
        if self.recorder:
            self.recorder.verdict(verdict, gallery)
        return pending.result(runs, verdict, gallery)

    def _runs(
        self, task: BoardTask, board: Board, kept: Sequence[Run]
    ) -> Iterator[tuple[CheckedRun, list[Run]]]:
        """Each run to be judged, and the samples that it adds to the record.

        A warm-up is checked too. It is recorded only if the next run does not finish, when the
        verdict may rest on it.
        """
        repeat = self.solvers.settings.repeat
        owed = dict.fromkeys(self.solvers.by_name, repeat)
        for run in kept:
            owed[run.backend] = owed[run.backend] - 1 if run.finished else 0
            info = self.solvers.by_name[run.backend].info
            yield CheckedRun(run, run.chosen_family or info.family), [run]
        warming, warm_ups = repeat > 1, dict[str, list[Run]]()
        while names := [name for name, left in owed.items() if left > 0]:
            for name in names:  # a round at a time, so that a busy spell hits all backends alike
                checked = self._run(task, board, name)
                run, warm_up = checked.run, warm_ups.pop(name, [])
                if not run.finished:
                    owed[name] = 0
                    yield checked, [*warm_up, run]
                elif warming:
                    warm_ups[name] = [run]
                    yield checked, []
                else:
                    owed[name] -= 1
                    yield checked, [run]
            warming = False

    def _run(self, task: BoardTask, board: Board, name: str) -> CheckedRun:
        solver = self.solvers.by_name[name]
        if name in task.skips:
            return skipped(solver.info, task.skips[name])
        self.progress.show(f"{name} on {task.pending.name}")
        return solver.run(board, self.solvers.settings.task)


def _gallery(evidence: Sequence[CheckedRun], verdict: Verdict) -> Gallery | None:
    if verdict.of_classes:
        return None
    for checked in evidence:
        if checked.solutions and checked.run.fingerprint and checked.run.backend in verdict.between:
            return gallery_of(checked.solutions)
    return None


def _same_answer(one: CheckedRun, other: CheckedRun) -> bool:
    """Whether `one` merely repeats `other`, so that its set need not be kept."""
    return (
        isinstance(one.run.outcome, Complete)
        and (one.run.outcome, one.run.fingerprint) == (other.run.outcome, other.run.fingerprint)
        and one.run.silence == other.run.silence
        and _faults(one) <= _faults(other)
    )


def _faults(checked: CheckedRun) -> set[Fault]:
    return {finding.fault for finding in checked.own_findings()}


MAX_SIZE = 16
MAX_SOLUTIONS = 1_000
MAX_DRAWN = 100


def gallery_of(solutions: SolutionSet) -> Gallery | None:
    """A small board's solutions, summed up so that a report can draw them without solving."""
    n = solutions.board.n
    if not (solutions.board.by_rows and solutions.board.width == n):
        return None
    if not (0 < n <= MAX_SIZE and 0 < solutions.distinct <= MAX_SOLUTIONS):
        return None
    placements, symmetries = solutions.least(MAX_SOLUTIONS), symmetries_of(solutions.board)
    distinct = [p for p in placements if representative(p, symmetries) == p]
    heat = (np.bincount(columns, minlength=n).tolist() for columns in zip(*placements, strict=True))
    return Gallery(len(distinct), tuple(distinct[:MAX_DRAWN]), tuple(map(tuple, heat)))
