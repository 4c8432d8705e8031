"""Depth-first search: choose, assign, propagate, go deeper, and undo. The first wins a tie."""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

from nqsolve.solvers.backends.propagate.engine import (
    Assignment,
    Engine,
    Inconsistent,
    Propagator,
    Reason,
    Variable,
)
from nqsolve.solvers.backends.propagate.propagators import Relation

Objection = Callable[[Engine, Variable, int], Reason | None]
"""A test that a value must pass before it gets a node."""


@dataclass
class Problem:
    variables: list[Variable]  # a solution is their values
    allowed: Relation  # the constraint between each pair of them
    given: list[Variable]  # these have one value, and are assigned at the root
    dual: list[Variable] = field(default_factory=list)  # dual[j] = i means variables[i] = j
    propagators: list[Propagator] = field(default_factory=list)
    objection: Objection | None = None

    def primal(self, variable: Variable, value: int) -> Assignment:
        """The same decision, as one about `variables`."""
        if variable is self.variables[variable.index]:
            return variable, value
        return self.variables[value], variable.index

    def legal(self, variable: Variable) -> Sequence[int]:
        """The values that clash with no assignment. Any propagation has removed the others."""
        if self.objection is None:
            return variable.values
        assigned = [y for y in self.variables if y.assigned]
        return [
            a
            for a in variable.values
            if all(self.allowed(*self.primal(variable, a), y, y.values[0]) for y in assigned)
        ]


VariableOrder = Callable[[Problem, list[Variable]], Variable]
ValueOrder = Callable[[Problem, Variable], list[int]]


def in_order(problem: Problem, unassigned: list[Variable]) -> Variable:
    return unassigned[0]


def smallest_domain(problem: Problem, unassigned: list[Variable]) -> Variable:
    return min(unassigned, key=lambda x: len(problem.legal(x)))


def central_variable(problem: Problem, unassigned: list[Variable]) -> Variable:
    return min(unassigned, key=lambda x: off_centre(problem, x.index))


def domain_over_weight(problem: Problem, unassigned: list[Variable]) -> Variable:
    return min(unassigned, key=lambda x: len(problem.legal(x)) / x.weight)


def ascending(problem: Problem, variable: Variable) -> list[int]:
    return list(variable.values)


def central_values(problem: Problem, variable: Variable) -> list[int]:
    return sorted(variable.values, key=lambda value: off_centre(problem, value))


def least_constraining(problem: Problem, variable: Variable) -> list[int]:
    def ruled_out(value: int) -> int:
        x, a = problem.primal(variable, value)
        return sum(not problem.allowed(x, a, y, b) for y, b in others if y is not x)

    others = [(y, b) for y in problem.variables if not y.assigned for b in problem.legal(y)]
    return sorted(variable.values, key=ruled_out)


def shuffled(seed: int) -> ValueOrder:
    chance = Random(seed)
    # Of Random's methods, only random() gives the same numbers in every version of Python.
    return lambda problem, variable: sorted(variable.values, key=lambda _: chance.random())


def off_centre(problem: Problem, position: int) -> float:
    return abs(position - (len(problem.variables) - 1) / 2)


def depth_first(
    problem: Problem, engine: Engine, pick: VariableOrder, order: ValueOrder, back: str = "step"
) -> Iterator[tuple[int, ...]]:
    """From a dead end it goes back to the latest variable that is to blame.

    With back="step" that is always the one before. With "jump" it is Gaschnig's backjumping, which
    jumps only from a variable that had no consistent value. "conflict" is conflict-directed.
    """
    everything = set(problem.variables)

    def visit(latest: Variable | None) -> Generator[tuple[int, ...], None, set[Variable]]:
        """Search below a consistent node, and return its conflict set."""
        unassigned = [x for x in problem.variables + problem.dual if not x.assigned]
        if not unassigned:
            yield tuple(x.values[0] for x in problem.variables)
            return everything  # after a solution, any variable's next value may give another
        variable = pick(problem, unassigned)
        values, conflict_set = order(problem, variable), set(variable.culprits)
        placed = went_deeper = False
        for value in values:
            x, a = problem.primal(variable, value)
            if problem.objection and (reason := problem.objection(engine, x, a)):
                engine.listener.reject(x, a, reason)
                conflict_set.update(reason.variables)
                continue
            placed = True
            engine.listener.branch(x, a, last=value == values[-1])
            engine.trail.save()
            engine.assign(x, a)
            if (blamed := propagate()) is None:
                went_deeper = True
                blamed = yield from visit(x)
            engine.trail.restore()
            engine.listener.backtrack()
            if back != "step" and x not in blamed:
                return blamed  # no other value of x can help, so the jump passes over it
            conflict_set |= blamed
        if not placed:
            fail(Reason("dead-end", (variable,)))
        if back == "step" or (back == "jump" and went_deeper):
            return everything
        conflict_set = {y for y in conflict_set if y.assigned}
        if latest and latest not in conflict_set:
            engine.listener.jump(conflict_set)
        return conflict_set

    def propagate() -> set[Variable] | None:
        """If the new node fails, the variables that are to blame."""
        engine.statistics["nodes"] += 1
        try:
            engine.fixed_point()
        except Inconsistent as failure:
            fail(failure.reason)
            return set(failure.reason.variables[0].culprits)
        return None

    def fail(reason: Reason) -> None:
        engine.statistics["failures"] += 1
        for variable in reason.variables:
            variable.weight += 1
        engine.listener.fail(reason)

    if empty := [x for x in problem.variables if not x.values]:
        engine.statistics["nodes"] += 1
        fail(Reason("empty", (empty[0],)))
        return
    for x in problem.given:
        engine.assign(x, x.values[0])
    engine.schedule(each for each in engine.propagators if each.on_change)
    if propagate() is None:
        yield from visit(None)
