"""The readable solver as four backends, one for each level of propagation."""

import re
from collections.abc import Iterator, Mapping
from typing import TypeVar

from nqsolve.board import Board, Placement
from nqsolve.errors import InputError
from nqsolve.solvers.backends.propagate import branching, model
from nqsolve.solvers.backends.propagate.engine import Engine
from nqsolve.solvers.backends.propagate.events import Listener
from nqsolve.solvers.backends.propagate.problem import Problem
from nqsolve.solvers.backends.propagate.relay import Relay
from nqsolve.solvers.backends.propagate.search import depth_first
from nqsolve.solvers.tracing.interface import Observer, TracedBackend
from nqsolve.wording import quoted

Meaning = TypeVar("Meaning")

_ORDERS: dict[str, branching.VariableOrder] = {
    "rows": branching.in_order,
    "smallest": branching.smallest_domain,
    "centre": branching.central_variable,
    "weighted": branching.domain_over_weight,
}


class ReadableSolver(TracedBackend):
    option_names = ("order", "value", "seed", "lines")
    gives_least = True
    level: str

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        seed = self.options.get("seed", "0")
        if not re.fullmatch("[0-9]{1,20}", seed):
            raise InputError(f"seed must be a whole number of up to 20 digits, not {quoted(seed)}")
        values: dict[str, branching.ValueOrder] = {
            "left": branching.ascending,
            "centre": branching.central_values,
            "least-constraining": branching.least_constraining,
            "random": branching.shuffled(int(seed)),
        }
        self._pick = self._option("order", _ORDERS)
        self._order = self._option("value", values)
        self._with_columns = self._option("lines", {"rows": False, "both": True})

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

    def _option(self, key: str, meanings: Mapping[str, Meaning]) -> Meaning:
        """The first of the meanings is the default."""
        word = self.options.get(key, next(iter(meanings)))
        if word.lower() not in meanings:
            raise InputError(f"{key} cannot be {quoted(word)} (it takes: {', '.join(meanings)})")
        return meanings[word.lower()]


class NoPropagation(ReadableSolver):
    level = "none"


class ForwardChecking(ReadableSolver):
    level = "forward"


class ArcConsistency(ReadableSolver):
    level = "arc"


class DomainConsistency(ReadableSolver):
    level = "alldiff"
