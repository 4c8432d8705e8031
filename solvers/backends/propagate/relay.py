"""Passes the solver's events on to a trace, with cells and lines for values and variables."""

from nqsolve.board import Cell
from nqsolve.solvers.backends.propagate.events import Listener, Reason
from nqsolve.solvers.backends.propagate.problem import Problem
from nqsolve.solvers.backends.propagate.state import Variable
from nqsolve.solvers.tracing.interface import BoardLine, Deduction, Observer, Why


class Relay(Listener):
    def __init__(self, problem: Problem, observer: Observer) -> None:
        self.problem, self.observer = problem, observer

    def branch(self, variable: Variable, value: int, last: bool) -> None:
        self.observer.place(self._cell(variable, value), last)

    def backtrack(self) -> None:
        self.observer.backtrack()

    def reject(self, variable: Variable, value: int, reason: Reason) -> None:
        self.observer.reject(self._cell(variable, value), self._why_not(reason))

    def prune(self, variable: Variable, value: int, reason: Reason) -> None:
        self.observer.prune(self._cell(variable, value), self._why_not(reason))

    def fail(self, reason: Reason) -> None:
        self.observer.fail(self._why(reason))

    def _why_not(self, reason: Reason) -> Why:
        """Whichever propagator noticed it, a clash with one assigned variable is an attack."""
        first, *others = reason.variables
        return self._why(
            reason._replace(rule="attack") if first.assigned and not others else reason
        )

    def _why(self, reason: Reason) -> Why:
        lines = (
            BoardLine("column" if x in self.problem.dual else "row", x.index)
            for x in reason.variables
        )
        cells = (self._cell(x, a) for x in reason.variables for a in x.values)
        return Why(Deduction(reason.rule), tuple(sorted(lines)), tuple(sorted(cells)))

    def _cell(self, variable: Variable, value: int) -> Cell:
        row, column = self.problem.primal(variable, value)
        return row.index, column
