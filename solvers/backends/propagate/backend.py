"""The readable solver as four backends, one for each level of propagation."""

from collections.abc import Iterator, Mapping

from nqsolve.board import Board, Placement
from nqsolve.solvers.backends.propagate import branching, model
from nqsolve.solvers.backends.propagate.engine import Engine
from nqsolve.solvers.backends.propagate.events import Listener
from nqsolve.solvers.backends.propagate.problem import Problem
from nqsolve.solvers.backends.propagate.relay import Relay
from nqsolve.solvers.backends.propagate.search import depth_first
from nqsolve.solvers.interface import named_option, whole_option
from nqsolve.solvers.tracing.interface import Observer, TracedBackend

_ORDERS: dict[str, branching.VariableOrder] = {
    "rows": branching.in_order,
    "smallest": branching.smallest_domain,
    "centre": branching.central_variable,
    "weighted": branching.domain_over_weight,
}


class ReadableSolver(TracedBackend):
    option_names = ("order", "value", "seed", "lines")
    gives_least = True

    def __init__(
        self, options: Mapping[str, str] | None = None, jobs: int = 1, level: str = "forward"
    ) -> None:
        super().__init__(options, jobs)
        self.level = level
        values: dict[str, branching.ValueOrder] = {
            "left": branching.ascending,
            "centre": branching.central_values,
            "least-constraining": branching.least_constraining,
            "random": branching.shuffled(whole_option(self.options, "seed")),
        }
        self._pick = _ORDERS[named_option(self.options, "order", _ORDERS)]
        self._order = values[named_option(self.options, "value", values)]
        self._with_columns = named_option(self.options, "lines", ("rows", "both")) == "both"

    def solutions(self, board: Board) -> Iterator[Placement]:
        yield from self._search(self._model(board), Listener())

    def representatives(self, board: Board) -> Iterator[Placement]:
        problem = self._model(board)
        with self.building():
            model.break_symmetries(problem, board)
        yield from self._search(problem, Listener())

    def observed_solutions(self, board: Board, observer: Observer) -> Iterator[Placement]:
        problem = self._model(board)
        yield from self._search(problem, Relay(problem, observer))

    def _model(self, board: Board) -> Problem:
        with self.building():
            return model.queens(board, self.level, self._with_columns)

    def _search(self, problem: Problem, listener: Listener) -> Iterator[Placement]:
        engine = Engine(problem.propagators, listener)
        self.statistics = engine.statistics
        return depth_first(problem, engine, self._pick, self._order)
