"""The engine changes domains, and runs the propagators that care until nothing changes."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Iterable

from nqsolve.solvers.backends.propagate.events import Inconsistent, Listener, Reason
from nqsolve.solvers.backends.propagate.state import Trail, Variable


class Propagator(ABC):
    on_change: Iterable[Variable] = ()  # it runs when one of these loses a value
    on_assign: Iterable[Variable] = ()  # and when one of these is assigned

    @abstractmethod
    def propagate(self, engine: "Engine") -> None:
        """Remove values through the engine, or raise Inconsistent."""

    def wakes(self, other: "Propagator") -> bool:
        """Whether what this one removes can give `other` new work."""
        return True


class Engine:
    def __init__(self, propagators: list[Propagator], listener: Listener) -> None:
        self.propagators, self.listener, self.trail = propagators, listener, Trail()
        self.statistics: dict[str, int | float] = dict.fromkeys(
            ("nodes", "failures", "checks", "prunings"), 0
        )
        self._queue: deque[Propagator] = deque()
        self._queued: set[Propagator] = set()
        self._running: Propagator | None = None
        self._on_change: dict[Variable, list[Propagator]] = defaultdict(list)
        self._on_assign: dict[Variable, list[Propagator]] = defaultdict(list)
        for propagator in propagators:
            for variable in propagator.on_change:
                self._on_change[variable].append(propagator)
            for variable in propagator.on_assign:
                self._on_assign[variable].append(propagator)

    def assign(self, variable: Variable, value: int) -> None:
        self.trail.change(variable, (value,), assigned=True)
        self.schedule(self._on_assign[variable] + self._on_change[variable])

    def prune(self, variable: Variable, value: int, reason: Reason) -> None:
        """Remove a value by a deduction, which is counted and reported."""
        self.statistics["prunings"] += 1
        self.listener.prune(variable, value, reason)
        self.remove(variable, value)

    def remove(self, variable: Variable, value: int) -> None:
        rest = tuple(other for other in variable.values if other != value)
        self.trail.change(variable, rest, variable.assigned)
        if not rest:
            raise Inconsistent(Reason("empty", (variable,)))
        self.schedule(self._on_change[variable])

    def schedule(self, propagators: Iterable[Propagator]) -> None:
        for waiting in propagators:
            if waiting not in self._queued and (not self._running or self._running.wakes(waiting)):
                self._queue.append(waiting)
                self._queued.add(waiting)

    def fixed_point(self) -> None:
        """Run the queue, first in first out, until it is empty or a propagator fails."""
        try:
            while self._queue:
                self._running = self._queue.popleft()
                self._queued.remove(self._running)
                self._running.propagate(self)
        finally:
            self._running = None
            self._queue.clear()
            self._queued.clear()
