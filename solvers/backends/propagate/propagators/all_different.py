"""AllDifferent, made domain consistent by a matching between variables and values.

A Hall set is k variables with only k values between them. They need all of those values, so
no other variable can have one. With fewer than k values, there is no solution.
"""

from collections.abc import Mapping

from nqsolve.solvers.backends.propagate.engine import Engine, Propagator
from nqsolve.solvers.backends.propagate.events import Inconsistent, Reason
from nqsolve.solvers.backends.propagate.state import Variable

Matching = dict[int, Variable]  # the variable that holds each value


class AllDifferent(Propagator):
    """Each variable plus its offset differs from all the others."""

    def __init__(self, name: str, offsets: Mapping[Variable, int]) -> None:
        self.name, self.offsets = name, offsets
        self.on_change = list(offsets)

    def propagate(self, engine: Engine) -> None:
        matching: Matching = {}
        for x in sorted(self.offsets, key=lambda x: len(x.values)):
            visited: list[Variable] = []
            if not self.augment(x, matching, visited):
                raise Inconsistent(Reason(self.name, tuple(visited)))
        hall_sets = (self.hall_set(x, matching) for x in matching.values())
        for hall in sorted(filter(None, hall_sets), key=len):  # the simplest reason first
            taken = {value for value, x in matching.items() if x in hall}
            for x, offset in self.offsets.items():
                for a in x.values:
                    if a + offset in taken and x not in hall:
                        engine.prune(x, a, Reason(self.name, tuple(hall)))

    def augment(self, x: Variable, matching: Matching, visited: list[Variable]) -> bool:
        """Match x to a free value, or to one whose holder can move to another."""
        visited.append(x)
        for value in sorted(self.shifted(x), key=lambda value: value in matching):
            holder = matching.get(value)
            if not holder or (holder not in visited and self.augment(holder, matching, visited)):
                matching[value] = x
                return True
        return False

    def hall_set(self, x: Variable, matching: Matching) -> list[Variable]:
        """x, the holders of its values, theirs, and so on. Empty if that meets a free value."""
        reached = [x]
        for y in reached:  # the list grows as it is walked
            for value in self.shifted(y):
                if value not in matching:
                    return []
                if matching[value] not in reached:
                    reached.append(matching[value])
        return reached

    def shifted(self, x: Variable) -> list[int]:
        return [a + self.offsets[x] for a in x.values]

    def wakes(self, other: Propagator) -> bool:
        return other is not self  # one run removes all that it can
