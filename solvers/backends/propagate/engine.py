"""Variables, the trail that undoes their changes, and the queue that runs the propagators."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Iterable
from typing import NamedTuple


class Variable:
    """A domain: the values that are still possible, in ascending order."""

    def __init__(self, index: int, values: Iterable[int]) -> None:
        self.index = index
        self.values = tuple(sorted(values))
        self.assigned = False  # a variable can be down to one value before the search gets to it
        self.culprits: tuple[Variable, ...] = ()  # the variables that took values from it
        self.weight = 1  # one more for each failure; backing up does not undo it


Assignment = tuple[Variable, int]


class Trail:
    """A stack of old domains. A node costs only as much as it changes."""

    def __init__(self) -> None:
        self._old: list[tuple[Variable, tuple[int, ...], bool, tuple[Variable, ...]]] = []
        self._marks: list[int] = []

    def keep(self, variable: Variable) -> None:
        """Call it before each change."""
        self._old.append((variable, variable.values, variable.assigned, variable.culprits))

    def save(self) -> None:
        self._marks.append(len(self._old))

    def restore(self) -> None:
        """Undo every change since the latest `save`."""
        mark = self._marks.pop()
        while len(self._old) > mark:
            x, values, assigned, culprits = self._old.pop()
            x.values, x.assigned, x.culprits = values, assigned, culprits


class Reason(NamedTuple):
    """A rule's name, and the variables whose domains made it apply."""

    rule: str
    variables: tuple[Variable, ...]


class Inconsistent(Exception):
    """No solution lies below this node."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Listener:
    """It hears of each step. This one ignores them all."""

    def branch(self, variable: Variable, value: int, last: bool) -> None:
        """The search goes down to a new node. `last` says that no other value is left to try."""

    def backtrack(self) -> None:
        """It goes back up."""

    def reject(self, variable: Variable, value: int, reason: Reason) -> None:
        """A value clashes with an earlier assignment, so it gets no node."""

    def prune(self, variable: Variable, value: int, reason: Reason) -> None:
        """A propagator removes a value."""

    def fail(self, reason: Reason) -> None:
        """The node is a failure."""

    def jump(self, conflict_set: Iterable[Variable]) -> None:
        """The search goes straight back to the latest of these."""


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
        self.trail.keep(variable)
        variable.values, variable.assigned = (value,), True
        self.schedule(self._on_assign[variable] + self._on_change[variable])

    def prune(self, variable: Variable, value: int, reason: Reason) -> None:
        """Remove a value by a deduction, which is counted and reported."""
        self.statistics["prunings"] += 1
        self.listener.prune(variable, value, reason)
        self.remove(variable, value, reason.variables)

    def remove(self, variable: Variable, value: int, culprits: tuple[Variable, ...] = ()) -> None:
        self.trail.keep(variable)
        variable.values = tuple(other for other in variable.values if other != value)
        variable.culprits += culprits
        if not variable.values:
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
