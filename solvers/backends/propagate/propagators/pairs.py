"""Three ways to enforce one constraint between every pair of variables, weakest first."""

from collections.abc import Callable, Sequence

from nqsolve.solvers.backends.propagate.engine import Engine, Propagator
from nqsolve.solvers.backends.propagate.events import Reason
from nqsolve.solvers.backends.propagate.state import Variable

Relation = Callable[[Variable, int, Variable, int], bool]
"""Whether x = a can go with y = b."""


def check(engine: Engine, allowed: Relation, x: Variable, a: int, y: Variable, b: int) -> bool:
    engine.statistics["checks"] += 1
    return allowed(x, a, y, b)


class BackwardCheck:
    """No propagation: a value is tested, when its turn comes, against the assigned variables."""

    def __init__(self, variables: Sequence[Variable], allowed: Relation) -> None:
        self.variables, self.allowed = variables, allowed

    def __call__(self, engine: Engine, x: Variable, a: int) -> Reason | None:
        for y in self.variables:
            if y.assigned and not check(engine, self.allowed, x, a, y, y.values[0]):
                return Reason("support", (y,))
        return None


class ForwardCheck(Propagator):
    """Once y is assigned, the unassigned variables lose the values that clash with it."""

    def __init__(self, y: Variable, variables: Sequence[Variable], allowed: Relation) -> None:
        self.y, self.variables, self.allowed = y, variables, allowed
        self.on_assign = [y]

    def propagate(self, engine: Engine) -> None:
        y = self.y
        for x in self.variables:
            if not x.assigned:
                for a in x.values:
                    if not check(engine, self.allowed, x, a, y, y.values[0]):
                        engine.prune(x, a, Reason("support", (y,)))


class Arc(Propagator):
    """Each value of x needs a support in y. With the engine's queue, this is AC-3."""

    def __init__(self, x: Variable, y: Variable, allowed: Relation) -> None:
        self.x, self.y, self.allowed = x, y, allowed
        self.on_change = [y]

    def propagate(self, engine: Engine) -> None:
        x, y = self.x, self.y
        for a in x.values:
            if not any(check(engine, self.allowed, x, a, y, b) for b in y.values):
                engine.prune(x, a, Reason("support", (y,)))

    def wakes(self, other: Propagator) -> bool:
        # A value with no support in y supported nothing in y, so the reverse arc can rest.
        return not (isinstance(other, Arc) and other.x is self.y)
