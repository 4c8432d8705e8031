"""Depth-first search with forward checking, which can pause at any backtrack."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled, helper
from nqsolve.solvers.backends.propagate.compiled.cells import Numbers
from nqsolve.solvers.backends.propagate.compiled.tables import Masks, Tables
from nqsolve.solvers.backends.propagate.compiled.vectors import (
    empty_lines,
    is_empty,
    is_full,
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

UNSTARTED = -1
"""The depth of a search whose first row of the stack holds domains not yet propagated."""


@helper
def _cell(tables: Tables, line: int, mask: Any) -> Any:
    """The first cell among these of a line."""
    # Unsigned indices save Numba's test for negative ones.
    return np.int64(tables.cell_at[np.uint64(line), np.uint64(lowest(np.uint64(mask)))])


@helper
def _propagate(tables: Tables, domains: Any, filled: Any, stack: Masks, top: int) -> Any:
    """Place queens in lines with one cell left, up to the fixed point or an empty domain.

    Returns whether no domain emptied, the domains, and the lines that hold a queen. The domains
    are also left in row `top` of the stack.
    """
    while is_empty(empty_lines(domains)):
        store(stack, top, domains)
        forced = single_lines(domains) - filled
        if is_empty(forced):
            return True, domains, filled
        while not is_empty(forced):  # these do not wait for each other's results
            line, forced = lowest(forced), without_lowest(forced)
            cell = _cell(tables, line, stack[np.uint64(top), np.uint64(line)])
            domains = domains & load(tables.spared, cell)
            filled = filled | load_lines(tables.filled, cell, domains)
    return False, domains, filled


@helper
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
        mask = np.uint64(stack[np.uint64(top), np.uint64(line)])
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
        nodes += (size_of(filled - before) + 1) >> 1  # a queen fills two lines
        backtrack = not consistent or is_full(filled)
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
