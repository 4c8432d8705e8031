"""A best placement is two claims: this one is valid, and no other is better."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.rules import violation
from nqsolve.solvers.interface import Backend, Task, WrongAnswer, closing_search
from nqsolve.solvers.model import plain_bound


class BestStatus(StrEnum):
    OPTIMAL = "optimal"
    NO_SOLUTION = "no-solution"
    STOPPED = "stopped"  # a better placement may exist, up to the bound


@dataclass(frozen=True)
class Best:
    """The best placement that a search found. It is true only if nothing is better."""

    status: BestStatus
    board: Board
    queens: tuple[Cell, ...] | None
    value: int | None  # the number of queens, or with weights their weight
    bound: int | None  # no placement has a higher value

    def __bool__(self) -> bool:
        return self.status is BestStatus.OPTIMAL

    def __str__(self) -> str:
        if self.status is BestStatus.NO_SOLUTION:
            return "there is no solution"
        if self:
            return f"the most is {self.board.worth(self.value or 0)}"
        found = (
            "nothing was found"
            if self.value is None
            else f"the best so far has {self.board.worth(self.value or 0)}"
        )
        return f"{found}, and no placement has more than {self.board.worth(self.bound or 0)}"

    def _repr_svg_(self) -> str | None:
        from nqsolve.writing.pictures.sheets import board_svg

        if self.queens is None:
            return None
        return board_svg(self.board, self.board.placement_of(self.queens))


class Optimiser(Backend):
    """Makes any backend find the best value, and then list the placements that have it."""

    def __init__(self, inner: Backend) -> None:
        super().__init__(jobs=inner.jobs)
        self.inner = inner
        self.placement: Placement | None = None  # the best so far
        self.value: int | None = None
        self.proved = False
        self._effort: Counter[str] = Counter()

    def best(self, board: Board) -> Best:
        """How far it has got."""
        queens = None if self.placement is None else tuple(board.cells_of(self.placement))
        if self.proved:
            status = BestStatus.NO_SOLUTION if queens is None else BestStatus.OPTIMAL
            return Best(status, board, queens, self.value, self.value)
        bounds = (bound for bound in (plain_bound(board), self.inner.bound) if bound is not None)
        return Best(BestStatus.STOPPED, board, queens, self.value, min(bounds))

    def unsound(self, task: Task) -> str | None:
        return self.inner.unsound(Task.ALL)  # what may lose a solution may lose the best one

    def prepare(self, board: Board, task: Task) -> None:
        self.inner.prepare(board, task)

    def first(self, board: Board) -> Placement | None:
        try:
            with closing_search(self.inner.improvements(board) or self._climb(board)) as found:
                for placement in found:
                    if fault := violation(board, placement):
                        raise WrongAnswer(f"it gave an invalid placement: {fault.message}")
                    if self.value is None or board.value_of(placement) > self.value:
                        self.placement, self.value = placement, board.value_of(placement)
        finally:
            self._note_effort()
        self.proved = not self.unsound(Task.FIRST)
        return self.placement

    def solutions(self, board: Board) -> Iterator[Placement]:
        if self.first(board) is None or self.value is None:
            return
        settled, listed = board.reaching(self.value), False
        try:
            with closing_search(self.inner.solutions(settled)) as found:
                for placement in (board.placement_of(settled.cells_of(each)) for each in found):
                    if not violation(board, placement) and board.value_of(placement) != self.value:
                        values = (
                            f"{self.value:,} the best, and then gave {board.value_of(placement):,}"
                        )
                        raise WrongAnswer(f"it called {values}")
                    listed = True
                    yield placement
        finally:
            self._note_effort()
        if not listed:
            raise WrongAnswer("it found a best placement, and then listed none")

    def count(self, board: Board) -> int:
        if self.first(board) is None or self.value is None:
            return 0
        try:
            count = self.inner.count(board.reaching(self.value))
        finally:
            self.seen = self.inner.seen
            self._note_effort()
        if not count:
            raise WrongAnswer("it found a best placement, and then counted none")
        return count

    def _climb(self, board: Board) -> Iterator[Placement]:
        """Ask for more each time, in steps that double until one is too long."""
        weights, inner = board.rules.weights, self.inner
        least = (
            len(board.queens) if weights is None else min(map(min, weights)) * (board.total or 0)
        )
        value, step = least - 1, 1
        while inner.bound is None or value < inner.bound:
            goal = value + step if inner.bound is None else min(value + step, inner.bound)
            placement = inner.first(settled := board.reaching(goal))
            self._note_effort()
            if placement is None:
                inner.bound, step = goal - 1, 1
            elif fault := violation(settled, placement):
                raise WrongAnswer(f"it gave an invalid placement: {fault.message}")
            else:
                value, step = settled.value_of(placement), 2 * step
                yield board.placement_of(settled.cells_of(placement))

    def _note_effort(self) -> None:
        """Each search starts its statistics afresh, so they are added up here."""
        self._effort.update(self.inner.statistics)
        self.inner.statistics = {}
        self.statistics, self.build_seconds = dict(self._effort), self.inner.build_seconds
