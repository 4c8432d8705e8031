"""Runs a PySAT solver so that it can be stopped, and lists models that differ in their cells."""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from pysat.solvers import Solver

from nqsolve.errors import InputError, quoted
from nqsolve.solvers.running.background import streamed
from nqsolve.solvers.sat.encodings import Clause

# Lingeling takes no budget, and Kissat aborts the process if a clause is added after a solve.
SOLVERS = (
    "cadical195",
    "cadical153",
    "cadical300",
    "glucose3",
    "glucose4",
    "glucose42",
    "maplechrono",
    "maplecm",
    "maplesat",
    "minisat22",
)

_SLICE_SECONDS = 0.1
_MOST_CONFLICTS = 5_000


def solver_named(name: str) -> str:
    if name.lower() not in SOLVERS:
        raise InputError(f"sat has no solver {quoted(name)} (it has: {', '.join(SOLVERS)})")
    return name.lower()


class Driver:
    """A solver with its clauses. Variables 1 to `cells` are cells, and the rest are auxiliary."""

    def __init__(self, name: str, cells: int, clauses: Iterable[Clause]) -> None:
        self._solver, self._cells = Solver(name=name), cells
        self._stopped = threading.Event()
        self._budget = 20
        self._interruptible = not name.startswith("cadical")
        self.statistics: dict[str, int | float] = {}
        added, add = 0, self._solver.solver.add_clause
        for clause in clauses:
            add(clause)
            added += 1
        self.statistics.update(variables=max(cells, self._solver.nof_vars()), clauses=added)
        self.statistics.update(self._solver.accum_stats())

    def models(self, every: bool) -> Iterator[list[int]]:
        """The true cell variables of each model, or of the first one."""

        def work(emit: Callable[[list[int]], None]) -> None:
            while self._satisfiable():
                model: Sequence[int] = self._solver.get_model()
                true = [literal for literal in model[: self._cells] if literal > 0]
                emit(true)
                if not every or not true:
                    return
                # The library's own enumeration repeats a board for each way to set the rest.
                self._solver.add_clause([-literal for literal in true])

        # On the main thread, PySAT takes over SIGINT and jumps out of the solver's C++ frames.
        return streamed(work, self._stop)

    def _stop(self) -> None:
        self._stopped.set()
        if self._interruptible:
            self._solver.interrupt()

    def _satisfiable(self) -> bool:
        """CaDiCaL holds the GIL and cannot be interrupted, so it works in short slices.

        False also ends a stopped search, which only a caller that has left can cause.
        """
        while not self._stopped.is_set():
            start = time.perf_counter()
            self._solver.conf_budget(-1 if self._interruptible else self._budget)
            answer: bool | None = self._solver.solve_limited(expect_interrupt=self._interruptible)
            self.statistics.update(self._solver.accum_stats())
            if answer is not None:
                return answer
            quick = time.perf_counter() - start < _SLICE_SECONDS
            self._budget = (
                min(self._budget * 3 // 2, _MOST_CONFLICTS) if quick else self._budget // 2 + 2
            )
        return False
