"""An explicit construction: two staircases of knight's moves, on the odd and the even columns."""

from collections.abc import Iterator, Sequence
from itertools import chain

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import Backend


class Formula(Backend):
    def first(self, board: Board) -> Placement | None:
        n = board.n
        if n in (2, 3):  # the theorem's only exceptions
            return None
        odd: list[Sequence[int]] = [range(1, n, 2)]
        even: list[Sequence[int]] = [range(0, n, 2)]
        # With these remainders the two staircases would share a diagonal, so a few queens move.
        if n % 6 == 2:
            even = [[2, 0], range(6, n, 2), [4]]
        elif n % 6 == 3:
            odd, even = [range(3, n, 2), [1]], [range(4, n, 2), [0, 2]]
        self.statistics["remainder_mod_6"] = n % 6
        # A generator, so that Ctrl-C is noticed during twenty million steps.
        return tuple(column for column in chain(*odd, *even))

    def solutions(self, board: Board) -> Iterator[Placement]:
        if (placement := self.first(board)) is not None:
            yield placement
            raise GaveUp("the formula gives one solution only")
