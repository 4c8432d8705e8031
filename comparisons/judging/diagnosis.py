"""Which known mistake gives exactly this output. Each one is computed, and none is guessed."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import combinations, product
from math import factorial

from nqsolve.board import Board
from nqsolve.checking.arrays import (
    COLUMN,
    FALLING,
    RISING,
    Mask,
    Placements,
    Restrictions,
    peaceful,
)
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.checking.symmetry import SYMMETRIES, Symmetry, symmetries_of
from nqsolve.comparisons.findings import Mistake, Remark
from nqsolve.comparisons.judging import reference, slips
from nqsolve.comparisons.judging.slips import WeakCheck
from nqsolve.comparisons.judging.submission import Submission
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.errors import Setting

_MOST_OPEN_ROWS = 16  # a diagnosis is not worth a longer search
_SYMMETRY = {symmetry.name: symmetry for symmetry in SYMMETRIES}
_MIRROR = _SYMMETRY["left-right mirror"]

_ONE_DIAGONAL = "checks only one diagonal direction"
WEAK_CHECKS = {
    "checks diagonals only between neighbouring rows": WeakCheck((COLUMN,), (RISING, FALLING)),
    "checks columns and diagonals only between neighbouring rows": WeakCheck(
        (), (COLUMN, RISING, FALLING)
    ),
    f"{_ONE_DIAGONAL}, and misses the falling one (\\)": WeakCheck((COLUMN, RISING)),
    f"{_ONE_DIAGONAL}, and misses the rising one (/)": WeakCheck((COLUMN, FALLING)),
    "does not check diagonals": WeakCheck((COLUMN,)),
    "does not check columns": WeakCheck((RISING, FALLING)),
}

_DIAGONALS = (FALLING,), (RISING, FALLING), (RISING,), ()
# The first three are what `while row > 0 and column > 0` gives, in one scan or in both.
_SHORT_SCANS = [
    WeakCheck((COLUMN, RISING, FALLING), (), top, side)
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


_NEVER_LAST = "never tries the last column or row"
_ONE_DIRECTION = {
    "row": "does not check rows",
    "column": "does not check columns",
    "falling": f"{_ONE_DIAGONAL}, and misses the falling one (\\)",
    "rising": f"{_ONE_DIAGONAL}, and misses the rising one (/)",
}


def other_size(n: int, size: int) -> Mistake:
    return Mistake(f"solves n = {size} where n = {n} was asked for")


def unchecked_direction(printed: Submission) -> list[Mistake]:
    """A hint from a few invalid solutions, if all their attacks lie in one direction."""
    n, directions = printed.board.n, set()
    for queens in printed.first_boards:
        if len(queens) != n or not all(0 <= column < n for _, column in queens):
            return []
        for (r, c), (s, d) in combinations(queens, 2):
            shared = r == s, c == d, r - c == s - d, r + c == s + d
            directions |= {name for name, same in zip(_ONE_DIRECTION, shared, strict=True) if same}
    is_whole = len(printed.first_boards) == printed.solutions.seen
    return [
        Mistake(_ONE_DIRECTION[name], exact=False)
        for name in directions
        if is_whole and len(directions) == 1
    ]


class Diagnosis:
    """For a bare count `printed` is None, and the counts must be equal. Otherwise the sets must.

    `elsewhere` has how many solutions the same program gave for other sizes of the empty board.
    """

    def __init__(
        self,
        board: Board,
        claimed: int,
        right: int | None,
        printed: Submission | None,
        elsewhere: Mapping[int, int],
    ) -> None:
        self._board, self._claimed, self._right, self._printed = board, claimed, right, printed
        self._elsewhere = elsewhere

    def mistakes(self) -> Iterator[Mistake]:
        exact = self._claimed > (0 if self._printed else self._board.n) or self._claimed < 0
        matches = (Mistake(match.text, match.setting, exact) for match in self._matches())
        if first := next(matches, None):
            yield first
            yield from matches
        elif self._printed and self._claimed == 1:
            yield from unchecked_direction(self._printed)

    def _matches(self) -> Iterator[Remark]:
        if not self._claimed:
            yield from self._nothing()
            return
        yield from self._slips()
        yield from self._labelled()
        if not self._printed:
            yield from self._overflow()
            yield from self._other_size()
        elif not self._printed.is_set_of_placements:
            return
        yield from self._weak_checks()
        yield from self._other_boards()
        # A single board says nothing about symmetry: far more likely, the search stopped at it.
        if not self._printed or (self._claimed > 1 and not self._printed.solutions.invalid):
            yield from self._symmetry()

    def _nothing(self) -> Iterator[Remark]:
        """Many mistakes give no solution. One is named if it fits every size that is known."""
        gives_none: dict[str, Callable[[int], bool]] = {
            _NEVER_LAST: lambda n: n > 0,
            "requires exactly one queen on each diagonal, where at most one is right": lambda n: (
                n > 1
            ),
        }
        if self._board.is_empty and self._board.n <= slips.LARGEST:
            gives_none[_NEVER_LIFTS] = lambda n: [] in slips.never_lifted(n)
            gives_none[_ABSOLUTE] = lambda n: not slips.with_absolute_keys(n)
        counts = {**self._elsewhere, self._board.n: 0}
        for mistake, fits in gives_none.items():
            if all(fits(n) == (not count) for n, count in counts.items()):
                yield Remark(mistake)

    def _other_size(self) -> Iterator[Remark]:
        """A small count is that of a distant size too often, by chance."""
        n = self._board.n
        for size, count in ALL_SOLUTIONS.items() if self._board.is_empty else ():
            shifted = all(ALL_SOLUTIONS.get(m + size - n) == c for m, c in self._elsewhere.items())
            fixed = all(c == count for c in self._elsewhere.values())
            if count == self._claimed and (
                (shifted and abs(size - n) == 1) or (fixed and count > 10)
            ):
                yield other_size(n, size)

    def _slips(self) -> Iterator[Remark]:
        n, printed = self._board.n, self._printed
        if printed and self._claimed == self._right != 1 and len(set(printed.first_boards)) == 1:
            yield Remark("stores the same list for every solution, and never a copy of it")
            return
        if self._claimed == 2 * (self._right or 0) and (
            not printed or (printed.gives_each(2) and not printed.solutions.invalid)
        ):
            yield Remark("gives each solution twice")
        if not (3 < n <= slips.LARGEST and self._board.is_empty):
            return
        is_short = not printed or all(len(queens) == n - 1 for queens in printed.first_boards)
        if is_short and n < 9 and self._is(slips.a_row_short(n)):
            yield Remark("stops one row early, and never tries the last")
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
        def fits(rules: WeakCheck) -> bool:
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
