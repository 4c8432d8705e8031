"""The search tree in parts, which threads work on in rounds.

Work changes hands only between rounds, and a round is a number of nodes, not a time. So the same
board and number of threads always give the same solutions in the same order.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from nqsolve.solvers.backends.propagate.compiled.kernel import UNSTARTED, search
from nqsolve.solvers.backends.propagate.compiled.tables import Masks, Tables, aligned

CANDIDATES = 4
"""How many of the tightest lines the branching compares."""

_DEPTH = 65  # a choice for each open row, and a row to propagate in
_SHORTEST_ROUND = 1 << 14
_LONGEST_ROUND_BYTES = 1 << 27  # its nodes times the bytes of the domains, which set their cost
_ALL_THREADS_ROUND = 1 << 22  # keeps a round short when there are more threads than cores


class Step(NamedTuple):
    """What one subtree did in one round."""

    solutions: int
    found: Masks  # the solutions' domains, unless it only counts
    nodes: int
    failures: int


class Subtree:
    """A paused search."""

    def __init__(self, tables: Tables, domains: Masks) -> None:
        self.tables = tables
        self.stack = aligned(_DEPTH, 8 * domains.itemsize)
        self.lines, self.untried = np.zeros(_DEPTH, np.int64), np.zeros(_DEPTH, np.uint64)
        self.stack[0], self.depth = domains, UNSTARTED

    def advance(self, budget: int, room: int) -> Step:
        found = np.empty((room, self.stack.shape[1]), self.stack.dtype)
        self.depth, solutions, nodes, failures = search(
            self.tables, self.stack, self.lines, self.untried, self.depth, found, budget, CANDIDATES
        )
        return Step(solutions, found[:solutions], nodes, failures)

    def can_split(self) -> bool:
        return self.depth > 1 or (self.depth == 1 and int(self.untried[0]).bit_count() > 1)

    def split(self) -> "Subtree":
        """Give away the next cell of the choice nearest the root, which has the most below it."""
        other, untried = Subtree(self.tables, self.stack[0]), int(self.untried[0])
        other.lines[0], other.untried[0], other.depth = self.lines[0], untried & -untried, 1
        self.untried[0] = untried & (untried - 1)
        if not self.untried[0]:
            for array in self.stack, self.lines, self.untried:
                array[:-1] = array[1:]
            self.depth -= 1
        return other


def explore(tables: Tables, roots: Iterable[Masks], jobs: int, room: int) -> Iterator[Step]:
    """Search below each of the roots. A step keeps up to `room` solutions, or with 0 counts."""
    subtrees = [Subtree(tables, domains) for domains in roots]
    longest = min(_LONGEST_ROUND_BYTES // tables.spared[0].nbytes, _ALL_THREADS_ROUND // jobs)
    budget = _SHORTEST_ROUND
    with ThreadPoolExecutor(jobs) as pool:  # it starts no thread until it is given work
        while subtrees:
            mine, *others = working = subtrees[:jobs]
            futures = [pool.submit(subtree.advance, budget, room) for subtree in others]
            yield from [mine.advance(budget, room), *(future.result() for future in futures)]
            # A thread whose subtree ends waits out the round, so then rounds get shorter.
            idle = jobs > 1 and sum(subtree.depth != 0 for subtree in working) < 0.75 * jobs
            budget = min(longest, max(_SHORTEST_ROUND, budget // 2) if idle else budget * 2)
            subtrees = [subtree for subtree in subtrees if subtree.depth != 0]
            for subtree in subtrees:  # which also reaches the ones that it adds
                while len(subtrees) < jobs and subtree.can_split():
                    subtrees.append(subtree.split())
