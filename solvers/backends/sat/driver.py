"""Runs a PySAT solver so that it can be stopped, and lists models that differ in their cells."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence

from pysat.solvers import Solver

from nqsolve.solvers.backends.sat.encodings import Clause
from nqsolve.solvers.running.background import streamed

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

# A slice is measured in conflicts, not seconds, so that every run makes the same search.
_SLICE_WORK, _FEWEST_CONFLICTS, _MOST_CONFLICTS = 10_000_000, 10, 3_000


class Driver:
    """A solver with its clauses. Variables 1 to `cells` are cells, and the rest are auxiliary."""

    def __init__(self, name: str, cells: int, clauses: Iterable[Clause]) -> None:
        self._solver, self._cells = Solver(name=name), cells
        self._stopped = threading.Event()
        self._interruptible = not name.startswith("cadical")
        self.statistics: dict[str, int | float] = {}
        added, add = 0, self._solver.solver.add_clause
        for clause in clauses:
            add(clause)
            added += 1
        self._empty = not added
        self._budget = min(_FEWEST_CONFLICTS + _SLICE_WORK // (added + 1), _MOST_CONFLICTS)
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

        if self._empty:  # MapleSAT crashes on a formula with no clause
            return iter([[]])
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
            self._solver.conf_budget(-1 if self._interruptible else self._budget)
            answer: bool | None = self._solver.solve_limited(expect_interrupt=self._interruptible)
            self.statistics.update(self._solver.accum_stats())
            if answer is not None:
                return answer
        return False
