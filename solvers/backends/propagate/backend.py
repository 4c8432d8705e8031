"""The readable solver as four backends, one for each level of propagation."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from nqsolve.board import Board, Cell, Placement
from nqsolve.errors import InputError
from nqsolve.solvers.backends.propagate import model, search
from nqsolve.solvers.backends.propagate.engine import Engine, Listener, Reason, Variable
from nqsolve.solvers.backends.propagate.groups import GroupSearch
from nqsolve.solvers.backends.propagate.search import Problem
from nqsolve.solvers.choosing.registry import Unavailable
from nqsolve.solvers.interface import named_option, whole_option
from nqsolve.solvers.tracing.interface import (
    BoardLine,
    Deduction,
    Observer,
    TracedBackend,
    Why,
    line_through,
)

_ORDERS: dict[str, search.VariableOrder] = {
    "rows": search.in_order,
    "smallest": search.smallest_domain,
    "centre": search.central_variable,
    "weighted": search.domain_over_weight,
}
_VALUES: dict[str, search.ValueOrder] = {
    "left": search.ascending,
    "centre": search.central_values,
    "least-constraining": search.least_constraining,
}
_BOOK_WORDS = {"mrv": "smallest", "lcv": "least-constraining"}
_SHARED = {
    "columns": "column",
    "rising-diagonals": "rising diagonal",
    "falling-diagonals": "falling diagonal",
}


class ReadableSolver(TracedBackend):
    option_names = ("order", "value", "seed", "lines", "back")
    gives_least = True

    def __init__(
        self, options: Mapping[str, str] | None = None, jobs: int = 1, level: str = "forward"
    ) -> None:
        super().__init__(options, jobs)
        self.level, self._seed = level, whole_option(self.options, "seed")
        given = {"value": "random"} if "seed" in self.options else {}
        self._order = self._named(self.options, "order", [*_ORDERS, "mrv"])
        self._value = self._named(given | self.options, "value", [*_VALUES, "random", "lcv"])
        self._lines = named_option(self.options, "lines", ("rows", "both"))
        self._back = named_option(self.options, "back", ("step", "jump", "conflict"))
        if given and self._value != "random":
            raise InputError(f"seed is for value=random, and does nothing with value={self._value}")
        if self._back != "step" and (level not in ("none", "forward") or self._lines != "rows"):
            raise InputError(
                f"back={self._back} goes with propagate:none or propagate:forward, and lines=rows"
            )

    @staticmethod
    def _named(options: Mapping[str, str], key: str, names: list[str]) -> str:
        name = named_option(options, key, names)
        return _BOOK_WORDS.get(name, name)

    def solutions(self, board: Board) -> Iterator[Placement]:
        yield from self._search(board)

    def representatives(self, board: Board) -> Iterator[Placement]:
        # No conflict set accounts for a removal by symmetry.
        yield from self._search(board, unique=self._back == "step")

    def observed_solutions(self, board: Board, observer: Observer) -> Iterator[Placement]:
        yield from self._search(board, observer)

    def _search(
        self, board: Board, observer: Observer | None = None, unique: bool = False
    ) -> Iterator[Placement]:
        if not board.is_classic:
            return self._search_groups(board, observer or Observer())
        with self.building():
            problem = model.queens(board, self.level, self._lines == "both")
            if unique:
                model.break_symmetries(problem, board)
        listener = _Relay(board, problem, observer) if observer else Listener()
        engine = Engine(problem.propagators, listener)
        self.statistics = engine.statistics
        values = _VALUES.get(self._value) or search.shuffled(self._seed)
        return search.depth_first(problem, engine, _ORDERS[self._order], values, self._back)

    def _search_groups(self, board: Board, observer: Observer) -> Iterator[Placement]:
        if self._back != "step":
            raise Unavailable(f"back={self._back} takes only the classic rules")
        order = self._order if "order" in self.options or self.level == "none" else "smallest"
        only_rows = "lines" in self.options and self._lines == "rows"
        with self.building():
            groups = GroupSearch(
                board, self.level, observer, order, self._value, self._seed, only_rows
            )
        self.statistics = groups.statistics
        return groups.solutions()


class _Relay(Listener):
    """Passes the solver's events on to a trace, with cells and lines for values and variables."""

    def __init__(self, board: Board, problem: Problem, observer: Observer) -> None:
        self.board, self.problem, self.observer = board, problem, observer

    def branch(self, variable: Variable, value: int, last: bool) -> None:
        self.observer.place(self._cell(variable, value), last)

    def backtrack(self) -> None:
        self.observer.backtrack()

    def reject(self, variable: Variable, value: int, reason: Reason) -> None:
        self.observer.reject(self._cell(variable, value), self._why_not(reason))

    def prune(self, variable: Variable, value: int, reason: Reason) -> None:
        self.observer.prune(self._cell(variable, value), self._why_not(reason))

    def fail(self, reason: Reason) -> None:
        self.observer.fail(self._clash() or self._why(reason))

    def jump(self, conflict_set: Iterable[Variable]) -> None:
        self.observer.jump(sorted(self._cell(x, x.values[0]) for x in conflict_set))

    def _clash(self) -> Why | None:
        for cell in sorted(self.board.queens & self.board.blocked):
            return Why(Deduction.CLASH, (), (cell,))
        for (r, c), (s, d) in combinations(sorted(self.board.queens), 2):
            if r == s or c == d or abs(r - s) == abs(c - d):
                return Why(Deduction.CLASH, (), ((r, c), (s, d)))
        return None

    def _why_not(self, reason: Reason) -> Why:
        """Whichever propagator noticed it, a clash with one assigned variable is an attack."""
        first, *others = reason.variables
        return self._why(
            reason._replace(rule="attack") if first.assigned and not others else reason
        )

    def _why(self, reason: Reason) -> Why:
        n = self.board.n
        lines = (
            line_through("column" if x in self.problem.dual else "row", (x.index, x.index), n)
            for x in reason.variables
        )
        cells = sorted(self._cell(x, a) for x in reason.variables for a in x.values)
        shared = set[BoardLine]()
        if kind := _SHARED.get(reason.rule):
            shared = {line_through(kind, cell, n) for cell in cells}
        return Why(
            Deduction(reason.rule), tuple(sorted(lines)), tuple(cells), tuple(sorted(shared))
        )

    def _cell(self, variable: Variable, value: int) -> Cell:
        row, column = self.problem.primal(variable, value)
        return row.index, column
