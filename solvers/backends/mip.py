"""Integer programming, on the SCIP and HiGHS solvers that OR-Tools ships."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from ortools.linear_solver.pywraplp import Solver  # type: ignore[import-untyped]

from nqsolve.board import Board, Cell, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import Backend, Task
from nqsolve.solvers.running.background import awaited


class ScipMip(Backend):
    engine = "SCIP"
    # By default SCIP takes Ctrl-C for itself, and says so on standard output.
    # With no presolving at all, it fails on some infeasible boards with an "invalid status".
    parameters = "misc/catchctrlc = FALSE\npresolving/maxrounds = 1\nseparating/maxroundsroot = 0"

    def prepare(self, board: Board, task: Task) -> None:
        _warm_up(type(self))

    def model(self, solver: Any, board: Board) -> dict[Cell, Any]:
        n, cells, lines = board.n, {}, defaultdict(list)
        for r in range(n):
            for c in range(n):
                cells[r, c] = solver.IntVar(0, int((r, c) not in board.blocked), "")
                for line in ("row", r), ("column", c), ("rising", r + c), ("falling", r - c):
                    lines[line].append(cells[r, c])
        for (kind, _), variables in lines.items():
            _bound(solver, 1 if kind in ("row", "column") else 0, variables, 1)
        for cell in sorted(board.queens):
            _bound(solver, 1, [cells[cell]], 1)
        return cells

    def solutions(self, board: Board) -> Iterator[Placement]:
        if board.n == 0:
            yield ()
            return
        with self.building():
            solver = Solver.CreateSolver(self.engine)
            solver.SetSolverSpecificParametersAsString(self.parameters)
            cells = self.model(solver, board)
        size = {"variables": solver.NumVariables(), "constraints": solver.NumConstraints()}
        self.statistics.update(size, cuts=0, nodes=0)
        while (status := self.solve(solver)) != Solver.INFEASIBLE:
            if status not in (Solver.OPTIMAL, Solver.FEASIBLE):
                raise GaveUp(f"{self.engine} stopped with status {status}")
            self.statistics["nodes"] += solver.nodes()
            queens = [cell for cell, variable in cells.items() if variable.solution_value() > 0.5]
            yield tuple(column for _, column in queens)
            _bound(solver, 0, [cells[cell] for cell in queens], board.n - 1)  # not these n again
            self.statistics["cuts"] += 1
        self.statistics["nodes"] += max(0, solver.nodes())

    def solve(self, solver: Any) -> int:
        return int(awaited(solver.Solve, solver.InterruptSolve))


class HighsMip(ScipMip):
    engine = "HIGHS"
    parameters = "output_flag=false"  # or it prints a banner on standard output
    first_milliseconds = 8_000

    def solve(self, solver: Any) -> int:
        """HiGHS cannot be interrupted. Growing time limits end a solve that was left behind."""
        for attempt in range(9):
            solver.SetTimeLimit(self.first_milliseconds * 4**attempt)
            status = int(awaited(solver.Solve))
            if status in (Solver.OPTIMAL, Solver.FEASIBLE, Solver.INFEASIBLE):
                break
        return status


@cache
def _warm_up(kind: type[ScipMip]) -> None:
    """A solver's first solves page in tens of megabytes of its code, which is start-up."""
    kind().count(Board(6))


def _bound(solver: Any, low: int, variables: list[Any], high: int) -> None:
    constraint = solver.Constraint(low, high)
    for variable in variables:
        constraint.SetCoefficient(variable, 1)
