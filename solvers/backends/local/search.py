"""Min-conflicts on a permutation, after Sosič and Gu: only diagonals and blocks can conflict.

A move swaps the columns of two queens. Memory is linear in n, and so is the usual time.
"""

import numpy as np
from numpy.typing import NDArray

from nqsolve.compiling import compiled

Numbers = NDArray[np.int32]
Wide = NDArray[np.int64]
Chance = NDArray[np.uint64]  # one word of state, which starts as the seed

PARTNERS = 64  # how many columns a queen considers at a time
RESTARTS, SWAPS = 0, 1  # places in `effort`


@compiled
def search(
    rows: Numbers,  # the rows without a given queen
    columns: Numbers,  # the column of each of those rows' queens; this is the result
    load: Numbers,  # the queens on each diagonal, rising then falling; at first, the givens
    blocked: Wide,  # row * n + column, sorted
    suspects: Numbers,  # room for a number for each row
    suspected: NDArray[np.bool_],  # and for a flag
    chance: Chance,
    patience: int,  # swaps before a restart
    steps: int,  # swaps before giving up
    effort: Wide,
    stop: NDArray[np.uint8],
) -> bool:
    size = len(rows)
    # Invariant: every conflict has one of its movable queens among the first `count` suspects.
    while True:
        for i in range(size):  # shuffled, so that reading them in turn is random, and cached
            j = _below(chance, i + 1)
            columns[i], columns[j] = columns[j], columns[i]
        count = j = 0
        for i in range(size):  # a greedy start leaves only a few conflicts, whatever n is
            if stop[0]:
                return False
            cost = 0
            for _ in range(min(PARTNERS, size - i)):
                j = j + 1 if i <= j + 1 < size else i
                columns[i], columns[j] = columns[j], columns[i]
                cost = _cost(load, blocked, rows[i], columns[i])
                if cost == 0:
                    break
            _add(load, rows[i], columns[i], 1)
            suspected[i] = cost > 0
            suspects[count] = i
            count += cost > 0
        restart_at = min(steps, effort[SWAPS] + patience)
        while count and not stop[0]:
            at = _below(chance, count)
            i = suspects[at]
            if _cost(load, blocked, rows[i], columns[i]) == 2:  # it meets only itself
                count -= 1
                suspects[at], suspected[i] = suspects[count], False
                continue
            if effort[SWAPS] >= restart_at:
                break
            j = _best_partner(rows, columns, load, blocked, i, chance)
            _swap(rows, columns, load, blocked, i, j)
            effort[SWAPS] += 1
            if not suspected[j]:
                suspects[count], suspected[j] = j, True
                count += 1
        if count == 0 or effort[SWAPS] >= steps or stop[0]:
            return count == 0
        effort[RESTARTS] += 1
        for i in range(size):
            _add(load, rows[i], columns[i], -1)


@compiled
def _below(chance: Chance, limit: int) -> int:
    """A random number, by SplitMix64."""
    chance[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = (chance[0] ^ chance[0] >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return int(np.int64((bits >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32)))


@compiled
def _best_partner(
    rows: Numbers, columns: Numbers, load: Numbers, blocked: Wide, i: int, chance: Chance
) -> int:
    """The best of some random swaps for queen i. It may be i itself, which changes nothing."""
    best, least = i, 1
    for _ in range(min(PARTNERS, len(rows))):
        j = _below(chance, len(rows))
        change = _swap(rows, columns, load, blocked, i, j)
        _swap(rows, columns, load, blocked, i, j)
        if change <= least and j != i and (change < 1 or _below(chance, 50) == 0):
            best, least = j, change  # a rare step uphill leaves a local minimum
    return best


@compiled
def _swap(rows: Numbers, columns: Numbers, load: Numbers, blocked: Wide, i: int, j: int) -> int:
    """Exchange two queens' columns, and return the change in the number of conflicts."""
    if i == j:
        return 0
    change = 0
    for k in i, j:
        _add(load, rows[k], columns[k], -1)
        change -= _cost(load, blocked, rows[k], columns[k])
    columns[i], columns[j] = columns[j], columns[i]
    for k in i, j:
        change += _cost(load, blocked, rows[k], columns[k])
        _add(load, rows[k], columns[k], 1)
    return change


@compiled
def _cost(load: Numbers, blocked: Wide, row: int, column: int) -> int:
    """The queens on a cell's diagonals, and one more if the cell is blocked."""
    n = len(load) // 4
    cell, low, high = row * n + column, 0, len(blocked)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if blocked[middle] < cell else (low, middle)
    is_blocked = low < len(blocked) and blocked[low] == cell
    return int(load[row + column] + load[3 * n + row - column] + is_blocked)


@compiled
def _add(load: Numbers, row: int, column: int, queens: int) -> None:
    load[row + column] += queens
    load[3 * (len(load) // 4) + row - column] += queens
