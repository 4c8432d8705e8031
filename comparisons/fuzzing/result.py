"""What fuzzing found, and the same as JSON values."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec

from nqsolve.board import Board
from nqsolve.comparisons.fuzzing.laws import Counterexample
from nqsolve.comparisons.records.schema import Json
from nqsolve.comparisons.results import SolverInfo, Status
from nqsolve.solvers.interface import Task
from nqsolve.wording import plural

FORMAT = "nqsolve-fuzz"
_MOST_SHOWN = 3


@dataclass
class FuzzResult:
    """What `nqsolve.fuzz` found."""

    seed: int
    solvers: tuple[SolverInfo, ...]
    task: Task | None = None  # the one that was asked for
    lesser_tasks: Mapping[str, Task] = field(default_factory=dict)  # of solvers that cannot list
    boards: int = 0  # how many were tried
    solvable: int = 0
    unconfirmed: int = 0
    skipped: Counter[str] = field(default_factory=Counter)  # boards, by solver
    unfinished: list[tuple[str, str]] = field(default_factory=list)  # a solver, and how it stopped
    counterexamples: list[Counterexample] = field(default_factory=list)  # one for each culprit
    interrupted: bool = False  # if so, a counterexample may not be minimal

    @property
    def counterexample(self) -> Counterexample | None:
        return self.counterexamples[0] if self.counterexamples else None

    @property
    def status(self) -> Status:
        """A solver that was skipped on every board has not been tested, and so has not passed."""
        untested = self.boards in self.skipped.values()
        doubt = self.unconfirmed or self.unfinished or self.interrupted or untested
        return Status.of(self.counterexamples, not doubt)

    def __repr__(self) -> str:
        faults = (f"; {c.culprit} on {c.board!r}" for c in self.counterexamples[:_MOST_SHOWN])
        tried = f"{plural(self.boards, 'board')} with seed {self.seed}"
        return f"<Fuzzing of {tried}: {self.status}{''.join(faults)}>"

    def task_of(self, solver: str) -> Task:
        return self.task or self.lesser_tasks.get(solver, Task.ALL)


def fuzz_to_json(result: FuzzResult) -> Json:
    solvers = [
        {key: value for key, value in msgspec.to_builtins(info).items() if key != "submission"}
        | {
            "task": result.task_of(info.name),
            "skipped": result.skipped[info.name],
            "unfinished": [how for name, how in result.unfinished if name == info.name],
        }
        for info in result.solvers
    ]
    return {
        "format": FORMAT,
        "version": 1 if all(found.board.is_classic for found in result.counterexamples) else 2,
        "status": result.status,
        "seed": result.seed,
        "boards": result.boards,
        "solvable": result.solvable,
        "unconfirmed": result.unconfirmed,
        "interrupted": result.interrupted,
        "solvers": solvers,
        "counterexamples": list(map(_counterexample_to_json, result.counterexamples)),
    }


def _counterexample_to_json(found: Counterexample) -> Json:
    return {
        "culprit": found.culprit,
        "law": found.law.name.lower(),
        "board": _board_to_json(found.board),
        "shown_on": _board_to_json(found.shown_on or found.board),
        "findings": [msgspec.to_builtins(f) | {"total": str(f.total)} for f in found.findings],
    }


def _board_to_json(board: Board) -> Json:
    cells = {"n": board.n, "queens": sorted(board.queens), "blocked": sorted(board.blocked)}
    return cells | ({} if board.is_classic else {"rules": board.rules.stated()})
