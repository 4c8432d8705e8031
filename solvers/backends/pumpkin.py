"""Pumpkin, a lazy clause generation solver, with three AllDifferent constraints."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from pumpkin_solver import Comparator, Model, Predicate, SatisfactionResult, constraints

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import whole_option
from nqsolve.solvers.running.separate import SeparateBackend


class Pumpkin(SeparateBackend):
    """It holds the GIL, and a model may not change threads, so it has a process of its own."""

    option_names = ("seed", "time_limit")

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.seed = whole_option(self.options, "seed")
        self.seconds = whole_option(self.options, "time_limit") / 1000 or None

    def search(self, board: Board, every: bool) -> Iterator[Placement]:
        with self.building():
            model = Model(seed=self.seed)
            tag = model.new_constraint_tag()
            queens = [model.new_integer_variable(0, board.n - 1) for _ in range(board.n)]

            @cache
            def differs(row: int, column: int) -> Any:
                predicate = Predicate(queens[row], Comparator.NotEqual, column)
                return model.predicate_as_boolean(predicate, tag)

            for slope in 0, 1, -1:
                lines = [queen.offset(slope * row) for row, queen in enumerate(queens)]
                model.add_constraint(constraints.AllDifferent(lines, tag))
            # Its AllDifferent is pairwise, and would not notice a column that no queen can fill.
            for column in range(board.n):
                somewhere = [differs(row, column).negate() for row in range(board.n)]
                model.add_constraint(constraints.Clause(somewhere, tag))
            for row, column in sorted(board.queens):
                model.add_constraint(constraints.Equals([queens[row]], column, tag))
            for row, column in sorted(board.blocked):
                model.add_constraint(constraints.NotEquals([queens[row]], column, tag))
        self.statistics.update(solves=0, nogoods=0)  # its Python API reports no effort
        while solution := self.solve(model):
            yield (placement := tuple(map(solution.int_value, queens)))
            if not every or not placement:
                return
            nogood = [differs(row, column) for row, column in enumerate(placement)]
            model.add_constraint(constraints.Clause(nogood, tag))
            self.statistics["nogoods"] += 1

    def solve(self, model: Any) -> Any:
        self.statistics["solves"] += 1
        match model.satisfy(self.seconds):
            case SatisfactionResult.Satisfiable(solution):
                return solution
            case SatisfactionResult.Unsatisfiable():
                return None
        raise GaveUp("Pumpkin stopped before the end of its search")
