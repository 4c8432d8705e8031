"""The constraints, weakest first. Each removes the values that it can prove to be useless."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from nqsolve.solvers.backends.propagate.engine import (
    Assignment,
    Engine,
    Inconsistent,
    Propagator,
    Reason,
    Variable,
)

Key = TypeVar("Key")
Value = TypeVar("Value")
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


class AllDifferent(Propagator):
    """Under each of the named offsets, each variable plus its offset differs from the others.

    It is domain consistent. The offsets share a propagator so that the simplest reason is first.
    """

    def __init__(self, variables: Sequence[Variable], offsets: Mapping[str, Sequence[int]]) -> None:
        self.on_change = self.variables = variables
        self.offsets = offsets

    def propagate(self, engine: Engine) -> None:
        done: set[Variable] = set()
        while True:
            if single := [x for x in self.variables if len(x.values) == 1 and x not in done]:
                x = max(single, key=lambda x: x.assigned)
                done.add(x)
                self.reserve(engine, Reason("support", (x,)), self.offsets.values())
                continue
            found = [
                (hall, name)
                for name, shift in self.offsets.items()
                if (
                    hall := hall_set(
                        {x: shifted(x, shift) for x in self.variables if x not in done}
                    )
                )
            ]
            if not found:
                return
            (variables, values), name = min(found, key=lambda each: len(each[0][0]))
            if len(values) < len(variables):
                raise Inconsistent(Reason(name, tuple(variables)))
            self.reserve(engine, Reason(name, tuple(variables)), [self.offsets[name]])

    def reserve(self, engine: Engine, hall: Reason, shifts: Iterable[Sequence[int]]) -> None:
        """The other variables lose the values of a Hall set."""
        taken = [
            (shift, {a for x in hall.variables for a in shifted(x, shift)}) for shift in shifts
        ]
        for y in self.variables:
            if y not in hall.variables:
                lost = {a - shift[y.index] for shift, values in taken for a in values}
                for b in sorted(lost.intersection(y.values)):
                    engine.prune(y, b, hall)

    def wakes(self, other: Propagator) -> bool:
        return other is not self  # one run removes all that it can


def shifted(x: Variable, shift: Sequence[int]) -> list[int]:
    return [a + shift[x.index] for a in x.values]


def hall_set(domains: Mapping[Key, Sequence[Value]]) -> tuple[list[Key], set[Value]] | None:
    """A Hall set is k keys with only k values between them, which no other key can then have.

    This gives the smallest that takes a value from another key, or else keys with too few values.
    """
    holders: dict[Value, Key] = {}

    def augment(x: Key, visited: list[Key]) -> bool:
        """Match x to a free value, or to one whose holder can move to another."""
        visited.append(x)
        for a in sorted(domains[x], key=lambda a: a in holders):
            if a not in holders or (holders[a] not in visited and augment(holders[a], visited)):
                holders[a] = x
                return True
        return False

    def closure(x: Key) -> list[Key]:
        """x, the holders of its values, theirs, and so on. Empty if that meets a free value."""
        reached = [x]
        for y in reached:  # the list grows as it is walked
            for a in domains[y]:
                if a not in holders:
                    return []
                if holders[a] not in reached:
                    reached.append(holders[a])
        return reached

    for x in sorted(domains, key=lambda x: len(domains[x])):
        if not augment(x, visited := list[Key]()):
            return visited, {a for y in visited for a in domains[y]}
    for keys in sorted(filter(None, map(closure, domains)), key=len):
        values = {a for y in keys for a in domains[y]}
        if any(y not in keys and not values.isdisjoint(domains[y]) for y in domains):
            return keys, values
    return None


class Channel(Propagator):
    """Keeps y[j] = i in step with x[i] = j, so that a value which no x can take is noticed."""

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


class LexLeader(Propagator):
    """Symmetry breaking: a solution may not come after its image under one symmetry.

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
