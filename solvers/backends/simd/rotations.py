"""Counts the solutions that a rotation leaves unchanged, for counting symmetry classes."""

import numpy as np

from nqsolve.compiling import compiled
from nqsolve.solvers.backends.simd.lanes import lowest_bit
from nqsolve.solvers.backends.simd.masks import Masks, Numbers, Turn, bits_of, turned_cell


def count_fixed(masks: Masks, turn: Turn) -> int:
    """Such a solution is made of whole orbits of cells, so the search places an orbit at a time."""
    n = len(masks)
    lines = np.zeros((n, n, 4), np.int64)  # an orbit's rows, columns, rising and falling diagonals
    allowed = np.zeros(n, np.int64)
    for row, mask in enumerate(masks):
        for column in bits_of(mask):
            orbit = [(row, column)]
            while (cell := turned_cell(orbit[-1], turn, n)) != orbit[0]:
                orbit.append(cell)
            kinds = zip(*((r, c, r + c, c - r + n - 1) for r, c in orbit), strict=True)
            taken = [sum(1 << line for line in set(kind)) for kind in kinds]
            peaceful = all(kind.bit_count() == len(orbit) for kind in taken)
            if peaceful and all(masks[r] >> c & 1 for r, c in orbit):
                lines[row, column] = taken
                allowed[row] |= 1 << column
    return _count_orbit_covers(allowed, lines, np.zeros((n + 1, 5), np.int64))


@compiled
def _count_orbit_covers(allowed: Numbers, lines: Numbers, stack: Numbers) -> int:
    # The queens placed so far are symmetric, so an orbit is safe if one of its cells is.
    n, found, depth = len(allowed), 0, 0
    stack[0, 4] = allowed[0]  # the taken lines of each kind, and then the untried columns
    while depth >= 0:
        untried = stack[depth, 4]
        if not untried:
            depth -= 1
            continue
        stack[depth, 4] = untried & untried - 1
        row, column = lowest_bit(~stack[depth, 0]), lowest_bit(untried)
        for kind in range(4):
            stack[depth + 1, kind] = stack[depth, kind] | lines[row, column, kind]
        row = lowest_bit(~stack[depth + 1, 0])
        if row == n:
            found += 1
            continue
        depth += 1
        attacked = stack[depth, 1] | stack[depth, 2] >> row | stack[depth, 3] >> n - 1 - row
        stack[depth, 4] = allowed[row] & ~attacked
    return found
