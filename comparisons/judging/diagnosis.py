"""Which known mistake gives exactly this output. Each one is computed, and none is guessed."""

from collections.abc import Callable, Iterator
from math import factorial

from nqsolve.board import Board
from nqsolve.checking.array_rules import (
    COLUMN,
    FALLING,
    RISING,
    Mask,
    Placements,
    Restrictions,
    peaceful,
)
from nqsolve.checking.symmetry import SYMMETRIES, Symmetry, symmetries_of
from nqsolve.comparisons.judging import reference
from nqsolve.comparisons.judging.relaxed import Rules
from nqsolve.comparisons.judging.submission import Submission
from nqsolve.comparisons.outputs.answer import Remark
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.errors import Setting

_MOST_OPEN_ROWS = 16  # a diagnosis is not worth a longer search
_SYMMETRY = {symmetry.name: symmetry for symmetry in SYMMETRIES}
_MIRROR = _SYMMETRY["left-right mirror"]

_ONE_DIAGONAL = "checks only one diagonal direction"
WEAK_CHECKS = {
    "checks diagonals only between neighbouring rows": Rules((COLUMN,), (RISING, FALLING)),
    "checks columns and diagonals only between neighbouring rows": Rules(
        (), (COLUMN, RISING, FALLING)
    ),
    f"{_ONE_DIAGONAL}, and misses the falling one (\\)": Rules((COLUMN, RISING)),
    f"{_ONE_DIAGONAL}, and misses the rising one (/)": Rules((COLUMN, FALLING)),
    "does not check diagonals": Rules((COLUMN,)),
    "does not check columns": Rules((RISING, FALLING)),
}


class Diagnosis:
    """For a bare count `printed` is None, and the counts must be equal. Otherwise the sets must."""

    def __init__(self, board: Board, claimed: int, right: int | None, printed: Submission | None):
        self._board, self._claimed, self._right, self._printed = board, claimed, right, printed

    def mistakes(self) -> Iterator[Remark]:
        """Each completes the sentence "This is what you get from a program that ..."."""
        if not self._claimed:  # too many mistakes give nothing at all
            return
        yield from self._labelled()
        if not self._printed:
            yield from self._overflow()
        elif not self._printed.is_set_of_placements:
            return
        yield from self._weak_checks()
        yield from self._other_boards()
        # A single board says nothing about symmetry: far more likely, the search stopped at it.
        if not self._printed or (self._claimed > 1 and not self._printed.solutions.invalid):
            yield from self._symmetry()

    def _labelled(self) -> Iterator[Remark]:
        n, printed = self._board.n, self._printed
        if not self._right or not 1 < n < 100 or self._claimed != self._right * factorial(n):
            return
        if not printed or (not printed.solutions.invalid and printed.gives_each(factorial(n))):
            times = f"{n}! = {factorial(n):,} times"
            text = f"counts labelled queens, so that each solution comes {times}"
            yield Remark(text, Setting("labelled"))

    def _overflow(self) -> Iterator[Remark]:
        if self._right and self._right != self._claimed:
            wrapped = self._right % 2**32
            if self._claimed in (wrapped, wrapped - 2**32 * (wrapped >= 2**31)):
                yield Remark("keeps its count in a 32-bit integer, which overflows")

    def _weak_checks(self) -> Iterator[Remark]:
        if self._claimed <= (self._right or 0):
            return
        restrictions = Restrictions(self._board)
        matches = [
            mistake
            for mistake, rules in WEAK_CHECKS.items()
            if self._all(restrictions.respected)
            and self._all(rules.allow)
            and rules.count(self._board) == self._claimed
        ]
        if sum(match.startswith(_ONE_DIAGONAL) for match in matches) == 2:
            matches = [_ONE_DIAGONAL, *(m for m in matches if not m.startswith(_ONE_DIAGONAL))]
        yield from map(Remark, matches)

    def _other_boards(self) -> Iterator[Remark]:
        board = self._board
        others = {}
        if board.queens and board.blocked:
            others[Remark("ignores the given queens and the blocked cells")] = board.replacing(
                (), ()
            )
        if board.queens:
            others[Remark("ignores the given queens")] = board.replacing(queens=())
        if board.blocked:
            others[Remark("ignores the blocked cells")] = board.replacing(blocked=())
        if self._printed:  # turning a board does not change its count
            swapped = Remark("has rows and columns swapped", Setting("transposed"))
            others[swapped] = _SYMMETRY["transposition"].of_board(board)
            others[Remark("has the board upside down")] = _SYMMETRY["top-bottom mirror"].of_board(
                board
            )
        yield from (m for m, other in others.items() if other != board and self._solves(other))

    def _symmetry(self) -> Iterator[Remark]:
        board, symmetries = self._board, symmetries_of(self._board)
        if len(symmetries) == 1 or (self._right and self._claimed >= self._right):
            return
        if self._claimed == _quick_count(board, unique=True) and self._one_of_each(symmetries):
            yield Remark("keeps one solution from each symmetry class", Setting("unique"))
        if _MIRROR in symmetries:
            halved = 2 * self._claimed == self._right and self._one_of_each((_MIRROR,))
            # An odd board has a middle column, which such a program either keeps or drops.
            middles = (board.n // 2, board.n // 2 + 1) if board.n % 2 else ()
            halves = (board.adding((), [(0, c) for c in range(m, board.n)]) for m in middles)
            if halved or any(map(self._solves, halves)):
                yield Remark("searches one mirror half, and does not add the mirror images")

    def _solves(self, other: Board) -> bool:
        fits = self._all(Restrictions(other).respected) and self._all(peaceful)
        return fits and _quick_count(other) == self._claimed

    def _all(self, test: Callable[[Placements], Mask]) -> bool:
        return not self._printed or all(test(array).all() for array in self._printed.arrays())

    def _one_of_each(self, symmetries: tuple[Symmetry, ...]) -> bool:
        if not self._printed:
            return True
        with SolutionSet(self._board) as classes:
            self._printed.add_classes(classes, symmetries)
            return not classes.repeats


def _quick_count(board: Board, unique: bool = False) -> int | None:
    if known := reference.published(board, unique):
        return known.count
    if board.n - len(board.queens) > _MOST_OPEN_ROWS or board.n > 32:
        return None
    return reference.total(board, unique).count
