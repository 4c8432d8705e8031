"""Depth-first search: assign, propagate, go deeper, and undo."""

from collections.abc import Iterator

from nqsolve.solvers.backends.propagate.branching import ValueOrder, VariableOrder
from nqsolve.solvers.backends.propagate.engine import Engine
from nqsolve.solvers.backends.propagate.events import Inconsistent, Reason
from nqsolve.solvers.backends.propagate.problem import Problem


def depth_first(
    problem: Problem, engine: Engine, pick: VariableOrder, order: ValueOrder
) -> Iterator[tuple[int, ...]]:
    def visit() -> Iterator[tuple[int, ...]]:
        engine.statistics["nodes"] += 1
        try:
            engine.fixed_point()
        except Inconsistent as failure:
            fail(failure.reason)
            return
        if unassigned := [x for x in problem.variables + problem.dual if not x.assigned]:
            variable, dead_end = pick(problem, unassigned), True
            values = order(problem, variable)
            for value in values:
                x, a = problem.primal(variable, value)
                if reason := problem.objection(engine, x, a):
                    engine.listener.reject(x, a, reason)
                    continue
                dead_end = False
                engine.listener.branch(x, a, last=value == values[-1])
                engine.trail.save()
                engine.assign(x, a)
                yield from visit()
                engine.trail.restore()
                engine.listener.backtrack()
            if dead_end:
                fail(Reason("dead-end", (variable,)))
        else:
            yield tuple(x.values[0] for x in problem.variables)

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
    yield from visit()
