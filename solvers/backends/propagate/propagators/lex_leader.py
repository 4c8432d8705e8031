"""Symmetry breaking: of each class of solutions, keep the first in dictionary order."""

from collections.abc import Mapping

from nqsolve.solvers.backends.propagate.engine import Engine, Propagator
from nqsolve.solvers.backends.propagate.events import Reason
from nqsolve.solvers.backends.propagate.state import Assignment


class LexLeader(Propagator):
    """A solution may not come after its image under one symmetry.

    `images` maps every assignment, in dictionary order, to its image. At the first one where
    the solution and its image differ, the solution must be the one that makes it.
    """

    def __init__(self, images: Mapping[Assignment, Assignment]) -> None:
        self.images = images
        self.on_change = list(dict.fromkeys(x for x, _ in images))

    def propagate(self, engine: Engine) -> None:
        for (x, a), (y, b) in self.images.items():
            if a not in x.values:  # the solution does not make it, so neither may the image
                if b in y.values:
                    engine.prune(y, b, Reason("symmetry", (x,)))
            elif y.values == (b,):  # the image makes it, so the solution must
                for other in x.values:
                    if other != a:
                        engine.prune(x, other, Reason("symmetry", (y,)))
            elif (x, a) != (y, b):
                return  # they may differ here, and then what follows does not matter
