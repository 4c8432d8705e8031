"""Integer programming, on the SCIP and HiGHS solvers that OR-Tools ships."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from ortools.linear_solver.pywraplp import MPSolverParameters, Solver  # type: ignore[import-untyped]

from nqsolve.board import Board, Cell, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import Backend, Task
from nqsolve.solvers.model import Model, model_of
from nqsolve.solvers.running.background import awaited


class ScipMip(Backend):
    engine = "SCIP"
    # By default SCIP takes Ctrl-C for itself, and says so on standard output.
    # With no presolving at all, it fails on some infeasible boards with an "invalid status".
    parameters = "misc/catchctrlc = FALSE\npresolving/maxrounds = 1\nseparating/maxroundsroot = 0"

    def prepare(self, board: Board, task: Task) -> None:
        _warm_up(type(self))

    def post(self, model: Model) -> tuple[Any, dict[Cell, Any]]:
        solver = Solver.CreateSolver(self.engine)
        solver.SetSolverSpecificParametersAsString(self.parameters)
        queen = {cell: solver.BoolVar("") for cell in model.cells}
        for group in model.groups:
            _set(solver.Constraint(group.least, group.most), ((queen[c], 1) for c in group.cells))
        if model.objective and model.at_least is not None:
            weight = solver.Constraint(model.at_least - 0.5, solver.infinity())
            _set(weight, ((queen[cell], value) for cell, value in model.objective.items()))
        size = {"variables": solver.NumVariables(), "constraints": solver.NumConstraints()}
        self.statistics.update(size, cuts=0, nodes=0)
        return solver, queen

    def solutions(self, board: Board) -> Iterator[Placement]:
        if board.n == 0:
            yield ()
            return
        with self.building():
            solver, queen = self.post(model_of(board))
        while (queens := self.queens(solver, queen)) is not None:
            yield board.placement_of(queens)
            if not queens:
                return
            _set(solver.Constraint(0, len(queens) - 1), ((queen[cell], 1) for cell in queens))
            self.statistics["cuts"] += 1  # not these queens again

    def improvements(self, board: Board) -> Iterator[Placement]:
        with self.building():
            solver, queen = self.post(model := model_of(board))
        # It shows nothing until it has finished, so any placement comes first.
        if (queens := self.queens(solver, queen)) is not None and model.objective:
            yield board.placement_of(queens)
            _set(solver.Objective(), ((queen[c], value) for c, value in model.objective.items()))
            solver.Objective().SetMaximization()
            if (queens := self.queens(solver, queen)) is None:
                raise GaveUp(
                    f"{self.engine} found a placement, and then called the board infeasible"
                )
            yield board.placement_of(queens)

    def queens(self, solver: Any, queen: dict[Cell, Any]) -> list[Cell] | None:
        if (status := self.solve(solver)) not in (Solver.OPTIMAL, Solver.INFEASIBLE):
            raise GaveUp(f"{self.engine} stopped with status {status}")
        self.statistics["nodes"] += max(0, solver.nodes())
        if status == Solver.INFEASIBLE:
            return None
        return [cell for cell, variable in queen.items() if variable.solution_value() > 0.5]

    def solve(self, solver: Any) -> int:
        exact = MPSolverParameters()
        exact.SetDoubleParam(exact.RELATIVE_MIP_GAP, 0)  # by default, 0.01% short is "optimal"
        return int(awaited(lambda: solver.Solve(exact), solver.InterruptSolve))


class HighsMip(ScipMip):
    engine = "HIGHS"
    # By default it prints a banner on standard output, and calls 0.01% short "optimal".
    parameters = "output_flag=false\nmip_rel_gap=0"
    first_milliseconds = 8_000

    def solve(self, solver: Any) -> int:
        """HiGHS cannot be interrupted. Growing time limits end a solve that was left behind."""
        for attempt in range(9):
            solver.SetTimeLimit(self.first_milliseconds * 4**attempt)
            status = int(awaited(solver.Solve))
            if status in (Solver.OPTIMAL, Solver.INFEASIBLE):
                break
        return status


@cache
def _warm_up(kind: type[ScipMip]) -> None:
    """A solver's first solves page in tens of megabytes of its code, which is start-up."""
    kind().count(Board(6))


def _set(row: Any, terms: Iterable[tuple[Any, int]]) -> None:
    for variable, coefficient in terms:
        row.SetCoefficient(variable, coefficient)
