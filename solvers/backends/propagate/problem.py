"""What a model hands to the search."""

from collections.abc import Callable
from dataclasses import dataclass, field

from nqsolve.solvers.backends.propagate.engine import Engine, Propagator
from nqsolve.solvers.backends.propagate.events import Reason
from nqsolve.solvers.backends.propagate.propagators.pairs import Relation
from nqsolve.solvers.backends.propagate.state import Assignment, Variable

Objection = Callable[[Engine, Variable, int], Reason | None]
"""A test that a value must pass before it gets a node."""


@dataclass
class Problem:
    variables: list[Variable]  # a solution is their values
    allowed: Relation  # the constraint between each pair of them
    given: list[Variable]  # these have one value, and are assigned at the root
    dual: list[Variable] = field(default_factory=list)  # dual[j] = i means variables[i] = j
    propagators: list[Propagator] = field(default_factory=list)
    objection: Objection = lambda engine, variable, value: None

    def primal(self, variable: Variable, value: int) -> Assignment:
        """The same decision, as one about `variables`."""
        if variable is self.variables[variable.index]:
            return variable, value
        return self.variables[value], variable.index
