"""The solvers of one comparison, with the processes that they run in."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, count
from typing import Any

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.backends import BackendSolver
from nqsolve.comparisons.crosscheck.digests import with_model_described
from nqsolve.comparisons.crosscheck.evidence import THE_PROOF, Published
from nqsolve.comparisons.crosscheck.programs.commands import Program
from nqsolve.comparisons.crosscheck.programs.solver import ProgramSolver
from nqsolve.comparisons.crosscheck.programs.student import StudentSolver
from nqsolve.comparisons.crosscheck.runs import (
    CheckedRun,
    Solver,
    with_mistakes,
    with_symmetry_named,
)
from nqsolve.comparisons.crosscheck.verdicts import decide
from nqsolve.comparisons.results import SEED_OPTIONS, Run, Settings, SolverInfo, Verdict
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.comparisons.sets.store import DiskError
from nqsolve.errors import InputError
from nqsolve.outcome import Stopped, StopReason
from nqsolve.solvers.choosing.registry import Choice, choice_of, is_auto, split_names
from nqsolve.solvers.choosing.sweeps import MAX_CONFIGURATIONS, expand, shown_names
from nqsolve.solvers.interface import BackendInfo, Task
from nqsolve.solvers.running.isolation.supervisor import Supervisor
from nqsolve.solvers.running.isolation.worker import Worker

DEFAULT_BACKENDS = ("backtrack", "cpsat", "constraint")
MAX_SOLVERS = MAX_CONFIGURATIONS + 64

BackendLike = str | BackendInfo | Callable[..., Any]
"""A name, an entry of the registry, a `Backend` class or a function."""


@dataclass(frozen=True)
class SolverGroup:
    by_name: Mapping[str, Solver]
    settings: Settings
    peers: frozenset[str] = frozenset()  # the programs that were given one by one, not as a class

    def decide(
        self, board: Board, task: Task, checked: Sequence[CheckedRun], expected: bool | None = None
    ) -> Verdict:
        """The verdict on these runs. Counts that differ are narrowed down by further runs."""
        programs = {name for name, solver in self.by_name.items() if solver.info.program}
        # Each wrong program asks a backend about the same narrower boards.
        count_on = lru_cache(1_000)(self._count)
        published = Published.on(board, expected, self.settings.classes is not None)
        proof = None
        if self.settings.certify:
            proof, published = with_proof(board, self.settings, checked, published)
        with closing(proof) if proof else nullcontext():
            verdict = decide(
                board,
                task,
                checked,
                published,
                count_on,
                programs,
                proof,
                self.peers,
                lambda run: self.by_name[run.backend].shares_model(board, run),
            )
        findings = with_mistakes(verdict.findings, checked)
        if not self.settings.classes:
            findings = tuple(
                f if f.backend in programs else with_symmetry_named(f, checked) for f in findings
            )
        return replace(verdict, findings=findings)

    def _count(self, name: str, board: Board) -> int | None:
        if self.settings.classes:  # a narrower board has other symmetries
            return None
        checked = self.by_name[name].run(board, Task.COUNT)
        checked.close()
        return checked.run.count


def choices_of(backends: BackendLike | Iterable[BackendLike]) -> list[Choice | None]:
    """Each backend once. None stands for `auto`."""
    if isinstance(backends, str) or not isinstance(backends, Iterable):
        backends = [backends]
    choices: list[Choice | None] = []
    seen: dict[str | None, list[Choice | None]] = defaultdict(list)  # a user's entry has no hash
    for given in backends:
        named = chain(*map(expand, split_names([given]))) if isinstance(given, str) else [given]
        for backend in named:
            choice = None if isinstance(backend, str) and is_auto(backend) else choice_of(backend)
            if choice not in (namesakes := seen[choice.name if choice else None]):
                namesakes.append(choice)
                choices.append(choice)
    return choices


@contextmanager
def start_solvers(
    choices: Sequence[Choice | None], programs: Sequence[Program], settings: Settings
) -> Iterator[SolverGroup]:
    """Bad options and commands are refused here, before any board is run."""
    if not 0 < len(choices) + len(programs) <= MAX_SOLVERS:
        raise InputError(f"a comparison takes from 1 to {MAX_SOLVERS:,} solvers")
    taken: set[str] = set()

    def unique(name: str) -> str:
        candidates = chain([name], (f"{name}#{number}" for number in count(2)))
        free = next(candidate for candidate in candidates if candidate not in taken)
        taken.add(free)
        return free

    with ExitStack() as stack:
        supervisor = stack.enter_context(Supervisor())
        workers = defaultdict[str, Worker](lambda: stack.enter_context(closing(Worker(supervisor))))
        backends = []
        for choice, name in zip(choices, map(unique, shown_names(choices)), strict=True):
            described = with_model_described(choice) if choice else None
            backends.append(BackendSolver(name, described, workers, settings))
        external = [
            (StudentSolver if p.submission else ProgramSolver)(
                unique(p.name), p, supervisor, settings
            )
            for p in programs
        ]
        # Of a run of plain numbers as seeds, it is enough to try the largest.
        tried = sorted(backends, key=lambda backend: _seed(backend.info) or 0)
        for backend in {(b.info.pool, _seed(b.info) is None and b): b for b in tried}.values():
            backend.check_options()
        solvers: list[Solver] = [*backends, *external]
        peers = frozenset(
            s.info.name for s, p in zip(external, programs, strict=True) if not p.file
        )
        yield SolverGroup({solver.info.name: solver for solver in solvers}, settings, peers)


def _seed(info: SolverInfo) -> int | None:
    seeds = [info.options[key] for key in SEED_OPTIONS if key in info.options]
    return int(seeds[0]) if len(seeds) == 1 and re.fullmatch("[0-9]{1,18}", seeds[0]) else None


def with_proof(
    board: Board, settings: Settings, checked: Sequence[CheckedRun], published: Published
) -> tuple[CheckedRun | None, Published]:
    """The solutions that a proof found, and what is known with it. The caller closes the first.

    A proof that runs out of time, or is past the limits of a certificate, adds nothing.
    """
    from nqsolve.comparisons.proofs.api import certify, load_prover, prove  # it loads Numba

    if settings.task is Task.FIRST and any(each.run.valid for each in checked):
        return None, replace(published, proved=True)  # a valid placement is its own proof
    if any(each.run.finished for each in checked):
        load_prover()
        solutions = SolutionSet(board, of_classes=published.of_classes)
        with suppress(InputError, DiskError):
            if settings.task is Task.FIRST:
                proof = certify(board, [], settings.timeout)
            else:
                proof = prove(board, timeout=settings.timeout)
            solutions.add(proof.solutions() if proof else filter(None, [proof.lost]))
            solutions.forgive_repeats()
            if proof and published.count in (None, solutions.distinct):
                published = replace(published, count=solutions.distinct, proved=True)
            # As a stopped run, it refutes those that lack its solutions, and confirms none.
            run = Run(THE_PROOF, Stopped(StopReason.LIMIT, 0), valid=solutions.distinct)
            return CheckedRun(run, THE_PROOF, solutions), published
        solutions.close()
    return None, published
