"""Which variable to branch on, and in what order to try its values. The first wins a tie."""

from collections.abc import Callable
from random import Random

from nqsolve.solvers.backends.propagate.problem import Problem
from nqsolve.solvers.backends.propagate.state import Variable

VariableOrder = Callable[[Problem, list[Variable]], Variable]
ValueOrder = Callable[[Problem, Variable], list[int]]


def in_order(problem: Problem, unassigned: list[Variable]) -> Variable:
    return unassigned[0]


def smallest_domain(problem: Problem, unassigned: list[Variable]) -> Variable:
    return min(unassigned, key=lambda x: len(x.values))


def central_variable(problem: Problem, unassigned: list[Variable]) -> Variable:
    return min(unassigned, key=lambda x: off_centre(problem, x.index))


def domain_over_weight(problem: Problem, unassigned: list[Variable]) -> Variable:
    return min(unassigned, key=lambda x: len(x.values) / x.weight)


def ascending(problem: Problem, variable: Variable) -> list[int]:
    return list(variable.values)


def central_values(problem: Problem, variable: Variable) -> list[int]:
    return sorted(variable.values, key=lambda value: off_centre(problem, value))


def least_constraining(problem: Problem, variable: Variable) -> list[int]:
    def ruled_out(value: int) -> int:
        x, a = problem.primal(variable, value)
        others = (y for y in problem.variables if y is not x and not y.assigned)
        return sum(not problem.allowed(x, a, y, b) for y in others for b in y.values)

    return sorted(variable.values, key=ruled_out)


def shuffled(seed: int) -> ValueOrder:
    chance = Random(seed)
    # Of Random's methods, only random() gives the same numbers in every version of Python.
    return lambda problem, variable: sorted(variable.values, key=lambda _: chance.random())


def off_centre(problem: Problem, position: int) -> float:
    return abs(position - (len(problem.variables) - 1) / 2)
