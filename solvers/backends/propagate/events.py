"""What the solver reports as it goes. The search itself never reads a reason."""

from typing import NamedTuple

from nqsolve.solvers.backends.propagate.state import Variable


class Reason(NamedTuple):
    """A rule's name, and the variables whose domains made it apply."""

    rule: str
    variables: tuple[Variable, ...]


class Inconsistent(Exception):
    """No solution lies below this node."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class Listener:
    """This one ignores it all."""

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
