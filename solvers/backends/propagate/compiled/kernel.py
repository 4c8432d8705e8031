"""Depth-first search with forward checking, in subtrees that threads work on in rounds.

Work changes hands only between rounds, and a round is a number of nodes, not a time. So the same
board and number of threads always give the same solutions in the same order.
"""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.propagate.compiled.cells import Numbers
from nqsolve.solvers.backends.propagate.compiled.tables import Masks, Tables, aligned
from nqsolve.solvers.backends.propagate.compiled.vectors import (
    empty_lines,
    is_empty,
    lines_of_size,
    load,
    load_lines,
    lowest,
    single_lines,
    size_of,
    store,
    tightness,
    without_lowest,
)

CANDIDATES = 4
"""How many of the tightest lines the branching compares."""

_DEPTH = 65  # a choice for each open row, and a row to propagate in
_SHORTEST_ROUND = 1 << 14
_LONGEST_ROUND_BYTES = 1 << 27  # its nodes times the bytes of the domains, which set their cost
_ALL_THREADS_ROUND = 1 << 22  # keeps a round short when there are more threads than cores

UNSTARTED = -1
"""The depth of a search whose first row of the stack holds domains not yet propagated."""


@compiled
def _cell(tables: Tables, line: int, mask: Any) -> Any:
    """The first cell among these of a line."""
    # Unsigned indices save Numba's test for negative ones.
    return np.int64(tables.cell_at[np.uint64(line), np.uint64(lowest(mask))])


@compiled
def _propagate(tables: Tables, domains: Any, filled: Any, stack: Masks, top: int) -> Any:
    """Place queens in lines with one cell left, up to the fixed point or an empty domain.

    Returns whether no domain emptied, the domains, and the lines that hold a queen. The domains
    are also left in row `top` of the stack.
    """
    while is_empty(empty_lines(domains)):
        store(stack, top, domains)
        forced = single_lines(domains) & ~filled
        if is_empty(forced):
            return True, domains, filled
        while not is_empty(forced):  # these do not wait for each other's results
            line, forced = lowest(forced), without_lowest(forced)
            cell = _cell(tables, line, stack[np.uint64(top), np.uint64(line)])
            domains = domains & load(tables.spared, cell)
            filled = filled | load_lines(tables.filled, cell, domains)
    return False, domains, filled


@compiled
def _branch(tables: Tables, domains: Any, stack: Masks, top: int, candidates: int) -> Any:
    """The line to branch on, and the bit of the cell to try first.

    Among the first few lines with the fewest cells, it looks one queen ahead. A queen that
    tightens the other lines more leaves a smaller tree, so the line whose trees sum to least
    wins. Its first cell is the one that is likeliest, and leaves the most room.
    """
    size = 2
    while is_empty(lines_of_size(domains, size)):
        size += 1
    tightest, before = lines_of_size(domains, size), tightness(domains)
    best_line, best_bit, least = 0, 0, np.inf
    for _ in range(candidates):
        line, tightest = lowest(tightest), without_lowest(tightest)
        mask = np.int64(stack[np.uint64(top), np.uint64(line)])
        trees, bit, most = 0.0, 0, -1.0
        while mask:
            cell = _cell(tables, line, mask)
            gain = tightness(domains & load(tables.spared, cell)) - before + 128.0
            tree = 1 / (gain * gain)
            trees += tree
            promise = tree * tables.shares[np.uint64(cell)]
            if promise > most:
                bit, most = lowest(mask), promise
            mask = without_lowest(mask)
        if trees < least:
            best_line, best_bit, least = line, bit, trees
        if is_empty(tightest):
            break
    return best_line, best_bit


@compiled
def search(
    tables: Tables,
    stack: Masks,
    branch_lines: Numbers,
    untried: NDArray[np.uint64],
    depth: int,
    found: Masks,
    budget: int,
    candidates: int,
) -> tuple[int, int, int, int]:
    """Go on for about `budget` nodes, or until `found` is full. With no room, it only counts.

    Each of the `depth` open choices has its domains in `stack`, its line in `branch_lines`, and
    the cells still to try in `untried`. Returns the new depth, which is 0 when the search is
    over, and the numbers of solutions, nodes and failures.
    """
    solutions = nodes = failures = 0
    domains = load(stack, 0)
    filled = before = load_lines(tables.filled, len(tables.spared), domains)
    backtrack = depth != UNSTARTED
    if not backtrack:
        depth = 0
    while True:
        if backtrack:
            if depth == 0 or nodes >= budget or 0 < len(found) == solutions:
                return depth, solutions, nodes, failures
            top = np.uint64(depth - 1)
            domains, cell = load(stack, depth - 1), _cell(tables, branch_lines[top], untried[top])
            untried[top] = without_lowest(untried[top])
            depth -= untried[top] == 0
            before = single_lines(domains)
            filled = before | load_lines(tables.filled, cell, domains)
            domains = domains & load(tables.spared, cell)

        consistent, domains, filled = _propagate(tables, domains, filled, stack, depth)
        nodes += (size_of(filled & ~before) + 1) >> 1  # a queen fills two lines
        backtrack = not consistent or is_empty(~filled)
        if not consistent:
            failures += 1
        elif backtrack:
            if len(found):
                store(found, solutions, domains)
            solutions += 1
        else:
            line, bit = _branch(tables, domains, stack, depth, candidates)
            top, first = np.uint64(depth), np.uint64(1) << np.uint64(bit)
            branch_lines[top], untried[top] = line, stack[top, np.uint64(line)] ^ first
            depth += 1
            cell, before = _cell(tables, line, first), filled
            filled = before | load_lines(tables.filled, cell, domains)
            domains = domains & load(tables.spared, cell)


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
