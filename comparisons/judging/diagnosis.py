"""Which known mistake gives exactly this output. Each one is computed, and none is guessed."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import product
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
from nqsolve.comparisons.findings import Mistake, Remark
from nqsolve.comparisons.judging import reference, slips
from nqsolve.comparisons.judging.relaxed import Rules
from nqsolve.comparisons.judging.submission import Submission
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

_DIAGONALS = (FALLING,), (RISING, FALLING), (RISING,), ()
# The first three are what `while row > 0 and column > 0` gives, in one scan or in both.
_SHORT_SCANS = [
    Rules((COLUMN, RISING, FALLING), (), top, side)
    for top, side in [
        ((FALLING,), (FALLING,)),
        ((RISING, FALLING), (FALLING,)),
        ((RISING, FALLING), (RISING, FALLING)),
        *product(_DIAGONALS, _DIAGONALS),
    ]
    if top or side
]
_NEVER_LIFTS = "does not lift a queen when it backtracks"
_ABSOLUTE = "uses abs(row - column) as the key of a diagonal, which joins two diagonals"


def likely_mistakes(board: Board, given: int | SolutionSet | Submission) -> list[Mistake]:
    """The known mistakes that give this count, or these boards.

    A `SolutionSet` forgets invalid boards and repeats, so if it had any, only its size is used.
    """
    right = _quick_count(board)
    if isinstance(given, SolutionSet) and given.seen == given.distinct:
        with closing(Submission(board)) as printed:
            for array in given.arrays():
                printed.add(array)
            return likely_mistakes(board, printed)
    if isinstance(given, Submission):
        solutions = given.solutions
        if solutions.seen == solutions.distinct == right:
            return []
        return list(Diagnosis(board, solutions.seen, right, given).mistakes())
    claimed = given if isinstance(given, int) else given.seen
    return [] if claimed == right else list(Diagnosis(board, claimed, right, None).mistakes())


class Diagnosis:
    """For a bare count `printed` is None, and the counts must be equal. Otherwise the sets must."""

    def __init__(self, board: Board, claimed: int, right: int | None, printed: Submission | None):
        self._board, self._claimed, self._right, self._printed = board, claimed, right, printed

    def mistakes(self) -> Iterator[Mistake]:
        exact = self._claimed > (0 if self._printed else self._board.n) or self._claimed < 0
        return (Mistake(match.text, match.setting, exact) for match in self._matches())

    def _matches(self) -> Iterator[Remark]:
        if not self._claimed:
            yield from self._nothing()
            return
        yield from self._slips()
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

    def _nothing(self) -> Iterator[Remark]:
        n = self._board.n
        if n > 1:  # there are more diagonals than queens
            yield Remark("requires exactly one queen on each diagonal, where at most one is right")
        if 1 < n <= slips.LARGEST and self._board.is_empty:
            if [] in slips.never_lifted(n):
                yield Remark(_NEVER_LIFTS)
            if not slips.with_absolute_keys(n):
                yield Remark(_ABSOLUTE)

    def _slips(self) -> Iterator[Remark]:
        n, printed = self._board.n, self._printed
        if printed and self._claimed == self._right != 1 and len(set(printed.first_boards)) == 1:
            yield Remark("stores the same list for every solution, and never a copy of it")
            return
        if not (3 < n <= slips.LARGEST and self._board.is_empty):
            return
        if not printed and self._claimed > 2 * (self._right or 0):
            return
        solutions = slips.right(n)
        outputs = {
            _ABSOLUTE: [slips.with_absolute_keys(n)],
            "searches one mirror half, and counts the middle column twice": slips.halves(
                solutions, n, partial(slips.mirrored, n=n)
            ),
            "searches one mirror half, and transposes each solution where it should mirror it": (
                slips.halves(solutions, n, slips.transposed)
            ),
        }
        if not printed or printed.solutions.invalid:
            outputs[_NEVER_LIFTS] = list(slips.never_lifted(n))
        yield from (Remark(text) for text, ways in outputs.items() if any(map(self._is, ways)))

    def _is(self, boards: list[slips.Queens]) -> bool:
        """Whether it gave these boards, filling the board either by rows or by columns."""
        if not self._printed or len(boards) != self._claimed:
            return len(boards) == self._claimed
        given = Counter(self._printed.first_boards)
        return given in (Counter(boards), Counter(map(slips.transposed, boards)))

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
        if not matches and self._board.n <= slips.LARGEST and self._scans_short():
            yield Remark("stops its scan of a diagonal one cell short of the edge")

    def _scans_short(self) -> bool:
        def fits(rules: Rules) -> bool:
            by_columns = self._board.is_empty and self._all(
                lambda array: peaceful(array, (COLUMN,)) & rules.allow(array.argsort(axis=1))
            )
            return by_columns or (self._all(rules.allow) and self._all(restrictions.respected))

        restrictions = Restrictions(self._board)
        scans = _SHORT_SCANS if self._printed else _SHORT_SCANS[:3]
        return any(fits(rules) and rules.count(self._board) == self._claimed for rules in scans)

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
