"""The results that two records share, and how each changed."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from nqsolve.comparisons.report.analysis.measurements import Measurement
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.results import BoardResult, Results, State
from nqsolve.errors import InputError


class Change(StrEnum):
    DIFFERENT = "different answer"
    STILL_WRONG = "wrong in both"
    LOST = "no longer solved"
    REPAIRED = "repaired"
    GAINED = "newly solved"
    SLOWER = "slower"
    FASTER = "faster"
    TIE = "tie"
    UNCONFIRMED = "same answer without confirmation"
    UNSOLVED = "unsolved in both"


@dataclass(frozen=True, slots=True)
class Pair:
    """One solver on one board, in both records. Each seed is paired with itself."""

    result: BoardResult
    label: str  # of its line in the newer record
    change: Change
    before: Measurement
    after: Measurement

    @property
    def ratio(self) -> float | None:
        """The new time over the old."""
        old, new = self.before.timing, self.after.timing
        return new.median / old.median if old and new else None


def check_record_count(count: int) -> None:
    if count not in (1, 2):
        raise InputError(f"a report takes one record, or two to compare, not {count}")


def check_comparable(before: Results, after: Results) -> None:
    old, new = before.header.settings, after.header.settings
    problem = "these records cannot be compared"
    if old.task is not new.task:
        raise InputError(f"{problem}: their tasks are {old.task} and {new.task}")
    if bool(old.classes) != bool(new.classes):
        raise InputError(f"{problem}: one counts solutions, and the other symmetry classes")


def pairs_of(before: Study, after: Study) -> Iterator[Pair]:
    # A board is the same board under any name, but one record may hold it under several.
    by_board = {board.result.packed: board for board in before.boards}
    by_name = {(b.result.name, b.result.packed): b for b in before.boards}
    for board in after.boards:
        result = board.result
        earlier = by_name.get((result.name, result.packed)) or by_board.get(result.packed)
        olds = earlier.by_solver if earlier else {}
        for label, line in board.measurements.items():
            for new in line.each_seed:
                if old := olds.get(new.solver):
                    yield Pair(result, label, _change(old, new), old, new)


def by_label(pairs: Iterable[Pair]) -> dict[str, list[Pair]]:
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.label].append(pair)
    return groups


def _change(old: Measurement, new: Measurement) -> Change:
    if old.state is State.WRONG and new.state is State.CONFIRMED:
        return Change.REPAIRED
    if old.telling.finished and new.telling.finished:
        prints = {old.telling.fingerprint, new.telling.fingerprint} - {None}
        if old.count != new.count or len(prints) > 1:
            return Change.DIFFERENT
    if (old.state is State.WRONG) != (new.state is State.WRONG):
        return Change.DIFFERENT
    if new.state is State.WRONG:
        return Change.STILL_WRONG
    if not old.timing or not new.timing:
        if old.telling.finished and new.telling.finished:
            return Change.UNCONFIRMED
        return Change.LOST if old.timing else Change.GAINED if new.timing else Change.UNSOLVED
    if old.timing.ties_with(new.timing):
        return Change.TIE
    return Change.FASTER if new.timing.median < old.timing.median else Change.SLOWER
