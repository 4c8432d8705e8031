"""Runs a CP-SAT model so that an unfinished search cannot look finished."""

import threading
import time
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import takewhile
from math import floor

from google.protobuf import text_encoding, text_format
from ortools.sat.python import cp_model
from ortools.sat.sat_parameters_pb2 import SatParameters

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.backends.cpsat.parts import (
    Emit,
    in_parallel,
    is_symmetric,
    split,
    split_by_orbits,
)
from nqsolve.solvers.interface import Backend, Task, closing_search
from nqsolve.solvers.running.background import streamed
from nqsolve.wording import quoted

Reading = Callable[[cp_model.CpSolver | cp_model.CpSolverSolutionCallback], Placement]
Posted = tuple[cp_model.CpModel, Reading]
"""A model, and how to read a placement from one of its solutions."""

Parameters = dict[str, object]

SAFE = {
    "num_workers": 1,  # with more, enumeration loses and repeats solutions and reports OPTIMAL
    "catch_sigint_signal": False,  # or it swallows Ctrl-C, and aborts when run on a thread
    "log_to_stdout": False,
}
_GATHER_SECONDS = 0.005
_LARGEST_SHARED = 64  # above this, a model for each thread takes too much memory


class CpSatBackend(Backend):
    option_names = None

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        passed_on = {k: v for k, v in self.options.items() if k not in ("order", "value")}
        self._overrides = parameters_of(passed_on)
        self._solvers: set[cp_model.CpSolver] = set()
        self._stopped, self._lock = threading.Event(), threading.Lock()

    @abstractmethod
    def model(self, board: Board, every: bool) -> Posted: ...

    def tuning(self, board: Board, every: bool) -> Parameters:
        return {}

    def gains_by_splitting(self, board: Board) -> bool:
        """Whether it is quicker in parts even on one thread."""
        return False

    def prepare(self, board: Board, task: Task) -> None:
        _warm_up()

    def unsound(self, task: Task) -> str | None:
        return None if task is Task.FIRST else doubt_about(self._overrides)

    def solutions(self, board: Board) -> Iterator[Placement]:
        return self._search(board, self._parts(board))

    def representatives(self, board: Board) -> Iterator[Placement]:
        parts = split_by_orbits(board) if is_symmetric(board) else self._parts(board)
        return self._search(board, parts)

    def count(self, board: Board) -> int:
        with closing_search(self._search(board, self._parts(board), in_order=False)) as found:
            for _ in found:
                self.seen += 1
        return self.seen

    def first(self, board: Board) -> Placement | None:
        with closing_search(self._search(board, [board], every=False)) as found:
            return next(found, None)

    def improvements(self, board: Board) -> Iterator[Placement]:
        return self._search(board, [board], every=False)

    def _threads(self, board: Board) -> int:
        if not board.is_classic:  # the parts take for granted one queen in each row, and no walls
            return 1
        return self.jobs if board.n - len(board.queens) > 8 and board.n <= _LARGEST_SHARED else 1

    def _parts(self, board: Board) -> Iterable[Board]:
        splits = self._threads(board) > 1 or self.gains_by_splitting(board)
        return split(board) if splits and board.is_classic else [board]

    def _search(
        self, board: Board, parts: Iterable[Board], every: bool = True, in_order: bool = True
    ) -> Iterator[Placement]:
        solve = partial(self._solve, tuning=self.tuning(board, every), every=every)
        threads = self._threads(board) if every else 1
        self._stopped.clear()

        def work(emit: Emit) -> None:
            if threads == 1:
                for part in takewhile(lambda _: not self._stopped.is_set(), parts):
                    solve(part, emit)
                return
            shared = list(parts)
            if len(shared) < 2 * threads:  # too few to keep every thread busy
                shared = [smaller for part in shared for smaller in split(part)]
            in_parallel(solve, shared, emit, threads, in_order)

        # Only a caller that has left stops the search, so a status after a stop is never read.
        with closing_search(streamed(work, self._stop)) as found:
            for item in found:
                if isinstance(item, Exception):
                    raise item
                yield from item

    def _stop(self) -> None:
        self._stopped.set()
        for solver in self._solvers.copy():
            solver.stop_search()

    def _solve(self, part: Board, emit: Emit, tuning: Parameters, every: bool) -> None:
        with self._lock, self.building():
            if self._stopped.is_set():
                return
            model, read = self.model(part, every)
        solver = cp_model.CpSolver()
        for name, value in {**SAFE, "enumerate_all_solutions": every, **tuning}.items():
            setattr(solver.parameters, name, value)
        solver.parameters.merge_text_format(text_format.MessageToString(self._overrides))
        self._solvers.add(solver)
        collector = _Collector(read, emit, 0 if part.optimises else _GATHER_SECONDS)
        if part.optimises:
            solver.best_bound_callback = lambda bound: setattr(self, "bound", floor(bound + 1e-6))
        status = solver.solve(model, collector if every or part.optimises else None)
        collector.flush()
        self._solvers.discard(solver)
        effort = {"branches": solver.num_branches, "conflicts": solver.num_conflicts}
        with self._lock:
            for name, amount in effort.items():
                self.statistics[name] = self.statistics.get(name, 0) + amount
        if status == cp_model.MODEL_INVALID:
            raise InputError(f"CP-SAT refused its parameters: {solver.solution_info()}")
        if not (every or part.optimises) and status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            emit([read(solver)])
        elif status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
            raise GaveUp(f"CP-SAT stopped with status {solver.status_name(status)}")
        elif every and status == cp_model.OPTIMAL and _ends_early(solver):
            raise GaveUp("its parameters tell CP-SAT to stop at the first solution")


class _Collector(cp_model.CpSolverSolutionCallback):
    """Solutions that come quickly are passed on together, since waking a thread is slow."""

    def __init__(self, read: Reading, emit: Emit, patience: float):
        super().__init__()
        self._read, self._emit, self._patience = read, emit, patience
        self._found: list[Placement] = []
        self._due = 0.0

    def on_solution_callback(self) -> None:
        self._found.append(self._read(self))
        if time.monotonic() >= self._due:
            self.flush()

    def flush(self) -> None:
        found, self._found = self._found, []
        if found:
            self._emit(found)
        self._due = time.monotonic() + self._patience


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


# These change the order or the cost of the search, or stop it with a status that says so.
_HARMLESS = {
    *("name", "random_seed", "log_search_progress", "log_to_stdout", "log_to_response"),
    *("max_time_in_seconds", "max_deterministic_time", "max_number_of_conflicts"),
    *("max_memory_in_mb", "stop_after_first_solution", "enumerate_all_solutions"),
    *("search_branching", "randomize_search", "search_random_variable_pool_size"),
    *("preferred_variable_order", "initial_polarity", "use_phase_saving", "use_erwa_heuristic"),
    *("random_polarity_ratio", "random_branches_ratio", "variable_activity_decay"),
    *("permute_variable_randomly", "permute_presolve_constraint_order"),
    *("restart_algorithms", "default_restart_algorithms", "restart_period"),
    *("minimization_algorithm", "binary_minimization_algorithm"),
    *("subsumption_during_conflict_analysis", "clause_cleanup_period", "clause_cleanup_lbd_bound"),
    *("cp_model_presolve", "cp_model_probing_level", "symmetry_level", "linearization_level"),
    *("use_sat_inprocessing", "expand_alldiff_constraints", "max_alldiff_domain_size"),
}
_HARMLESS_AT = {"num_workers": 1, "num_search_workers": 1}
_HARMLESS_AT["keep_all_feasible_solutions_in_presolve"] = True


def parameters_of(options: Mapping[str, str]) -> SatParameters:
    """Checked by protobuf's own parser."""
    parameters = SatParameters()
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
    return parameters


def doubt_about(parameters: SatParameters) -> str | None:
    """Why an enumeration with these parameters cannot be trusted, or None if it can."""
    for field, value in parameters.ListFields():
        if field.name in _HARMLESS_AT and value != _HARMLESS_AT[field.name]:
            return f"with that {field.name}, CP-SAT loses solutions and still reports success"
        if field.name not in _HARMLESS | _HARMLESS_AT.keys():
            return f"CP-SAT is not known to list every solution once when {field.name} is set"
    return None
