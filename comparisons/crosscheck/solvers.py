"""The solvers of one comparison, with the processes that they run in."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, count
from typing import Any

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.backends import BackendSolver
from nqsolve.comparisons.crosscheck.certifying import with_proof
from nqsolve.comparisons.crosscheck.confirmation import Published
from nqsolve.comparisons.crosscheck.digests import with_model_described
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
from nqsolve.comparisons.results import Settings, Verdict
from nqsolve.errors import InputError
from nqsolve.solvers.choosing.registry import AUTO, Choice, choice_of, is_auto, split_names
from nqsolve.solvers.choosing.sweeps import expand
from nqsolve.solvers.interface import BackendInfo, Task
from nqsolve.solvers.running.isolation.supervisor import Supervisor
from nqsolve.solvers.running.isolation.worker import Worker

DEFAULT_BACKENDS = ("backtrack", "cpsat", "constraint")
MAX_SOLVERS = 1_064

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
    for given in backends:
        named = chain(*map(expand, split_names([given]))) if isinstance(given, str) else [given]
        for backend in named:
            choice = None if isinstance(backend, str) and is_auto(backend) else choice_of(backend)
            if choice not in choices:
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
        for choice in choices:
            name = unique(_shown_name(choice, choices))
            described = with_model_described(choice) if choice else None
            backends.append(BackendSolver(name, described, workers, settings))
        external = [
            (StudentSolver if p.submission else ProgramSolver)(
                unique(p.name), p, supervisor, settings
            )
            for p in programs
        ]
        for backend in backends:
            backend.check_options()
        solvers: list[Solver] = [*backends, *external]
        peers = frozenset(
            s.info.name for s, p in zip(external, programs, strict=True) if not p.file
        )
        yield SolverGroup({solver.info.name: solver for solver in solvers}, settings, peers)


def _shown_name(choice: Choice | None, choices: Sequence[Choice | None]) -> str:
    """A short name that a sweep shares is followed by the options that vary."""
    if choice is None or choice.short_name is None:
        return choice.name if choice else AUTO
    namesakes = [other for other in choices if other and other.short_name == choice.short_name]
    varying = (pair for pair in choice.options if any(pair not in c.options for c in namesakes))
    return ":".join([choice.short_name, *map("=".join, varying)])
