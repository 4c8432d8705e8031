"""The SMT solver Z3, with a Boolean for each cell and a cardinality constraint for each line."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, partial

import z3

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import Task, whole_option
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
        rows = range(board.n)
        with self.building():
            solver = z3.SolverFor("QF_FD", z3.Context())
            solver.set(**self.parameters)
            solver.from_string("\n".join(model_text(board)))  # far quicker than Python's terms
            cells = [[z3.Bool(f"x{row}_{column}", solver.ctx) for column in rows] for row in rows]
        while self.satisfiable(solver):
            placement = tuple(map(partial(queen_among, solver.model()), cells))
            yield placement
            if not every or not placement:
                return
            others = " ".join(f"(not x{row}_{column})" for row, column in enumerate(placement))
            solver.from_string(f"(assert (or {others}))")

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


def queen_among(model: z3.ModelRef, cells: list[z3.BoolRef]) -> int:
    return next(column for column, cell in enumerate(cells) if z3.is_true(model.eval(cell)))


def model_text(board: Board) -> Iterator[str]:
    lines = defaultdict(list)
    for r in range(board.n):
        for c in range(board.n):
            yield f"(declare-const x{r}_{c} Bool)"
            for line in ("row", r), ("column", c), ("rising", r + c), ("falling", r - c):
                lines[line].append(f"x{r}_{c}")
    for (kind, _), cells in lines.items():
        yield f"(assert ((_ at-most 1) {' '.join(cells)}))"
        if kind in ("row", "column"):
            yield f"(assert (or {' '.join(cells)}))"
    yield from (f"(assert x{row}_{column})" for row, column in sorted(board.queens))
    yield from (f"(assert (not x{row}_{column}))" for row, column in sorted(board.blocked))
