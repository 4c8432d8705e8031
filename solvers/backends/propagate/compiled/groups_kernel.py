"""Depth-first search over groups of cells, which can pause at any backtrack.

A node takes a cell or drops it. Counting the room in rows, columns and regions settles most
nodes. Where that is too weak, prices on the groups bound what is left: see `_relax`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.propagate.compiled.vectors import lowest, size_of

Words = NDArray[np.uint64]  # sets of cells, a bit for each
Numbers = NDArray[np.int64]
Reals = NDArray[np.float64]

FAILED, SOLVED = -1, -2  # what a node gives instead of a cell to branch on
_ONE = np.uint64(1)
MARGIN = 1e-7  # far more than rounding takes from a bound, and less than a unit of weight
_ROUNDS, _ROOT_ROUNDS = 20, 200
_BALANCE = 0.3  # how fast prices move, against shares


class Groups(NamedTuple):
    """The rows, columns and regions come first. The last group stands for none, and is empty."""

    masks: Words  # [group, word]
    most: Numbers  # [group]
    starts: Numbers  # where the rows, the columns and any regions start, and where they end
    homes: NDArray[np.uint32]  # [cell, k]: the groups that it is in
    spared: Words  # [cell, word]: the cells that share with it no group of one queen
    weights: Reals  # [cell], from 0 to 1
    total: int  # the queens to place
    weighted: bool  # if not, every weight is 1


class Stack(NamedTuple):
    """A row for each open choice, and then room to work in."""

    live: Words
    queens: Words
    prices: Reals  # [depth, group], and last that of the number of queens
    shares: Reals  # [depth, cell]: how much of a queen the relaxation puts there
    cells: NDArray[np.uint32]
    gains: Reals  # [cell]
    sums: Reals  # [4, group]
    spare: Numbers  # [family]: its room, less the queens to place
    ceiling: Reals  # [1]: nothing that is still to be searched weighs more


@compiled
def _common(one: Words, i: int, other: Words, j: int) -> int:
    size = 0
    for word in range(one.shape[1]):
        size += size_of(one[np.uint64(i), word] & other[np.uint64(j), word])
    return size


@compiled
def _needed(groups: Groups, stack: Stack, top: int) -> int:
    return groups.total - _common(stack.queens, top, stack.queens, top)


@compiled
def _free(groups: Groups, stack: Stack, top: int, group: int) -> int:
    """How many more queens a group with live cells takes."""
    most = int(groups.most[group])
    return most - _common(stack.queens, top, groups.masks, group) if most > 1 else most


@compiled
def _place(groups: Groups, stack: Stack, top: int, cell: int) -> None:
    stack.queens[top, cell >> 6] |= _ONE << np.uint64(cell & 63)
    for word in range(stack.live.shape[1]):
        stack.live[top, word] &= groups.spared[cell, word]
    for k in range(len(groups.starts) - 1):
        home = groups.homes[cell, k]
        if 1 < groups.most[home] == _common(stack.queens, top, groups.masks, home):
            for word in range(stack.live.shape[1]):
                stack.live[top, word] &= ~groups.masks[home, word]


@compiled
def _pick(groups: Groups, stack: Stack, top: int, group: int, likeliest: np.bool_) -> int:
    """The group's first live cell, or the one with the largest share."""
    best, most = FAILED, -1.0
    for word in range(stack.live.shape[1]):
        cells = stack.live[top, word] & groups.masks[group, word]
        while cells:
            cell = 64 * word + lowest(cells)
            if not likeliest:
                return int(cell)
            if stack.shares[top, cell] > most:
                best, most = cell, stack.shares[top, cell]
            cells &= cells - _ONE
    return best


@compiled
def _propagate(groups: Groups, stack: Stack, top: int) -> int:
    """Place the forced queens. Returns the group with the least choice, or FAILED or SOLVED."""
    for needed in range(_needed(groups, stack, top), 0, -1):
        best, least = FAILED, 1 << 40
        for family in range(len(groups.starts) - 1):
            spare, tightest, fewest = -needed, FAILED, 1 << 20
            for group in range(groups.starts[family], groups.starts[family + 1]):
                size = _common(stack.live, top, groups.masks, group)
                free = _free(groups, stack, top, group)
                spare += min(size, free)
                if size and size - free < fewest:
                    tightest, fewest = group, size - free
            if spare < 0:
                return FAILED
            stack.spare[family] = spare
            choice = (spare << 20) + fewest
            if choice < least:
                best, least = tightest, choice
                if least <= 0:
                    break
        if least > 0:
            return best
        _place(groups, stack, top, _pick(groups, stack, top, best, np.bool_(False)))
    return SOLVED


@compiled
def _weight(groups: Groups, stack: Stack, top: int) -> float:
    weight = 0.0
    for word in range(stack.live.shape[1]):
        queens = stack.queens[top, word]
        while queens:
            weight += groups.weights[64 * word + lowest(queens)]
            queens &= queens - _ONE
    return weight


@compiled
def _set_up(groups: Groups, stack: Stack, top: int) -> int:
    """Lay out the node's linear relaxation. Returns how many cells are live."""
    load, room, step, floor = stack.sums[0], stack.sums[1], stack.sums[2], stack.sums[3]
    prices, count = stack.prices[top], 0
    for group in range(len(load)):
        load[group] = floor[group] = 0
    for word in range(stack.live.shape[1]):
        cells = stack.live[top, word]
        while cells:
            cell = 64 * word + lowest(cells)
            stack.cells[count], count, cells = cell, count + 1, cells & (cells - _ONE)
            for k in range(groups.homes.shape[1]):
                load[groups.homes[cell, k]] += 1
    counted = not groups.weighted
    for family in range(len(groups.starts) - 1):
        if stack.spare[family] == 0:  # each of its groups must be full, so a price may be negative
            counted = True
            for group in range(groups.starts[family], groups.starts[family + 1]):
                floor[group] = -np.inf
    for group in range(len(prices) - 1):
        free = _free(groups, stack, top, group)
        room[group] = min(load[group], free)
        binds = room[group] > 0 and (load[group] > free or floor[group] < 0)
        step[group] = _BALANCE / load[group] if binds else 0
        prices[group] = max(prices[group], floor[group]) if binds else 0
    step[-1] = 0 if counted else _BALANCE / count
    prices[-1] = 0 if counted else prices[-1]
    return count


@compiled
def _relax(groups: Groups, stack: Stack, top: int, goal: float) -> int:
    """Drop the cells that cannot reach the goal. Returns how many, or FAILED if nothing can.

    Whatever the prices, no placement weighs more than the price of all the room, plus what the
    cells gain over the prices of their groups. So the bound is sound however far Chambolle and
    Pock's iteration has got. It raises the price of a group that the shares overfill.
    """
    count, needed = _set_up(groups, stack, top), _needed(groups, stack, top)
    load, room, step, floor = stack.sums[0], stack.sums[1], stack.sums[2], stack.sums[3]
    prices, shares, homes = stack.prices[top], stack.shares[top], groups.homes
    pace, placed, bound = 1 / (_BALANCE * homes.shape[1]), _weight(groups, stack, top), 0.0
    for _ in range(_ROOT_ROUNDS if top == 0 and (groups.weighted or needed > _ROUNDS) else _ROUNDS):
        bound, mass = placed + prices[-1] * needed, 0.0
        for group in range(len(prices) - 1):
            bound += prices[group] * room[group]
            load[group] = 0
        for cell in stack.cells[:count]:
            gain = groups.weights[cell] - prices[-1]
            for k in range(homes.shape[1]):
                gain -= prices[homes[cell, k]]
            bound += max(gain, 0.0)
            share = min(max(shares[cell] + pace * gain, 0.0), 1.0)
            ahead, shares[cell], stack.gains[cell] = 2 * share - shares[cell], share, gain
            if ahead:
                mass += ahead
                for k in range(homes.shape[1]):
                    load[homes[cell, k]] += ahead
        if top == 0:
            stack.ceiling[0] = min(stack.ceiling[0], bound)
        if bound < goal:
            return FAILED
        for group in range(len(prices) - 1):
            moved = prices[group] + step[group] * (load[group] - room[group])
            prices[group] = max(moved, floor[group])
        prices[-1] += step[-1] * (mass - needed)
    dropped = 0
    for cell in stack.cells[:count]:
        if bound + stack.gains[cell] < goal:
            stack.live[top, cell >> 6] ^= _ONE << np.uint64(cell & 63)
            dropped += 1
    return dropped


@compiled
def search(
    groups: Groups, stack: Stack, depth: int, goal: float, found: Words, budget: int
) -> tuple[int, int, int, int]:
    """Look for placements that weigh `goal`, for `budget` nodes or until `found` is full.

    With no room, it only counts. Returns the new depth, which is 0 when the search is over, and
    the numbers of solutions, nodes and failures.
    """
    solutions = nodes = failures = 0
    while depth and nodes < budget and not 0 < len(found) == solutions:
        top, nodes = depth - 1, nodes + 1
        group = _propagate(groups, stack, top)
        # With few queens to go, searching is quicker than bounding, unless it is all about weight.
        relaxed = group >= 0 and _needed(groups, stack, top) >= (2 if groups.weighted else 10)
        if relaxed:
            dropped = _relax(groups, stack, top, goal)
            if dropped:
                group = FAILED if dropped == FAILED else _propagate(groups, stack, top)
        if group == SOLVED and (not groups.weighted or _weight(groups, stack, top) >= goal):
            for word in range(found.shape[1] if len(found) else 0):
                found[solutions, word] = stack.queens[top, word]
            solutions, depth = solutions + 1, top
        elif group < 0:
            failures, depth = failures + 1, top
        else:
            cell = _pick(groups, stack, top, group, np.bool_(relaxed))
            for word in range(stack.live.shape[1]):
                stack.live[depth, word] = stack.live[top, word]
                stack.queens[depth, word] = stack.queens[top, word]
            if relaxed:
                for i in range(stack.prices.shape[1]):
                    stack.prices[depth, i] = stack.prices[top, i]
                for i in range(stack.shares.shape[1]):
                    stack.shares[depth, i] = stack.shares[top, i]
            stack.live[top, cell >> 6] ^= _ONE << np.uint64(cell & 63)
            _place(groups, stack, depth, cell)
            depth += 1
    return depth, solutions, nodes, failures
