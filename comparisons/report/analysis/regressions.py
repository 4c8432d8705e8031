"""What changed between two records, and the gate on what got slower, unsolved or different."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from nqsolve.comparisons.gate import Grade, Overall, overall
from nqsolve.comparisons.report.analysis.measurements import ENOUGH_SAMPLES, Measurement, Timing
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.results import BoardResult, Results, State, Status
from nqsolve.errors import InputError
from nqsolve.wording import duration, listed, plural, printable, quoted

_LINES_SHOWN = 10  # for each kind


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
        values = {old.telling.value, new.telling.value} - {None}
        if old.count != new.count or len(prints) > 1 or len(values) > 1:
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


class Regression(StrEnum):
    SLOWER = "slower"
    UNSOLVED = "unsolved"
    DIFFERENT = "different"


class Margin(NamedTuple):
    """A time is slower only if it has grown by both of these."""

    factor: float
    seconds: float


# These are wider than a report's ties, so that noise does not fail a build. Among many boards
# some always meet a busy moment, so the margin for one board is wider than that for the total.
TOTAL = Margin(1.25, 0.02)
TOTAL_OF_FEW_SAMPLES = Margin(1.5, 0.1)
ONE_BOARD = Margin(2, 0.25)


def kinds_named(words: Iterable[str]) -> list[Regression]:
    """Each word may be a list with commas."""
    names = [name.strip().lower() for word in words for name in str(word).split(",")]
    for name in names:
        if name not in list(Regression):
            raise InputError(f"{quoted(name)} is not a regression: they are {listed(Regression)}")
    return [kind for kind in Regression if kind in names]


def verdict_on_change(
    before: Study, after: Study, kinds: Sequence[Regression], show: Callable[[str], str] = printable
) -> Overall:
    """The newer record's own verdict, unless the change is worse news.

    A regression of the `kinds` named fails. With none named, only a different answer does.
    """
    verdict = overall(after.results, show)
    if after.status is Status.DISAGREE:
        verdict = Overall(verdict.grade, f"The newer record has wrong answers. {verdict.reason}")
    elif after.status is Status.INCONCLUSIVE and not verdict.reason:
        verdict = Overall(verdict.grade, "The newer record has unconfirmed boards.")
    found = _regressions(before, after, kinds or list(Regression))
    if not found:
        return Overall(verdict.grade, verdict.reason.strip())
    fails = kinds or verdict.grade is Grade.WRONG or any(_different(list(pairs_of(before, after))))
    reason = f"Worse than the older record ({show(found[0])}). {verdict.reason}"
    return Overall(Grade.WRONG if fails else Grade.UNSURE, reason.strip())


def regressions(before: Results, after: Results, kinds: Iterable[Regression]) -> list[str]:
    """A line for each reason to fail. What could not be checked fails too, whatever the kinds."""
    check_comparable(before, after)
    return _regressions(Study(before), Study(after), kinds)


def _regressions(old: Study, new: Study, kinds: Iterable[Regression]) -> list[str]:
    pairs, limit = list(pairs_of(old, new)), new.settings.timeout
    found = {
        Regression.SLOWER: _slower(pairs, limit),
        Regression.UNSOLVED: _unsolved(pairs, limit),
        Regression.DIFFERENT: _different(pairs),
    }
    lines = _first_few("missing", _missing(old, new))
    for kind in kinds:
        lines += _first_few(kind, found[kind])
    if not lines and not pairs:
        return ["missing: the older record has no results to compare"]
    return lines


def _first_few(heading: str, found: Iterable[str]) -> list[str]:
    lines = list(found)
    if lines[_LINES_SHOWN:]:
        lines[_LINES_SHOWN:] = [f"and {len(lines) - _LINES_SHOWN:,} more"]
    return [printable(f"{heading}: {line}") for line in lines]


def _missing(before: Study, after: Study) -> Iterator[str]:
    for study, age in (before, "older"), (after, "newer"):
        if study.is_cut_short:
            yield f"the {age} comparison was interrupted, so its record may lack boards"
    present = {(b.result.packed, solver) for b in after.boards for solver in b.by_solver}
    absent = defaultdict(list)
    for board in before.boards:
        for solver in board.by_solver:
            if (board.result.packed, solver) not in present:
                absent[solver].append(board.result.name)
    for solver, boards in absent.items():
        count = plural(len(boards), "board")
        yield f"the newer record has no run of {solver} on {count}: {listed(boards, 4)}"


def _different(pairs: Sequence[Pair]) -> Iterator[str]:
    for pair in pairs:
        was, now = pair.before.state, pair.after.state
        newly_disputed = now is State.DISPUTED and was is not State.DISPUTED
        if pair.change is Change.DIFFERENT or newly_disputed:
            yield f"{_where(pair)}: {_answer(pair.before)} before, {_answer(pair.after)} now"


def _unsolved(pairs: Sequence[Pair], limit: float | None) -> Iterator[str]:
    for pair in pairs:
        if _setback(pair.before) or not (setback := _setback(pair.after)):
            continue
        if limit and _only_timed_out(pair.after) and _was_near(limit, pair.before):
            continue
        yield f"{_where(pair)}: solved before, {setback} now"


def _setback(found: Measurement) -> str:
    """Why it did not solve the board in every repeat, if it did not."""
    if found.state in (State.WRONG, State.DISPUTED):
        return found.state
    return next((run.ending for run in found.runs if not run.finished), "")


def _only_timed_out(found: Measurement) -> bool:
    unfinished = {run.state for run in found.runs if not run.finished}
    return unfinished == {State.TIMED_OUT} and found.state not in (State.WRONG, State.DISPUTED)


def _was_near(limit: float, found: Measurement) -> bool:
    """Whether noise alone could have carried it past the time limit."""
    slowest = max(run.seconds or 0 for run in found.runs)
    return limit / _margin(len(found.runs)).factor < slowest <= limit * TOTAL.factor


def _slower(pairs: Sequence[Pair], limit: float | None) -> Iterator[str]:
    for label, own in by_label(pairs).items():
        timed = [pair for pair in own if pair.ratio]
        if timed:
            old, new = _total([p.before for p in timed]), _total([p.after for p in timed])
            if _exceeds(old, new, _margin(min(len(old.samples), len(new.samples)))):
                yield f"{label} on {plural(len(timed), 'result')} in all: {_times(old, new)}"
        elif any(_should_be_timed(pair) for pair in own):
            yield f"{label} cannot be timed: none of its answers is confirmed in both records"
        for pair in own:
            then, now = pair.before.timing, pair.after.timing
            if then and now and timed[1:] and _exceeds(then, now, ONE_BOARD):
                yield f"{_where(pair)}: {_times(then, now)}"
            at_least = Timing.of([limit]) if limit and pair.after.state is State.TIMED_OUT else None
            if then and at_least and _exceeds(then, at_least, TOTAL_OF_FEW_SAMPLES):
                yield f"{_where(pair)}: {duration(then.median)} before, timed out now"


def _should_be_timed(pair: Pair) -> bool:
    is_exempt = pair.change is Change.REPAIRED or pair.after.state is State.TIMED_OUT
    return pair.before.telling.finished and not is_exempt


def _margin(samples: int) -> Margin:
    return TOTAL if samples >= ENOUGH_SAMPLES else TOTAL_OF_FEW_SAMPLES


def _total(measurements: Sequence[Measurement]) -> Timing:
    """A sample for each repeat: the sum of its times over all the boards."""
    repeats = ([run.seconds or 0 for run in found.runs if run.sound] for found in measurements)
    return Timing.of(map(sum, zip(*repeats, strict=False)))


def _exceeds(old: Timing, new: Timing, margin: Margin) -> bool:
    bound = max(old.median * margin.factor, old.median + margin.seconds)
    return new.median >= bound and not old.ties_with(new)


def _where(pair: Pair) -> str:
    return f"{pair.after.solver} on {pair.result.name}"


def _times(old: Timing, new: Timing) -> str:
    return f"{duration(old.median)} before, {duration(new.median)} now"


def _answer(found: Measurement) -> str:
    if not found.telling.finished:
        return found.state
    answer = "a solution" if found.count is None else f"a count of {found.count:,}"
    best = "" if found.telling.value is None else f", best {found.telling.value:,}"
    return f"{answer}{best} ({found.state})"
