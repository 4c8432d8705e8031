"""Runs a CP-SAT model so that an unfinished search cannot look finished."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import ClassVar

from google.protobuf import text_encoding, text_format
from ortools.sat import sat_parameters_pb2
from ortools.sat.python import cp_model

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.interface import Backend, Task, closing_search
from nqsolve.solvers.running.background import streamed
from nqsolve.wording import quoted

Model = tuple[cp_model.CpModel, Sequence[cp_model.LinearExprT]]
"""A model, and an expression for the column of each row."""

Parameters = dict[str, object]

SAFE = {
    "num_workers": 1,  # with more, enumeration loses and repeats solutions and reports OPTIMAL
    "catch_sigint_signal": False,  # or it swallows Ctrl-C, and aborts when run on a thread
    "log_to_stdout": False,
}


class CpSatBackend(Backend):
    option_names = None
    tuning: ClassVar[Parameters] = {}

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self._overrides = _parameter_text(self.options)

    @abstractmethod
    def model(self, board: Board) -> Model: ...

    def prepare(self, board: Board, task: Task) -> None:
        _warm_up()

    def solutions(self, board: Board) -> Iterator[Placement]:
        return self.search(board, self.tuning)

    def first(self, board: Board) -> Placement | None:
        return self.search_one(board, self.tuning)

    def search_one(self, board: Board, tuning: Parameters) -> Placement | None:
        with closing_search(self.search(board, tuning, every=False)) as found:
            return next(found, None)

    def search(self, board: Board, tuning: Parameters, every: bool = True) -> Iterator[Placement]:
        with self.building():
            model = self.model(board)
        yield from self.solve(model, tuning, every)

    def solve(self, model: Model, tuning: Parameters, every: bool) -> Iterator[Placement]:
        solver = cp_model.CpSolver()
        for name, value in {**SAFE, "enumerate_all_solutions": every, **tuning}.items():
            setattr(solver.parameters, name, value)
        solver.parameters.merge_text_format(self._overrides)

        def work(emit: Callable[[Placement], None]) -> None:
            status = solver.solve(model[0], _Collector(model[1], emit) if every else None)
            effort = {"branches": solver.num_branches, "conflicts": solver.num_conflicts}
            for name, amount in effort.items():
                self.statistics[name] = self.statistics.get(name, 0) + amount
            if status == cp_model.MODEL_INVALID:
                raise InputError(f"CP-SAT refused its parameters: {solver.solution_info()}")
            if not every and status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
                emit(tuple(map(solver.value, model[1])))
            elif status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
                raise GaveUp(f"CP-SAT stopped with status {solver.status_name(status)}")
            elif every and status == cp_model.OPTIMAL and _ends_early(solver):
                raise GaveUp("its parameters tell CP-SAT to stop at the first solution")

        # Only a caller that has left stops the search, so a status after a stop is never read.
        return streamed(work, solver.stop_search)


class _Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self, columns: Sequence[cp_model.LinearExprT], emit: Callable[[Placement], None]):
        super().__init__()
        self._columns, self._emit = columns, emit

    def on_solution_callback(self) -> None:
        self._emit(tuple(map(self.value, self._columns)))


@cache
def _warm_up() -> None:
    """CP-SAT's first solve in a process takes milliseconds longer than its later ones."""
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    model.add_all_different(model.new_int_var(0, 3, "") for _ in range(4))
    for name, value in SAFE.items():
        setattr(solver.parameters, name, value)
    solver.solve(model)


def _ends_early(solver: cp_model.CpSolver) -> bool:
    parameters = solver.parameters
    return parameters.stop_after_first_solution or not parameters.enumerate_all_solutions


def _parameter_text(options: Mapping[str, str]) -> str:
    """Users' parameters in CP-SAT's text format, checked by protobuf's own parser."""
    parameters = sat_parameters_pb2.SatParameters()
    for name, value in options.items():
        field = parameters.DESCRIPTOR.fields_by_name.get(name)
        if field is None:
            raise InputError(f"CP-SAT has no parameter {quoted(name)}")
        if field.type == field.TYPE_STRING:
            text = '"' + text_encoding.CEscape(value.encode(errors="replace"), False) + '"'
        else:
            text = value.upper() if field.type == field.TYPE_ENUM else value
        try:
            text_format.Merge(f"{name}: {text}", parameters)
        except text_format.ParseError:
            raise InputError(f"{quoted(value)} is not a value for CP-SAT's {name}") from None
    return text_format.MessageToString(parameters)
