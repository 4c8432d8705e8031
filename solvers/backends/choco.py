"""Choco, a classic propagation solver, with three AllDifferent constraints."""

from collections.abc import Iterator, Mapping
from typing import Any

from pychoco import Model
from pychoco import backend as choco_api
from pychoco.search.search_strategies import SearchStrategies

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import named_option, whole_option
from nqsolve.solvers.running.separate import SeparateBackend

CONSISTENCIES = {"neq": "NEQS", "bc": "BC", "ac": "AC", "adaptive": "DEFAULT"}
# The solver's own methods of these names print debugging text.
SEARCHES = {
    "smallest": SearchStrategies.set_min_dom_lb_search,
    "rows": SearchStrategies.set_input_order_lb_search,
    "weighted": SearchStrategies.set_dom_over_w_deg_search,
    "history": SearchStrategies.set_conflict_history_search,
    "failure-rate": SearchStrategies.set_failure_rate_based_search,
}


class Choco(SeparateBackend):
    """It holds the GIL, and cannot carry on after a limit, so it has a process of its own."""

    option_names = ("consistency", "search", "node_limit")

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.consistency = named_option(self.options, "consistency", CONSISTENCIES)
        self.strategy = named_option(self.options, "search", SEARCHES)
        self.node_limit = whole_option(self.options, "node_limit")

    def model(self, board: Board) -> tuple[Any, list[Any]]:
        model = Model()
        queens = [model.intvar(0, board.n - 1, bounded_domain=False) for _ in range(board.n)]
        for slope in 0, 1, -1:
            lines = [model.int_offset_view(queen, slope * row) for row, queen in enumerate(queens)]
            model.all_different(lines, CONSISTENCIES[self.consistency]).post()
        for cells, relation in (board.queens, "="), (board.blocked, "!="):
            for row, column in sorted(cells):
                model.arithm(queens[row], relation, column).post()
        return model, queens

    def search(self, board: Board, every: bool) -> Iterator[Placement]:
        if board.n == 0:  # AllDifferent needs a variable
            yield ()
            return
        with self.building():
            model, queens = self.model(board)
            solver = model.get_solver()
            SEARCHES[self.strategy](solver, *queens)
        limit = self.node_limit or None
        while self.solve(solver, limit):
            yield tuple(queen.get_value() for queen in queens)
            if not every:
                return
            limit = None  # the solver keeps a limit once it has been given
        if solver.get_search_state() != "TERMINATED":
            raise GaveUp("Choco stopped before the end of its search")

    def solve(self, solver: Any, node_limit: int | None) -> bool:
        found: bool = solver.solve(node_limit=node_limit)
        # In pychoco 0.4, the solver's own get_node_count gives the time.
        nodes = choco_api.get_node_count(solver._handle)
        self.statistics.update(nodes=nodes, failures=solver.get_fail_count())
        return found
