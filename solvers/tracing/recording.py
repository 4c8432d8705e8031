"""Runs one search, and keeps its steps."""

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.rules import violation
from nqsolve.outcome import StopReason
from nqsolve.progress import Progress
from nqsolve.solvers.interface import WrongAnswer, closing_search
from nqsolve.solvers.running.deadline import Deadline
from nqsolve.solvers.tracing.interface import Observer, TracedBackend, Why
from nqsolve.solvers.tracing.steps import Node, SearchStep, SearchTrace, StepKind, TraceStatus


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
                    if fault := violation(board, placement):
                        raise WrongAnswer(f"{name} gave a wrong solution: {fault.message}")
                    solutions.append(placement)
                    self._nodes[self._at].ending = StepKind.SOLUTION
                    self._add(StepKind.SOLUTION, list(enumerate(placement)))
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

    def place(self, cell: Cell, last: bool) -> None:
        if len(self._nodes) >= self._max_nodes:
            raise _LimitReached(StopReason.LIMIT)
        if self._deadline.left == 0:
            raise _LimitReached(StopReason.TIME)
        self._nodes[self._at].unfinished = not last
        self._nodes.append(Node(self._at, cell, self._nodes[self._at].depth + 1))
        self._at = len(self._nodes) - 1
        self._add(StepKind.PLACE, [cell])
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

    def _add(self, kind: StepKind, cells: list[Cell], why: Why | None = None) -> None:
        why = self._whys.setdefault(why, why)
        self._steps.append(SearchStep(kind, self._at, cells, why, self._checks()))

    def _checks(self) -> int:
        return int(self._backend.statistics.get("checks", 0))
