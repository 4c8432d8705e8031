"""What each solver is asked to do in fuzzing."""

from collections.abc import Collection
from dataclasses import dataclass, field

from nqsolve.comparisons.results import Run
from nqsolve.outcome import Stopped, StopReason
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
