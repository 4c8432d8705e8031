"""One search in this process: choose the backend, check what it gives, and track progress."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from nqsolve.board import Board, Placement, whole
from nqsolve.checking.rules import obstacle, violation
from nqsolve.checking.symmetry import representative, symmetries_of
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers import auto
from nqsolve.solvers.interface import Backend, BulkBackend, Task, closing_search
from nqsolve.solvers.registry import Choice, choose, is_auto
from nqsolve.wording import quoted

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

MAX_JOBS = 1024


class WrongAnswer(RuntimeError):
    """A backend gave a placement that is not a solution."""


def all_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def choices_for(backend: str, board: Board, task: Task) -> list[Choice]:
    """The backends to try in turn: the one named, or auto's plan."""
    return auto.plan(board, task) if is_auto(backend) else [choose(backend)]


class Search:
    """A board, a task and a backend. Bad requests are refused here, before any search."""

    def __init__(self, board: Board, backend: str, task: Task, jobs: int | None = None) -> None:
        if jobs is not None and not 1 <= (jobs := whole(jobs, "jobs")) <= MAX_JOBS:
            raise InputError(f"jobs must be from 1 to {MAX_JOBS}, not {jobs}")
        if not isinstance(backend, str):
            raise InputError(f"backend must be one backend's name, not {quoted(backend)}")
        self.board, self.task = board, task
        self.chosen_by_auto = is_auto(backend)
        self.obstacle = obstacle(board)
        self._jobs = jobs or all_cores()
        self.choice, *self._fallbacks = choices_for(backend, board, task)
        if refusal := self.choice.info.refusal(board, task):
            raise InputError(refusal)
        self.backend: Backend = self.choice.create(self._jobs)
        self._seen = 0

    @property
    def seen(self) -> int:
        """How many solutions, or classes, it has met so far."""
        return self._seen or self.backend.seen

    def first(self) -> Placement | None:
        while not self.obstacle:
            try:
                placement = self.backend.first(self.board)
            except GaveUp:
                if not self._fallbacks:
                    raise
                self.choice = self._fallbacks.pop(0)
                self.backend = self.choice.create(self._jobs)
            else:
                return None if placement is None else self._checked(placement)
        return None

    def placements(self, unique: bool = False, few: bool = False) -> Iterator[Placement]:
        """The solutions, each checked. `few` says that the caller will soon stop asking."""
        if self.obstacle:
            return
        symmetries = symmetries_of(self.board) if unique else ()
        given: set[Placement] = set()
        with closing_search(self.backend.solutions(self.board)) as found:
            for placement in map(self._checked, found):
                least = representative(placement, symmetries) if unique else placement
                if unique and few:
                    # A backend may take ages to reach a class's least member, so remember classes.
                    if least in given:
                        continue
                    given.add(least)
                elif least != placement:
                    continue
                self._seen += 1
                yield least

    def batches(self) -> "Iterator[NDArray[np.uint8]] | None":
        """The solutions as arrays, if the backend has them in that form."""
        if isinstance(self.backend, BulkBackend) and not self.obstacle:
            return self._checked_batches(self.backend)
        return None

    def count(self, unique: bool = False) -> int:
        if self.obstacle:
            return 0
        if not unique:
            return self.backend.count(self.board)
        if isinstance(self.backend, BulkBackend):
            return self.backend.count_classes(self.board)
        return sum(1 for _ in self.placements(unique=True))

    def _checked_batches(self, backend: BulkBackend) -> "Iterator[NDArray[np.uint8]]":
        from nqsolve.checking.compiled_rules import BulkCheck

        check = BulkCheck(self.board)
        with closing_search(backend.batches(self.board)) as batches:
            for batch in batches:
                if (index := check.first_invalid(batch)) is not None:
                    self._checked(tuple(batch[index].tolist()))  # raises, and names the fault
                yield batch

    def _checked(self, placement: Placement) -> Placement:
        if fault := violation(self.board, placement):
            raise WrongAnswer(f"it gave a placement that is not a solution: {fault.message}")
        return tuple(placement)
