"""A backend as a solver. It runs in a worker process."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache
from time import perf_counter

from nqsolve.board import Board, Placement
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.comparisons.crosscheck.digests import model_file
from nqsolve.comparisons.crosscheck.runs import CheckedRun, checked, skipped
from nqsolve.comparisons.findings import Fault, Finding
from nqsolve.comparisons.results import ClassMembers, Run, Settings, SolverInfo
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.errors import InputError
from nqsolve.outcome import Outcome, Skipped, StopReason
from nqsolve.solvers.choosing.registry import AUTO, Choice, choose
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.isolation.protocol import Request
from nqsolve.solvers.running.isolation.worker import Worker
from nqsolve.solvers.running.search import choices_for

_FEW_BYTES = 1_000
_AUTO_MODEL = "The quickest sound choice of backend for the board and the task."


class BackendSolver:
    """With no `choice` it is `auto`, which chooses for each board."""

    def __init__(
        self, name: str, choice: Choice | None, workers: Mapping[str, Worker], settings: Settings
    ):
        self._choice = choice
        self.info, self.library = SolverInfo(name, AUTO, _AUTO_MODEL), None
        if choice:
            # Two functions that happen to share a name are still two families.
            own_code = choice.pickled is not None
            family = name if own_code and choice.family == choice.name else choice.family
            self.info = SolverInfo(
                name,
                family,
                choice.info.model,
                own_code=own_code,
                backend=choice.info.name,
                options=dict(choice.options),
                short_name=choice.short_name,
            )
            self.library = choice.info.library
        self._settings, self._workers = settings, workers

    def check_options(self) -> None:
        """Only a backend knows its options, so it must start before a typo can be refused."""
        if self._choice and self._choice.options:
            request = Request((self._choice,), Board(1), Task.FIRST, self._settings.jobs)
            worker = self._worker_for([self._choice])
            if refusal := worker.run(request, timeout=1, memory=None).bad_request:
                raise InputError(f"{self.info.name}: {refusal}")

    def run(self, board: Board, task: Task) -> CheckedRun:
        name, settings = self.info.name, self._settings
        try:
            choices = [self._choice] if self._choice else choices_for(AUTO, board, task)
            refusal = choices[0].info.refusal(board, task)
        except InputError as error:
            refusal = str(error)
        if refusal:
            return skipped(self.info, refusal)
        unique = settings.classes is not None
        request = Request(
            tuple(choices),
            board,
            task,
            settings.jobs,
            too_many(board.n) if board.is_classic else None,
            unique,
        )
        worker = self._worker_for(choices)
        reply = worker.run(request, settings.timeout, settings.memory)
        choice = next((c for c in choices if c.name == reply.chosen), choices[0])
        run = Run(
            name,
            reply.outcome,
            reply.seconds,
            reply.cpu_seconds,
            reply.peak_bytes,
            reply.first_seconds,
            reply.build_seconds,
            reply.startup_seconds or None,
            statistics=reply.statistics,
            chosen=None if self._choice else choice.name,
            detail=reply.detail,
            value=reply.value,
        )
        family = self.info.family if self._choice else choice.family
        if task is Task.COUNT or isinstance(run.outcome, Skipped):
            return CheckedRun(run, family)
        return self._checked(worker, run, family, board, task)

    def shares_model(self, board: Board, run: Run) -> bool:
        return (self._choice or choose(run.chosen or "")).info.shares_model(board)

    def _worker_for(self, choices: Sequence[Choice]) -> Worker:
        """Only a sweep shares one, or a library's memory would count against another."""
        if self.info.own_code:
            return self._workers[self.info.name]
        return self._workers[",".join(choice.info.name for choice in choices)]

    def _checked(
        self, worker: Worker, run: Run, family: str, board: Board, task: Task
    ) -> CheckedRun:
        # A backend may give several members of a class. A user's model is held to what it gives.
        classes = self._settings.classes
        if classes and not (self._choice and model_file(self._choice)):
            classes = ClassMembers.ANY
        if worker.spooled_bytes <= _FEW_BYTES and not worker.misfits and not classes:
            start = perf_counter()
            if faultless := _faultless_set(board, tuple(sorted(worker.placements()))):
                solutions, fingerprint = faultless
                whole = task is Task.ALL and run.count is not None
                run = replace(
                    run,
                    fingerprint=fingerprint if whole else None,
                    valid=solutions.distinct,
                    value=solutions.value if solutions.distinct else run.value,
                    check_seconds=round(perf_counter() - start, 4),
                )
                return CheckedRun(run, family, solutions)

        def fill(solutions: SolutionSet) -> Outcome:
            for batch in worker.batches():
                solutions.add(batch)
            solutions.add(worker.misfits)
            return run.outcome

        repeats: tuple[Finding, ...] = ()
        if classes is ClassMembers.ANY:  # even so, it may not give the very same board twice
            with closing(checked(run, family, board, task, fill)) as by_board:
                repeats = tuple(f for f in by_board.own_findings() if f.fault is Fault.REPEATED)
            if by_board.run.stopped_by is StopReason.DISK:
                return CheckedRun(by_board.run, family)
        return replace(checked(run, family, board, task, fill, classes), hidden_repeats=repeats)


@lru_cache(maxsize=128)
def _faultless_set(board: Board, rows: tuple[Placement, ...]) -> tuple[SolutionSet, str] | None:
    """Backends mostly give the same few solutions, and checking them costs more than solving."""
    solutions = SolutionSet(board)
    solutions.add(rows)
    return (solutions, solutions.fingerprint()) if solutions.distinct == len(rows) else None


def too_many(n: int) -> int | None:
    """A run that lists this many boards has convicted itself, and need not fill the disk."""
    return 2 * ALL_SOLUTIONS[n] + 100_000 if n in ALL_SOLUTIONS else None
