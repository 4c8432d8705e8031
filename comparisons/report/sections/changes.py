"""What got faster, slower or different between two records."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from statistics import geometric_mean

from nqsolve.comparisons.report.analysis.measurements import Measurement
from nqsolve.comparisons.report.analysis.regressions import (
    Change,
    Pair,
    Regression,
    by_label,
    pairs_of,
    verdict_on_change,
)
from nqsolve.comparisons.report.analysis.study import Kind, Study, thinned
from nqsolve.comparisons.report.document import (
    TONES,
    Block,
    Bullets,
    Entry,
    Figure,
    Paragraph,
    Section,
    Table,
    Tone,
    board_name,
    count_entry,
    counted,
    name,
    names,
    table_of,
    time_entry,
    times,
)
from nqsolve.comparisons.report.figures.charts import Chart, Panel, Scale, Series
from nqsolve.comparisons.report.figures.panels import MOST_POINTS, leaders, leaders_note, sizes
from nqsolve.comparisons.report.sections.tables import FINGERPRINT_DIGITS, MAX_ROWS
from nqsolve.wording import plural

_TONES: dict[Change, Tone] = {
    **dict.fromkeys((Change.DIFFERENT, Change.STILL_WRONG, Change.LOST, Change.SLOWER), "bad"),
    **dict.fromkeys((Change.REPAIRED, Change.GAINED, Change.FASTER), "good"),
}


def changes(
    before: Study, after: Study, labels: Sequence[str], kinds: Sequence[Regression]
) -> Section:
    pairs = list(pairs_of(before, after))
    tally = Counter(pair.change for pair in pairs)
    which = f"From {name(labels[0])} to {name(labels[1])}"
    counts = ", ".join(f"{change}: {tally[change]:,}" for change in Change if tally[change])
    headline = f"{which}, over {plural(len(pairs), 'result')} in both. {counts.capitalize()}."
    if not pairs:
        headline = f"{which}: the records share no board and backend."
    verdict = verdict_on_change(before, after, kinds, lambda text: name(text, 200))
    blocks: list[Block] = [Paragraph(f"{verdict.reason} {headline}".strip(), TONES[verdict.grade])]
    if notes := list(_circumstances(before, after, len(pairs))):
        blocks.append(Bullets(notes))
    if pairs:
        blocks += [by_backend(before, after), *_figure(after, pairs), *_details(pairs)]
    blocks.append(Paragraph(f"The rest of this report describes {name(labels[1])}.", "quiet"))
    return Section("changes", "Changes", blocks)


def by_backend(before: Study, after: Study) -> Table:
    rows = []
    for backend, pairs in by_label(pairs_of(before, after)).items():
        ratios = [pair.ratio for pair in pairs if pair.ratio]
        tally, overall = Counter(pair.change for pair in pairs), Entry()
        if ratios:
            mean = geometric_mean(ratios)
            overall = Entry(_overall(mean, tally[Change.SLOWER], tally[Change.FASTER]), mean)
        counts = {c.capitalize(): count_entry(tally[c] or None, _TONES.get(c, "")) for c in Change}
        rows.append({"Backend": Entry(name(backend)), "Overall": overall, **counts})
    caption = (
        "Results by kind of change. Overall is the geometric mean of the change in time, "
        "on the boards solved in both records."
    )
    return table_of("changes-by-backend", caption, rows)


def _overall(mean: float, slower: int, faster: int) -> str:
    """One outlier can move the mean, so it stands only if most of the changes go its way."""
    if (slower > faster) if mean > 1 else (faster > slower):
        return _speed(mean)
    return "mixed" if slower or faster else "tie"


def _speed(ratio: float) -> str:
    return f"{times(ratio)} slower" if ratio >= 1 else f"{times(1 / ratio)} faster"


def _result_count(study: Study) -> int:
    return sum(len(board.by_solver) for board in study.boards)


def _circumstances(before: Study, after: Study, shared: int) -> Iterator[str]:
    old, new = (
        {**study.header.versions, **study.header.machine, **asdict(study.settings)}
        for study in (before, after)
    )
    for key in old:
        if key in new and old[key] != new[key]:
            then, now = ("unset" if v is None else name(str(v)) for v in (old[key], new[key]))
            yield f"{name(key)} changed from {then} to {now}."
    if min(before.settings.repeat, after.settings.repeat) == 1:
        yield "Unless both records repeat each run, a change in time may be noise."
    if before.header.machine != after.header.machine:
        yield "The machines differ, so a change in time may say nothing about the software."
    for study, other, age in (before, after, "earlier"), (after, before, "later"):
        known = {info.name for info in other.header.backends}
        if extra := [info.name for info in study.header.backends if info.name not in known]:
            yield f"Only the {age} record has {names(extra)}."
        if (unmatched := _result_count(study) - shared) > 0:
            yield f"The {age} record has {plural(unmatched, 'result')} that the other lacks."


def _figure(study: Study, pairs: Sequence[Pair]) -> Iterator[Figure]:
    lines, by_size = [], study.kind is Kind.SIZES
    groups = by_label(pairs)
    for backend in leaders(study):
        seeds = defaultdict(list)
        for pair in groups.get(backend, ()):
            if pair.ratio:
                seeds[pair.result.n, pair.result.name].append(pair.ratio)
        points = [(n, geometric_mean(ratios)) for (n, _), ratios in seeds.items()]
        if not by_size:
            points = list(enumerate(sorted(ratio for _, ratio in points), 1))
        if len(points) > 1:
            lines.append(Series(backend, study.styles[backend], thinned(points, MOST_POINTS)))
    if lines:
        x = sizes(study) if by_size else Scale("Boards, from the most improved")
        y = Scale("New time / old time", log=True, spell="{:g}×".format, anchor=1)
        caption = "The new median divided by the old: below 1× is faster." + leaders_note(study)
        yield Figure("change", caption, Chart(x, y, [Panel(lines)]))


def _details(pairs: Sequence[Pair]) -> Iterator[Table]:
    order = {change: index for index, change in enumerate(Change)}
    changed = [pair for pair in pairs if order[pair.change] < order[Change.TIE]]
    changed.sort(key=lambda pair: (order[pair.change], -abs(math.log(pair.ratio or 1))))
    rows = [
        {
            "Board": Entry(board_name(pair.result)),
            "Backend": Entry(name(pair.after.solver)),
            "Change": Entry(pair.change, None, _TONES[pair.change]),
            "Before": _side(pair.before, pair),
            "After": _side(pair.after, pair),
            "Time": Entry(_speed(pair.ratio), pair.ratio) if pair.ratio else Entry(),
        }
        for pair in changed[: MAX_ROWS // 2]
    ]
    if rows:
        yield table_of("changed", "Every change beyond the noise.", rows, len(changed))


def _side(found: Measurement, pair: Pair) -> Entry:
    if (
        pair.change in (Change.DIFFERENT, Change.STILL_WRONG, Change.REPAIRED)
        and found.telling.finished
    ):
        answer = "a solution" if found.count is None else counted(found.count, pair.result.verdict)
        mark = (found.telling.fingerprint or "")[:FINGERPRINT_DIGITS]
        return Entry(
            f"{answer} {name(mark)}, {found.state}" if mark else f"{answer}, {found.state}"
        )
    return time_entry(found.timing.median) if found.timing else Entry(found.state)
