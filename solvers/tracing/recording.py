"""Runs one search, and keeps its steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.rules import violation
from nqsolve.errors import GaveUp, InputError
from nqsolve.outcome import StopReason
from nqsolve.progress import Progress
from nqsolve.solvers.interface import WrongAnswer, closing_search
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.solvers.tracing.interface import LocalBackend, Observer, TracedBackend, Visit, Why


class StepKind(StrEnum):
    ROOT = "root"
    PLACE = "place"
    REJECT = "reject"
    PRUNE = "prune"
    FAILURE = "failure"
    SOLUTION = "solution"
    JUMP = "jump"


class TraceStatus(StrEnum):
    COMPLETE = "complete"  # the whole tree
    FOUND = "found"  # the tree as far as the one solution that was asked for
    STOPPED = "stopped"  # cut short by a limit, or a local search that gave up


@dataclass(slots=True)
class SearchStep:
    kind: StepKind
    node: int
    cells: list[Cell]  # placed, rejected or pruned; or the queens of the root, solution or jump
    why: Why | None
    checks: int  # so far


@dataclass(slots=True)
class Node:
    """Nodes are numbered from 0, the root, in the order of their first visits."""

    parent: int | None = None
    cell: Cell | None = None
    depth: int = 0
    pruned: list[Cell] = field(default_factory=list)
    ending: StepKind | None = None  # a leaf is a failure or a solution
    jump: tuple[int, list[Cell]] | None = None  # the node that it jumps to, and its conflict set
    unfinished: bool = False  # it has cells left to try, since the search stopped early


@dataclass(frozen=True)
class SearchTrace:
    """A tree search has `steps` and `nodes`, and a local search has `visits`."""

    name: str  # its short name if it was given one, and otherwise `backend`
    backend: str
    status: TraceStatus
    reason: StopReason | None  # if it was stopped: TIME, GAVE_UP, or LIMIT on nodes or steps
    statistics: dict[str, int | float]
    solutions: list[Placement] = field(repr=False)
    steps: list[SearchStep] = field(repr=False, default_factory=list)
    nodes: list[Node] = field(repr=False, default_factory=list)
    visits: list[Visit] = field(repr=False, default_factory=list)
    has_population: bool = False

    def path(self, number: int | None) -> Iterator[Node]:
        """From that node up to the root."""
        while number is not None:
            yield self.nodes[number]
            number = self.nodes[number].parent


class _LimitReached(Exception):
    def __init__(self, reason: StopReason) -> None:
        self.reason = reason


class StepRecorder(Observer):
    """It stops a search only as a new node is due, so `stopped` means that there was more."""

    def __init__(
        self, backend: TracedBackend, max_nodes: int, timeout: float | None, progress: Progress
    ) -> None:
        self._backend, self._max_nodes, self._progress = backend, max_nodes, progress
        self._deadline = Deadline(timeout)
        self._nodes, self._at = [Node()], 0
        self._steps: list[SearchStep] = []
        self._whys: dict[Why | None, Why | None] = {}  # most recur, so each is kept once

    def record(self, name: str, backend: str, board: Board, first: bool) -> SearchTrace:
        solutions: list[Placement] = []
        status, reason = TraceStatus.COMPLETE, None
        self._add(StepKind.ROOT, sorted(board.queens))
        try:
            with closing_search(self._backend.observed_solutions(board, self)) as found:
                for placement in found:
                    solutions.append(_checked(name, board, placement))
                    self._nodes[self._at].ending = StepKind.SOLUTION
                    self._add(StepKind.SOLUTION, board.cells_of(placement))
                    if first:
                        status = TraceStatus.FOUND
                        break
        except _LimitReached as limit:
            status, reason = TraceStatus.STOPPED, limit.reason
            self._nodes[self._at].unfinished = True
        if status is TraceStatus.COMPLETE:
            self._nodes[0].unfinished = False  # no backtrack leaves the root
        statistics = dict(self._backend.statistics)
        return SearchTrace(
            name, backend, status, reason, statistics, solutions, self._steps, self._nodes
        )

    def place(self, cell: Cell, last: bool, why: Why | None = None) -> None:
        if len(self._nodes) >= self._max_nodes:
            raise _LimitReached(StopReason.LIMIT)
        if self._deadline.left == 0:
            raise _LimitReached(StopReason.TIME)
        self._nodes[self._at].unfinished = not last
        self._nodes.append(Node(self._at, cell, self._nodes[self._at].depth + 1))
        self._at = len(self._nodes) - 1
        self._add(StepKind.PLACE, [cell], why)
        self._progress.advance()

    def backtrack(self) -> None:
        self._nodes[self._at].unfinished = False
        self._at = self._nodes[self._at].parent or 0

    def reject(self, cell: Cell, why: Why) -> None:
        self._add(StepKind.REJECT, [cell], why)

    def prune(self, cell: Cell, why: Why) -> None:
        self._nodes[self._at].pruned.append(cell)
        last = self._steps[-1]
        if last.kind is StepKind.PRUNE and last.why == why:  # one reason, one step
            last.cells.append(cell)
            last.checks = self._checks()
        else:
            self._add(StepKind.PRUNE, [cell], why)

    def fail(self, why: Why) -> None:
        self._nodes[self._at].ending = StepKind.FAILURE
        self._add(StepKind.FAILURE, [], why)

    def jump(self, conflict_set: list[Cell]) -> None:
        target = self._at
        while target and self._nodes[target].cell not in conflict_set:
            target = self._nodes[target].parent or 0
        self._nodes[self._at].jump = target, conflict_set
        self._add(StepKind.JUMP, conflict_set)

    def _add(self, kind: StepKind, cells: list[Cell], why: Why | None = None) -> None:
        why = self._whys.setdefault(why, why)
        self._steps.append(SearchStep(kind, self._at, cells, why, self._checks()))

    def _checks(self) -> int:
        return int(self._backend.statistics.get("checks", 0))


def record_walk(
    name: str, spelled: str, backend: LocalBackend, board: Board, most: int, timeout: float | None
) -> SearchTrace:
    visits, deadline, reason, counts = list[Visit](), Deadline(timeout), None, {}
    try:
        with closing_search(backend.walk(board)) as walk:
            for visit in walk:
                if len(visits) >= most or (visits and deadline.left == 0):
                    reason = StopReason.LIMIT if len(visits) >= most else StopReason.TIME
                    break
                visits.append(visit)
                counts = dict(backend.statistics)
    except GaveUp as error:
        if not visits:
            raise InputError(f"{name} has nothing to show: {error}") from None
        reason, counts = StopReason.GAVE_UP, dict(backend.statistics)
    status = TraceStatus.STOPPED if reason else TraceStatus.FOUND
    solutions = [] if reason else [_checked(name, board, visits[-1].columns)]
    many = backend.has_population
    return SearchTrace(name, spelled, status, reason, counts, solutions, [], [], visits, many)


def _checked(name: str, board: Board, placement: Placement) -> Placement:
    if fault := violation(board, placement):
        raise WrongAnswer(f"{name} gave a wrong solution: {fault.message}")
    return placement
