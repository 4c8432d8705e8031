"""Running a comparison: every solver on every board, measured, judged and recorded."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.gallery import gallery_of
from nqsolve.comparisons.crosscheck.runs import CheckedRun, Solver, skipped
from nqsolve.comparisons.crosscheck.solvers import SolverGroup
from nqsolve.comparisons.records.writer import Recorder
from nqsolve.comparisons.results import BoardResult, Gallery, PendingBoard, Run, Status, Verdict
from nqsolve.outcome import Complete, Failed, Stopped, StopReason
from nqsolve.progress import Progress

MAX_GALLERIES = 24


class CrossCheck:
    def __init__(self, solvers: SolverGroup, recorder: Recorder, progress: Progress) -> None:
        self.results: list[BoardResult] = []
        self.reused = 0  # boards taken whole from the record
        self._solvers, self._recorder, self._progress = solvers, recorder, progress
        self._settings = solvers.settings
        self._timeouts: dict[str, list[int]] = {name: [] for name in solvers.by_name}
        self._galleries = 0

    def run_all(self, boards: Sequence[PendingBoard]) -> None:
        self._progress.start(len(boards), "boards")
        for pending in boards:
            self.results.append(self._result(pending))
            self._progress.advance()

    def _result(self, pending: PendingBoard) -> BoardResult:
        result = self._recorder.saved.get((pending.name, pending.packed))
        if result and not result.verdict.stopped_by and result.expected == pending.expected:
            self.reused += 1
        else:
            kept = [run for run in result.runs if _needs_no_boards(run)] if result else []
            # Boards can be shown only from sets, which a record does not keep.
            result = self._measure(pending, kept) or self._measure(pending, [])
            assert result
        self._galleries += result.gallery is not None
        if pending.is_size:
            self._note_timeouts(result)
        return result

    def _measure(self, pending: PendingBoard, kept: Sequence[Run]) -> BoardResult | None:
        """None if the runs `kept` from the record turn out to be part of a disagreement."""
        board, runs = pending.packed.unpack(), []
        self._recorder.board(pending)
        with ExitStack() as stack:
            evidence: list[CheckedRun] = []
            for checked, samples in self._runs(pending, board, kept):
                stack.callback(checked.close)
                for run in samples:
                    runs.append(run)
                    self._recorder.run(run)
                if any(_same_answer(checked, earlier) for earlier in evidence):
                    checked.close()
                else:
                    evidence.append(checked)
            verdict = self._solvers.decide(board, self._settings.task, evidence, pending.expected)
            fingerprints = {checked.run.fingerprint for checked in evidence} - {None}
            if kept and (verdict.status is Status.DISAGREE or len(fingerprints) > 1):
                return None
            gallery = self._gallery(evidence, verdict)
        self._recorder.verdict(verdict, gallery)
        return pending.result(runs, verdict, gallery)

    def _runs(
        self, pending: PendingBoard, board: Board, kept: Sequence[Run]
    ) -> Iterator[tuple[CheckedRun, list[Run]]]:
        """Each run to be judged, and the samples that it adds to the record.

        A warm-up is checked too. It is recorded only if the next run does not finish, when the
        verdict may rest on it.
        """
        repeat = self._settings.repeat
        owed = dict.fromkeys(self._solvers.by_name, repeat)
        for run in kept:
            owed[run.backend] = owed[run.backend] - 1 if run.finished else 0
            info = self._solvers.by_name[run.backend].info
            yield CheckedRun(run, run.chosen_family or info.family), [run]
        warming, warm_ups = repeat > 1, dict[str, list[Run]]()
        while names := [name for name, left in owed.items() if left > 0]:
            for name in names:  # a round at a time, so that a busy spell hits all backends alike
                checked = self._run(pending, board, self._solvers.by_name[name])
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

    def _run(self, pending: PendingBoard, board: Board, solver: Solver) -> CheckedRun:
        sizes, enough = self._timeouts[solver.info.name], self._settings.skip_after
        if pending.is_size and 0 < enough <= len(sizes) and board.n > sizes[-1]:
            where = " and ".join(map(str, sizes[-2:]))
            return skipped(solver.info, f"it timed out at n = {where}")
        self._progress.show(f"{solver.info.name} on {pending.name}")
        return solver.run(board, self._settings.task)

    def _note_timeouts(self, result: BoardResult) -> None:
        for name, sizes in self._timeouts.items():
            runs = result.runs_of(name)
            if any(run.finished for run in runs):
                sizes.clear()
            elif any(run.stopped_by is StopReason.TIME for run in runs):
                sizes[:] = [*(n for n in sizes if n < result.n), result.n]

    def _gallery(self, evidence: Sequence[CheckedRun], verdict: Verdict) -> Gallery | None:
        for checked in evidence if self._galleries < MAX_GALLERIES else ():
            run = checked.run
            if checked.solutions and run.fingerprint and run.backend in verdict.between:
                return gallery_of(checked.solutions)
        return None


def _needs_no_boards(run: Run) -> bool:
    """Whether a saved run is known to have given nothing invalid and nothing twice."""
    match run.outcome:
        case Stopped(StopReason.DISK) | Failed():
            return False
        case Complete(given) | Stopped(_, given):
            return run.valid in (None, given)
    return True


def _same_answer(one: CheckedRun, other: CheckedRun) -> bool:
    """Whether `one` merely repeats `other`, so that its set need not be kept."""
    return (
        one.run.backend == other.run.backend
        and isinstance(one.run.outcome, Complete)
        and (one.run.outcome, one.run.fingerprint) == (other.run.outcome, other.run.fingerprint)
    )
