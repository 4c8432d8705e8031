"""Everything that an output printed, kept in the forms that judging and diagnosis need."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, permutations
from math import comb, factorial
from operator import index

import numpy as np

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.arrays import Placements, representatives, unpack
from nqsolve.checking.symmetry import Symmetry
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.sets.solutions import Batch, SolutionSet
from nqsolve.comparisons.sets.store import WITNESSES, Store
from nqsolve.wording import plural

_LARGEST_TALLIED = 9  # beyond this, n! copies of each solution are more than anyone prints
_MOST_TALLIED = 1_000
_LARGEST_KEPT = 20
_LARGEST_COUNTED = 100_000
_BATCH_QUEENS = 1 << 16


class Submission:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._rejects = Store(board.n)
        self.solutions = SolutionSet(board, rejects=self._rejects)
        self._labelled = Store(2 * board.n)  # the columns, and then the labels from 0
        self._waiting: list[tuple[int, ...]] = []
        self._tally: Counter[Sequence[int]] = Counter()
        self.first_boards: list[frozenset[Cell]] = []  # as they were printed, valid or not

    def close(self) -> None:
        for part in self._rejects, self.solutions, self._labelled:
            part.close()

    def add(self, batch: Batch) -> None:
        if (
            self.board.is_classic
            and self.board.n <= _LARGEST_KEPT
            and (room := _MOST_TALLIED - len(self.first_boards))
        ):
            some = [batch] if isinstance(batch, Witness) else list(islice(batch, room))
            with suppress(TypeError):  # a Python function may return anything
                self.first_boards += map(queens_of, some)
        tallied = self.board.n <= _LARGEST_TALLIED and len(self._tally) <= _MOST_TALLIED
        if tallied and not isinstance(batch, Witness):
            with suppress(TypeError):
                self._tally.update(
                    map(tuple, batch.tolist() if isinstance(batch, np.ndarray) else batch)
                )
        self.solutions.add(batch)

    def add_labels(self, placement: Placement, labels: Sequence[int]) -> None:
        if all(0 <= column < self.board.n for column in placement):
            self._waiting.append((*placement, *(label - 1 for label in labels)))
            if len(self._waiting) * self.board.n >= _BATCH_QUEENS:
                self._labellings()

    @property
    def is_set_of_placements(self) -> bool:
        """Whether each board, valid or not, has a queen in every row and came only once."""
        return self.solutions.distinct + self._rejects.distinct == self.solutions.seen

    @property
    def most_copies(self) -> int:
        """How often labelled queens can give one board: n!, capped far beyond any output."""
        return factorial(min(self.board.n, 20))

    def is_mostly_repeats(self, labelled: bool) -> bool:
        """Whether its boards came far more often than even labelled queens would explain.

        A board with an empty row is not kept, and so counts as a repeat.
        """
        n, different = self.board.n, self.solutions.distinct + self._rejects.distinct
        if self.has_labels:
            different = max(different, self._labelled.distinct)
        elif labelled or n <= _LARGEST_TALLIED:
            different *= self.most_copies
        return self.solutions.seen > 2 * different

    def arrays(self) -> Iterator[Placements]:
        """The different boards that have a queen in every row, invalid ones first."""
        yield from (unpack(keys, self.board.n) for keys in self._rejects.stream())
        yield from self.solutions.arrays()

    def gives_each(self, times: int) -> bool:
        return self._tally.total() == self.solutions.seen and set(self._tally.values()) == {times}

    def add_classes(self, classes: SolutionSet, symmetries: Sequence[Symmetry]) -> None:
        for array in self.solutions.arrays():
            classes.add(representatives(array, symmetries))

    @property
    def has_labels(self) -> bool:
        return self._labellings().added > 0

    @property
    def tells_queens_apart(self) -> bool:
        """Whether some board comes with its queens labelled in more than one way."""
        return self._labellings().distinct > self.solutions.distinct + self._rejects.distinct

    def repeated_labellings(self, who: str) -> list[Finding]:
        n, store = self.board.n, self._labellings()
        repeats = store.added - store.distinct
        witnesses = tuple(_labelled(row[:n], row[n:], "given again") for row in store.repeated())
        message = f"gave {plural(repeats, 'repeated labelled solution')}"
        return [Finding(Fault.REPEATED, who, repeats, message, witnesses)] if repeats else []

    def labelling_findings(self, who: str) -> list[Finding]:
        """Whether each of its solutions, all valid, comes with each of the n! labellings once."""
        n, store, found = self.board.n, self._labellings(), self.repeated_labellings(who)
        if lacked := factorial(n) * self.solutions.distinct - store.distinct:
            witnesses = tuple(islice(self._missing_labellings(), min(lacked, WITNESSES)))
            message = f"lacks {plural(lacked, 'labelled solution')}"
            found.append(Finding(Fault.MISSING, who, lacked, message, witnesses))
        return found

    def _labellings(self) -> Store:
        waiting, self._waiting = self._waiting, []
        self._labelled.add(np.array(waiting, int))
        return self._labelled

    def _missing_labellings(self) -> Iterator[Witness]:
        n = self.board.n
        given = (row.tolist() for keys in self._labelled.stream() for row in unpack(keys, 2 * n))
        upcoming = next(given, None)
        for columns in (row.tolist() for array in self.solutions.arrays() for row in array):
            for labels in permutations(range(n)):
                if upcoming == [*columns, *labels]:
                    upcoming = next(given, None)
                else:
                    yield _labelled(columns, labels, "missing")


def queens_of(board: Witness | Iterable[int]) -> frozenset[Cell]:
    """Where its queens stand. A row with no queen has the column -1."""
    columns, marked = (board.placement, board.marked) if isinstance(board, Witness) else (board, ())
    return frozenset((row, index(c)) for row, c in [*enumerate(columns), *marked] if c != -1)


def _labelled(columns: Sequence[int], labels: Sequence[int], fault: str) -> Witness:
    names = " ".join(f"q{label + 1}" for label in labels)
    return Witness(tuple(columns), f"{fault} with the labels {names}, from the top row down")


def with_attacks(board: Board, finding: Finding) -> Finding:
    """The finding, with the number of attacking pairs on each of its invalid solutions."""
    if finding.fault is not Fault.INVALID or board.n > _LARGEST_COUNTED or not board.is_classic:
        return finding
    return replace(finding, witnesses=tuple(_counted(board, each) for each in finding.witnesses))


def _counted(board: Board, witness: Witness) -> Witness:
    if len(witness.marked) == 1 and witness.marked[0] not in queens_of(witness.placement):
        witness = replace(witness, marked=())  # a missing given must not be drawn as a queen
    queens = [(r, c) for r, c in queens_of(witness) if r < board.n and 0 <= c < board.n]
    lines = Counter(line for r, c in queens for line in enumerate((r, c, r + c, r - c)))
    if pairs := sum(comb(sharing, 2) for sharing in lines.values()):
        return replace(witness, note=f"{witness.note} ({plural(pairs, 'attacking pair')})")
    return witness
