"""The arrays in which pairs of halves are weighed, and their sizes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nqsolve.solvers.backends.simd.cpu import VECTOR_BITS
from nqsolve.solvers.backends.simd.masks import Numbers
from nqsolve.solvers.backends.simd.scratch import scratch

Positions = NDArray[np.uint32]

BLOCK, WORDS = VECTOR_BITS, VECTOR_BITS // 64
LOOKED_UP_BITS, MOST_KEY_BITS = 32, 14
FIELDS = 6  # the four that are looked up for each top, then the low and the high part of the key
TABLE = 257 * WORDS  # the last entry has no members
GROUP = 4  # tops are tried so many at a time

EFFORT = "halves", "halves_divided", "halves_sorted", "blocks", "key_visits", "pair_tests"
HALVES, DIVIDED, SORTED, BLOCKS, KEY_VISITS, PAIR_TESTS = range(len(EFFORT))


class Workspace(NamedTuple):
    spare: Numbers  # the sorted lists
    offsets: NDArray[np.uint16]  # a view of `spare`
    starts: Positions  # where each key's run of tops starts
    cursors: Positions
    fields: Numbers  # the lowest bit of each field, and the end of the last
    tables: Numbers
    block: Numbers
    stack: Numbers  # the pairings that wait their turn
    effort: Numbers


def workspace(halves: int, effort: Numbers) -> Workspace:
    """For sorting or dividing so many halves at once."""
    spare = scratch("spare", halves + (GROUP << MOST_KEY_BITS) + 2 * BLOCK)
    starts, cursors = np.empty((2, (1 << MOST_KEY_BITS) + 1), np.uint32)
    return Workspace(
        spare=spare,
        offsets=spare.view(np.uint16),
        starts=starts,
        cursors=cursors,
        fields=np.empty(FIELDS + 1, np.int64),
        tables=scratch("tables", FIELDS * TABLE),
        block=scratch("block", BLOCK + WORDS),
        stack=np.empty(5 * 64, np.int64),
        effort=effort,
    )
