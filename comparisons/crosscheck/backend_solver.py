"""The things that a comparison runs, and what one run of one of them leaves to be judged."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from time import perf_counter
from typing import Protocol

from nqsolve.board import Board, Placement
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.comparisons.results import Entrant, Run, Settings
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.comparisons.sets.store import DiskError
from nqsolve.errors import InputError
from nqsolve.outcome import Complete, Outcome, Skipped, Stopped, StopReason
from nqsolve.solvers.interface import BackendInfo, Task
from nqsolve.solvers.registry import AUTO, Choice, choose, is_auto
from nqsolve.solvers.running.isolation.protocol import Request
from nqsolve.solvers.running.isolation.supervisor import Supervisor
from nqsolve.solvers.running.isolation.worker import Worker
from nqsolve.solvers.running.search import choices_for

_FEW_BYTES = 1_000
_AUTO_MODEL = "The quickest sound choice of backend for the board and the task."


@dataclass(frozen=True)
class Attempt:
    """A run, and the placements that it gave. A count alone has none."""

    run: Run
    family: str
    solutions: SolutionSet | None = None

    def close(self) -> None:
        if self.solutions:
            self.solutions.close()


class Contender(Protocol):
    entrant: Entrant
    library: str | None

    def attempt(self, board: Board, task: Task) -> Attempt: ...


class BackendContender:
    """A registered backend, in a worker process."""

    def __init__(self, backend: str | BackendInfo, supervisor: Supervisor, settings: Settings):
        self._choice: Choice | None = None
        self.entrant, self.library = Entrant(AUTO, AUTO, _AUTO_MODEL), None
        if isinstance(backend, BackendInfo) or not is_auto(backend):
            self._choice = Choice(backend) if isinstance(backend, BackendInfo) else choose(backend)
            info = self._choice.info
            self.entrant = Entrant(self._choice.name, info.family, info.model)
            self.library = info.library
        self._settings = settings
        # A worker for each choice of `auto`, or one library's memory would count against the next.
        self._workers: dict[str, Worker] = defaultdict(lambda: Worker(supervisor))

    def close(self) -> None:
        for worker in self._workers.values():
            worker.close()

    def check_options(self) -> None:
        """Only a backend knows its options, so it must start before a typo can be refused."""
        if self._choice and self._choice.options:
            request = Request((self._choice,), Board(1), Task.FIRST, self._settings.jobs)
            worker = self._workers[self._choice.name]
            if refusal := worker.run(request, timeout=1, memory=None).bad_request:
                raise InputError(f"{self.entrant.name}: {refusal}")

    def attempt(self, board: Board, task: Task) -> Attempt:
        name, settings = self.entrant.name, self._settings
        try:
            choices = [self._choice] if self._choice else choices_for(AUTO, board, task)
            refusal = choices[0].info.refusal(board, task)
        except InputError as error:
            refusal = str(error)
        if refusal:
            return skipped(self.entrant, refusal)
        request = Request(tuple(choices), board, task, settings.jobs, too_many(board.n))
        worker = self._workers[",".join(choice.name for choice in choices)]
        reply = worker.run(request, settings.timeout, settings.memory)
        choice = next((c for c in choices if c.name == reply.chosen), choices[0])
        outcome = reply.outcome
        if outcome == Complete(0) and not choice.info.exhaustive:  # it cannot know that
            outcome = Stopped(StopReason.GAVE_UP, 0)
        run = Run(
            name,
            outcome,
            reply.seconds,
            reply.cpu_seconds,
            reply.peak_bytes,
            reply.first_seconds,
            reply.build_seconds,
            reply.startup_seconds or None,
            statistics=reply.statistics,
            chosen=None if self._choice else choice.name,
            detail=reply.detail,
        )
        if task is Task.COUNT:
            return Attempt(run, choice.info.family)
        return self._checked(worker, run, choice.info.family, board, task)

    @staticmethod
    def _checked(worker: Worker, run: Run, family: str, board: Board, task: Task) -> Attempt:
        if worker.spooled_bytes <= _FEW_BYTES and not worker.misfits:
            start = perf_counter()
            if faultless := _faultless_set(board, tuple(sorted(worker.placements()))):
                solutions, fingerprint = faultless
                whole = task is Task.ALL and run.count is not None
                run = replace(
                    run,
                    fingerprint=fingerprint if whole else None,
                    valid=solutions.distinct,
                    check_seconds=round(perf_counter() - start, 4),
                )
                return Attempt(run, family, solutions)

        def fill(solutions: SolutionSet) -> Outcome:
            for batch in worker.batches():
                solutions.add(batch)
            solutions.add(worker.misfits)
            return run.outcome

        return checked(run, family, board, task, fill)


@lru_cache(maxsize=2)
def _faultless_set(board: Board, rows: tuple[Placement, ...]) -> tuple[SolutionSet, str] | None:
    """Backends mostly give the very same few boards, and checking them costs more than solving."""
    solutions = SolutionSet(board)
    solutions.add(rows)
    return (solutions, solutions.fingerprint()) if solutions.distinct == len(rows) else None


def skipped(entrant: Entrant, reason: str) -> Attempt:
    return Attempt(Run(entrant.name, Skipped(reason)), entrant.family)


def too_many(n: int) -> int | None:
    """A run that lists this many boards has convicted itself, and need not fill the disk."""
    return 2 * ALL_SOLUTIONS[n] + 100_000 if n in ALL_SOLUTIONS else None


def checked(
    run: Run, family: str, board: Board, task: Task, fill: Callable[[SolutionSet], Outcome]
) -> Attempt:
    """Check every placement of a run that has ended. `fill` adds them, and gives the outcome."""
    start, solutions = perf_counter(), SolutionSet(board)
    try:
        outcome = fill(solutions)
        whole = isinstance(outcome, Complete)
        only_counts = (task is Task.COUNT and not solutions.invalid) or not solutions.seen
        if only_counts and isinstance(outcome, Complete) and outcome.count != solutions.seen:
            solutions.close()
            return Attempt(replace(run, outcome=outcome), family)
        fingerprint = solutions.fingerprint() if whole and task is not Task.FIRST else None
        valid = solutions.distinct
    except DiskError:
        solutions.close()
        return Attempt(replace(run, outcome=Stopped(StopReason.DISK, solutions.seen)), family)
    seconds = round(perf_counter() - start, 4)
    run = replace(run, outcome=outcome, fingerprint=fingerprint, valid=valid, check_seconds=seconds)
    return Attempt(run, family, solutions)
