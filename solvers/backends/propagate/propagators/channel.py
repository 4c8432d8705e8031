"""The link between a permutation and its inverse: x[i] = j exactly when y[j] = i."""

from collections.abc import Sequence

from nqsolve.solvers.backends.propagate.engine import Engine, Propagator
from nqsolve.solvers.backends.propagate.events import Reason
from nqsolve.solvers.backends.propagate.state import Variable


class Channel(Propagator):
    """Keeps the dual variables in step, so that a value which no variable can take is noticed."""

    def __init__(self, primal: Sequence[Variable], dual: Sequence[Variable]) -> None:
        self.primal, self.dual = primal, dual
        self.on_change = primal

    def propagate(self, engine: Engine) -> None:
        for j, y in enumerate(self.dual):
            for i in y.values:
                if j not in self.primal[i].values:
                    engine.remove(y, i)  # a copy of a removal, so it is not counted again
                elif self.primal[i].assigned and not y.assigned:
                    engine.assign(y, i)
                    break


class LastPlace(Propagator):
    """The way back: if only x[i] can still take the value j, it must."""

    def __init__(self, y: Variable, primal: Sequence[Variable]) -> None:
        self.y, self.primal = y, primal
        self.on_change = [y]

    def propagate(self, engine: Engine) -> None:
        if len(self.y.values) == 1:
            x, j = self.primal[self.y.values[0]], self.y.index
            if j in x.values:  # if not, the channel is about to fail
                for a in x.values:
                    if a != j:
                        engine.prune(x, a, Reason("last-cell", (self.y,)))
