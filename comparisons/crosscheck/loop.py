"""Running a comparison: every contender on every board, measured, judged and recorded."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.backend_solver import Attempt, Contender, skipped
from nqsolve.comparisons.crosscheck.gallery import gallery_of
from nqsolve.comparisons.crosscheck.solvers import Panel
from nqsolve.comparisons.crosscheck.verdicts import DISK_FULL
from nqsolve.comparisons.records.reader import UNFINISHED
from nqsolve.comparisons.records.writer import Recorder
from nqsolve.comparisons.results import BoardResult, Comparison, Gallery, Job, Run, Status, Verdict
from nqsolve.outcome import Complete, Failed, Stopped, StopReason

MAX_BOARDS = 1_000_000
MAX_GALLERIES = 24


class Session:
    """`announce` is told of each run before it starts: the board's name and the backend's."""

    def __init__(
        self,
        panel: Panel,
        recorder: Recorder,
        announce: Callable[[str, str], None] = lambda board, backend: None,
    ) -> None:
        self.results: list[BoardResult] = []
        self.reused = 0  # boards taken whole from the record
        self._panel, self._recorder, self._announce = panel, recorder, announce
        self._settings = panel.settings
        self._timeouts: dict[str, list[int]] = {name: [] for name in panel.contenders}
        self._galleries = 0

    @property
    def comparison(self) -> Comparison:
        """The boards finished so far."""
        return Comparison(self._recorder.header, tuple(self.results))

    def run(self, job: Job) -> BoardResult:
        result = self._recorder.saved.get((job.name, job.packed))
        if result and _is_settled(result, job):
            self.reused += 1
        else:
            kept = [run for run in result.runs if _needs_no_boards(run)] if result else []
            # Boards can be shown only from sets, which a record does not keep.
            result = self._measure(job, kept) or self._measure(job, [])
            assert result
        self._galleries += result.gallery is not None
        if job.is_size:
            self._note_timeouts(result)
        self.results.append(result)
        return result

    def _measure(self, job: Job, kept: Sequence[Run]) -> BoardResult | None:
        """None if the runs `kept` from the record turn out to be part of a disagreement."""
        board, runs = job.packed.unpack(), []
        self._recorder.board(job)
        with ExitStack() as stack:
            attempts: list[Attempt] = []
            for attempt, samples in self._attempts(job, board, kept):
                stack.callback(attempt.close)
                for run in samples:
                    runs.append(run)
                    self._recorder.run(run)
                if any(_same_answer(attempt, earlier) for earlier in attempts):
                    attempt.close()
                else:
                    attempts.append(attempt)
            verdict = self._panel.decide(board, self._settings.task, attempts, job.expected)
            fingerprints = {attempt.run.fingerprint for attempt in attempts} - {None}
            if kept and (verdict.status is Status.DISAGREE or len(fingerprints) > 1):
                return None
            gallery = self._gallery(attempts, verdict)
        self._recorder.verdict(verdict, gallery)
        return job.result(runs, verdict, gallery)

    def _attempts(
        self, job: Job, board: Board, kept: Sequence[Run]
    ) -> Iterator[tuple[Attempt, list[Run]]]:
        """Each attempt, and the runs that it adds to the record.

        A warm-up is checked too. It is recorded only if the next run does not finish, when the
        verdict may rest on it.
        """
        repeat = self._settings.repeat
        owed = dict.fromkeys(self._panel.contenders, repeat)
        for run in kept:
            owed[run.backend] = owed[run.backend] - 1 if run.finished else 0
            entrant = self._panel.contenders[run.backend].entrant
            yield Attempt(run, run.chosen_family or entrant.family), [run]
        warming, warm_ups = repeat > 1, dict[str, list[Run]]()
        while names := [name for name, left in owed.items() if left > 0]:
            for name in names:  # a round at a time, so that a busy spell hits all backends alike
                attempt = self._attempt(job, board, self._panel.contenders[name])
                run, warm_up = attempt.run, warm_ups.pop(name, [])
                if not run.finished:
                    owed[name] = 0
                    yield attempt, [*warm_up, run]
                elif warming:
                    warm_ups[name] = [run]
                    yield attempt, []
                else:
                    owed[name] -= 1
                    yield attempt, [run]
            warming = False

    def _attempt(self, job: Job, board: Board, contender: Contender) -> Attempt:
        sizes, enough = self._timeouts[contender.entrant.name], self._settings.skip_after
        if job.is_size and 0 < enough <= len(sizes) and board.n > sizes[-1]:
            where = " and ".join(map(str, sizes[-2:]))
            return skipped(contender.entrant, f"it timed out at n = {where}")
        self._announce(job.name, contender.entrant.name)
        return contender.attempt(board, self._settings.task)

    def _note_timeouts(self, result: BoardResult) -> None:
        for name, sizes in self._timeouts.items():
            runs = result.runs_of(name)
            if any(run.finished for run in runs):
                sizes.clear()
            elif any(run.stopped_by is StopReason.TIME for run in runs):
                sizes[:] = [*(n for n in sizes if n < result.n), result.n]

    def _gallery(self, attempts: Sequence[Attempt], verdict: Verdict) -> Gallery | None:
        for attempt in attempts if self._galleries < MAX_GALLERIES else ():
            run = attempt.run
            if attempt.solutions and run.fingerprint and run.backend in verdict.between:
                return gallery_of(attempt.solutions)
        return None


def _is_settled(result: BoardResult, job: Job) -> bool:
    return (
        result.verdict.message != UNFINISHED
        and result.expected == job.expected
        and not result.verdict.message.startswith(DISK_FULL)
    )


def _needs_no_boards(run: Run) -> bool:
    """Whether a saved run is known to have given nothing invalid and nothing twice."""
    match run.outcome:
        case Stopped(StopReason.DISK) | Failed():
            return False
        case Complete(given) | Stopped(_, given):
            return run.valid in (None, given)
    return True


def _same_answer(one: Attempt, other: Attempt) -> bool:
    """Whether `one` merely repeats `other`, so that its set need not be kept."""
    return (
        one.run.backend == other.run.backend
        and isinstance(one.run.outcome, Complete)
        and (one.run.outcome, one.run.fingerprint) == (other.run.outcome, other.run.fingerprint)
    )
