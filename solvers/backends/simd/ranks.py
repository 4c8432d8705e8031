"""Ranks the four sides of a solution, so that a join can use a diagonal mirror or quarter turn.

Walk inward from a side and note, for each line, whether its queen is in the other half of the
board than the last one was. Those bits are the side's rank, and no mirror changes it. Swapping
rows with columns swaps the ranks of the top and bottom with those of the left and right. So a
solution may weigh 2 if the left or right has the highest rank, 0 if the top or bottom has, and 1
at a tie: the weights still add up to the number of solutions. docs/kernel.md has a picture.

Checkpoints store weighted counts, so the meaning of `Ranks` is fixed.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nqsolve.solvers.backends.simd.masks import (
    Masks,
    Numbers,
    bits_of,
    open_rows,
    turns_keeping,
    union,
)


@dataclass(frozen=True)
class Ranks:
    """A side has `depth` of these lines. Of an odd number, the middle one is in the second half."""

    rows: tuple[int, ...]
    columns: tuple[int, ...]  # the symmetry takes rows[k] to columns[k]
    lead: int  # a rank is two numbers: one for this many outer lines, then one for the others
    # No mirror keeps "the middle line is in the second half". If this is set, a queen on one middle
    # line counts as being in the same half as the queen on the other, which every mirror keeps.
    centred: bool

    @property
    def depth(self) -> int:
        return len(self.rows) // 2

    def survive_mirrors(self, n: int) -> bool:
        """Whether a solution and its mirror images always weigh the same."""
        balanced = all(
            sorted(lines) == sorted(n - 1 - line for line in lines)
            for lines in (self.rows, self.columns)
        )
        return balanced and (self.centred or len(self.rows) % 2 == 0)

    def bounds(self, top_columns: Numbers) -> tuple[Numbers, Numbers]:
        """For each set of top columns, both numbers of the higher of the left and right ranks.

        If `centred`, the middle column's queen must be in the centre or below it.
        """
        sides = np.array([self.columns, self.columns[::-1]])[:, : self.depth]
        halves = top_columns[:, None, None] >> sides & 1
        ranks = changes(halves[..., : self.lead]) << self.depth | changes(halves[..., self.lead :])
        return np.divmod(ranks.max(axis=1), 1 << self.depth)

    def work_left(self, masks: Masks) -> float:
        """A guess at the part of a unit's work that the ranks leave, from its outer columns."""
        top, bottom = (
            union(masks[row] for row in rows)
            for rows in (self.rows[: self.depth], self.rows[self.depth :])
        )
        heights = []
        for side in self.columns, self.columns[::-1]:
            height, step = 0.0, 1.0
            for column, following in pairwise(side[: self.lead]):
                if top & bottom & (1 << column | 1 << following):
                    break
                step /= 2
                height += step * ((top >> column ^ top >> following) & 1)
            heights.append(height + step * 2 / 3)
        return 0.05 + float(max(heights) ** 1.5)


def ranks_of(masks: Masks) -> Ranks | None:
    """The ranks for settled masks, or None if no symmetry of theirs swaps rows and columns."""
    turns, rows = turns_keeping(masks), open_rows(masks)
    swapping = [turn for turn in turns if turn[0]]
    if not swapping or len(rows) < 4:
        return None
    columns = list(bits_of(union(masks[row] for row in rows)))
    if swapping == [(True, True, True)]:  # only the mirror in the other diagonal
        columns.reverse()
    centred = len(rows) % 2 == 1 and len(turns) > 2
    return Ranks(tuple(rows), tuple(columns), (len(rows) + 1) // 4, centred)


def changes(halves: Numbers) -> Numbers:
    """A number with a bit for each step along the last axis, set where the value changes."""
    steps = halves[..., 1:] ^ halves[..., :-1]
    number: Numbers = steps @ (1 << np.arange(steps.shape[-1]))[::-1]
    return number
