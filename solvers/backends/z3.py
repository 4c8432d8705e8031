"""The SMT solver Z3, with a Boolean for each cell and a cardinality constraint for each group."""

from collections.abc import Iterator, Mapping
from functools import cache

import z3

from nqsolve.board import Board, Cell, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import Task, whole_option
from nqsolve.solvers.model import Model, model_of
from nqsolve.solvers.running.separate import SeparateBackend


class Z3(SeparateBackend):
    """Reading a large model cannot be interrupted, so it has a process of its own."""

    option_names = ("seed", "conflict_limit")

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.parameters = {"random_seed": whole_option(self.options, "seed"), "ctrl_c": False}
        if limit := whole_option(self.options, "conflict_limit"):
            self.parameters["max_conflicts"] = limit

    def prepare(self, board: Board, task: Task) -> None:
        _warm_up()

    def search(self, board: Board, every: bool) -> Iterator[Placement]:
        with self.building():
            if (model := model_of(board, reduced=True)).impossible:
                return
            solver = z3.SolverFor("QF_FD", z3.Context())
            solver.set(**self.parameters)
            solver.from_string("\n".join(model_text(model)))  # far quicker than Python's terms
            queen = {cell: z3.Bool(name_of(cell), solver.ctx) for cell in model.cells}
        while self.satisfiable(solver):
            found = solver.model()
            queens = [cell for cell, variable in queen.items() if z3.is_true(found[variable])]
            yield board.placement_of([*board.queens, *queens])
            if not every or not queens:
                return
            solver.from_string(f"(assert (not (and {' '.join(map(name_of, queens))})))")

    def satisfiable(self, solver: z3.Solver) -> bool:
        answer, effort = solver.check(), dict(iter(solver.statistics()))
        for key in "decisions", "conflicts":
            self.statistics[key] = effort.get(f"sat {key}", 0)
        if answer == z3.unknown:
            raise GaveUp(f"Z3 answered unknown: {solver.reason_unknown()}")
        return bool(answer == z3.sat)


@cache
def _warm_up() -> None:
    """Z3's first search pages in over 20 MB of its code, which is start-up."""
    Z3().count(Board(6))


def name_of(cell: Cell) -> str:
    return f"x{cell[0]}_{cell[1]}"


def model_text(model: Model) -> Iterator[str]:
    yield from (f"(declare-const {name_of(cell)} Bool)" for cell in model.cells)
    for group in model.groups:
        cells = " ".join(map(name_of, group.cells))
        yield f"(assert ((_ at-most {group.most}) {cells} false))"
        if group.least:
            enough = "or" if group.least == 1 else f"(_ at-least {group.least})"
            yield f"(assert ({enough} {cells}))"
    if model.objective is not None and model.at_least is not None:
        # Its coefficients may not be negative, so a negative weight counts for an empty cell.
        weights = model.objective
        goal = max(0, model.at_least - sum(weight for weight in weights.values() if weight < 0))
        sizes = " ".join(str(abs(weight)) for weight in weights.values())
        terms = (f"(not {name_of(c)})" if weights[c] < 0 else name_of(c) for c in weights)
        yield f"(assert ((_ pbge {goal} {sizes} 1) {' '.join(terms)} false))"
