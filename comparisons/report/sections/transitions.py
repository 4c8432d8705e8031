"""The share that is solvable, the time and the effort, against diagonals, blocks or givens."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from operator import attrgetter
from statistics import median

from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Measurement
from nqsolve.comparisons.report.analysis.study import (
    Amount,
    ByAmount,
    Study,
    Transition,
    thinned,
)
from nqsolve.comparisons.report.analysis.success import wilson
from nqsolve.comparisons.report.document import (
    Block,
    Entry,
    Figure,
    Heading,
    Paragraph,
    Table,
    count_entry,
    name,
    table_of,
    time_entry,
)
from nqsolve.comparisons.report.figures.charts import Chart, Panel, Scale, Series, Style
from nqsolve.comparisons.report.figures.panels import (
    MOST_POINTS,
    TIME,
    effort,
    effort_note,
    leaders,
    leaders_note,
    multiples,
)
from nqsolve.comparisons.results import State
from nqsolve.wording import duration, listed

Measure = Callable[[Measurement], float | None]

LEAST_DECIDED = 0.95
MOST_SIZES = 12
MOST_PAPER_ROWS = 50
_SHADES = ("#3f007d", "#6a51a3", "#9e9ac8")  # lines for sizes must not look like backends
_SECONDS: Measure = attrgetter("seconds")
_EFFORT: Measure = attrgetter("effort")
_NESTED = (
    "The boards are nested: those at one amount extend those at the amount before. "
    "Neighbouring points are therefore not independent, and a curve is smoother than its intervals."
)


def blocks(study: Study) -> Iterator[Block]:
    for index, transition in enumerate(study.transitions):
        amount = transition.amount
        x = Scale(f"{amount.noun.capitalize()} {amount.symbol}")
        yield Heading(f"Against the number of {amount.noun}")
        if any(map(_is_nested, transition.by_size.values())):
            yield Paragraph(_NESTED)
        if lines := list(_share_lines(transition)):
            y = Scale("Solvable", spell="{:.0f}%".format, anchor=0)
            caption = (
                "The share of the boards that have a solution, "
                f"wherever at least {LEAST_DECIDED:.0%} were decided. "
                "Bars are 95% Wilson intervals."
            )
            id = f"solvable-by-{amount.id}" if index else "solvable"
            yield Figure(id, caption, Chart(x, y, [Panel(lines)]))
        yield from _cost_figures(study, transition, x, TIME, _SECONDS)
        yield from _cost_figures(study, transition, x, effort(study), _EFFORT)
        rows = [
            {"n": count_entry(n), **_tally(amount, value, boards)}
            for n, by_amount in _sizes(transition)
            for value, boards in thinned(list(by_amount.items()), MOST_POINTS)
        ]
        caption = f"The boards for each n and each number of {amount.noun}, {amount.symbol}."
        yield table_of(amount.id, caption, rows, sum(map(len, transition.by_size.values())))


def paper_tables(study: Study) -> Iterator[Table]:
    """A table for each n, with the cost of the median board beside the solvable share."""
    for transition in study.transitions:
        amount = transition.amount
        for n, by_amount in _sizes(transition):
            rows = [
                _tally(amount, value, boards) | _costs(study, boards)
                for value, boards in thinned(list(by_amount.items()), MOST_PAPER_ROWS)
            ]
            for row in rows:  # the share says as much, in less room
                del row["Solvable"], row["Unsolvable"]
            caption = (
                f"The phase transition at n = {n}, by the number of {amount.noun}, "
                f"{amount.symbol}. Time and effort are those of the median board, wherever a "
                f"backend solved more than half of them.{leaders_note(study)}"
            )
            caption += f" {_NESTED}" * _is_nested(by_amount)
            yield table_of(f"{amount.id}-{n}", caption, rows, len(by_amount))


def hardest_regions(study: Study) -> Iterator[str]:
    """For each n, where the boards stop being solvable, and where they are hardest."""
    for transition in study.transitions:
        symbol, noun = transition.amount.symbol, transition.amount.noun
        for n, by_amount in _sizes(transition):
            known = [(x, s) for x, boards in by_amount.items() if (s := _share(boards)) is not None]
            crossing = next((x for x, share in known if share < 50), None)
            facts, peaks = [], []
            for backend in study.families:
                costs = {x: median(_ranked(b, backend, _SECONDS)) for x, b in by_amount.items()}
                late = {x: _timeouts(by_amount[x], backend) for x in costs if costs[x] == math.inf}
                if not late:
                    peaks.append((*max((cost, x) for x, cost in costs.items()), backend))
                elif worst := max(late.values()):
                    at = [str(x) for x in late if late[x] == worst]
                    if len(at) < len(costs):
                        where = f"{symbol} = {listed(at, 6)} (median timed out)"
                        facts.append(f"{name(backend)} takes longest at {where}")
            facts = facts[:3]
            if crossing is not None and crossing != known[0][0]:
                facts.insert(
                    0, f"the solvable share first falls below a half at {symbol} = {crossing}"
                )
            if facts and peaks:  # the slowest backend's peak is the one that overheads hide least
                cost, peak, backend = max(peaks)
                where = f"{symbol} = {peak} (median {duration(cost)})"
                facts.append(f"{name(backend)} takes longest at {where}")
            if facts:
                yield f"At n = {n}, with {symbol} {noun}, {'; '.join(facts)}."


def _sizes(transition: Transition) -> Sequence[tuple[int, ByAmount]]:
    return thinned(list(transition.by_size.items()), MOST_SIZES)


def _share(boards: Sequence[MeasuredBoard]) -> float | None:
    """A solvable board is the easier to decide, so many undecided ones would inflate the share."""
    decided = _decided(boards)
    return (
        100 * sum(decided) / len(decided) if len(decided) >= LEAST_DECIDED * len(boards) else None
    )


def _decided(boards: Sequence[MeasuredBoard]) -> list[bool]:
    return [b.result.verdict.solvable for b in boards if b.result.verdict.solvable is not None]


def _interval(boards: Sequence[MeasuredBoard]) -> tuple[float, float]:
    low, high = wilson(sum(decided := _decided(boards)), len(decided))
    return 100 * low, 100 * high


def _ranked(boards: Sequence[MeasuredBoard], backend: str, measure: Measure) -> list[float]:
    """An unsolved board ranks as the hardest, so that timeouts cannot flatter a backend."""
    values = (measure(b.measurements[backend]) for b in boards if backend in b.measurements)
    return sorted(math.inf if value is None else value for value in values) or [math.inf]


def _timeouts(boards: Sequence[MeasuredBoard], backend: str) -> float:
    found = (board.measurements.get(backend) for board in boards)
    return sum(m.state is State.TIMED_OUT for m in found if m) / len(boards)


def _is_nested(by_amount: ByAmount) -> bool:
    """Whether most of a sample extend a board of the amount before. A few cells might by chance."""

    def marks(board: MeasuredBoard) -> set[tuple[int, int]]:
        return {cell for cells in board.result.packed.cells() for cell in cells}

    steps = [step for step in pairwise(by_amount) if step[0] >= 3]
    for low, high in thinned(steps, 3):
        larger = list(map(marks, by_amount[high][:10]))
        extending = {
            k for b in map(marks, by_amount[low]) for k, own in enumerate(larger) if b <= own
        }
        if 2 * len(extending) > len(larger):
            return True
    return False


def _with_gaps(values: Mapping[int, float]) -> list[tuple[float, float]]:
    """No line crosses an amount that has no value, or a stretch that the study left out."""
    xs, points = list(values), list[tuple[float, float]]()
    steps = [high - low for low, high in pairwise(xs)]
    for k, x in enumerate(xs):
        points.append((x, values[x] if values[x] < math.inf else math.nan))
        beside = steps[max(k - 1, 0) : k] + steps[k + 1 : k + 2]
        # A last step that doubles the one before may be part of 1, 2, 4, 8.
        if beside and k < len(steps) and steps[k] >= 2 * max(beside) + (len(beside) == 1):
            points.append((x, math.nan))
    return points


def _share_lines(transition: Transition) -> Iterator[Series]:
    sizes = _sizes(transition)
    for index, (n, by_amount) in enumerate(sizes):
        style = Style(_SHADES[index * len(_SHADES) // len(sizes)], index % 8)
        shares = {x: _share(by_amount[x]) for x in thinned(list(by_amount), MOST_POINTS)}
        if bars := [(x, *_interval(by_amount[x])) for x in shares if shares[x] is not None]:
            values = {x: math.inf if share is None else share for x, share in shares.items()}
            yield Series(f"n = {n}", style, _with_gaps(values), bars)


def _cost_figures(
    study: Study, transition: Transition, x: Scale, y: Scale, measure: Measure
) -> Iterator[Figure]:
    """A panel for each n. Of a crowd, the variants follow for the largest n."""
    panels, sizes = [], _sizes(transition)
    for n, by_amount in sizes:
        if lines := _cost_lines(study, by_amount, leaders(study), measure):
            panels.append(Panel(list(lines.values()), f"n = {n}"))
    caption = (
        f"{y.label} on the median board, wherever a backend solved more than half of them. "
        f"Bars cover the middle half of the boards.{leaders_note(study)}"
    )
    if any(line.timeouts for panel in panels for line in panel.series):
        caption += " A cross is a median that timed out, drawn at the limit."
    is_time, (n, by_amount) = measure is _SECONDS, sizes[-1]
    id = f"{'time' if is_time else 'effort'}-by-{transition.amount.id}"
    if panels:
        yield Figure(id, caption + ("" if is_time else effort_note(study)), Chart(x, y, panels))
    if study.is_crowded:
        lines = _cost_lines(study, by_amount, list(study.families), measure)
        yield from multiples(study, id, f"The same at n = {n},", x, y, lines)


def _cost_lines(
    study: Study, by_amount: ByAmount, backends: Sequence[str], measure: Measure
) -> dict[str, Series]:
    lines, limit = {}, study.settings.timeout if measure is _SECONDS else None
    for backend in backends:
        values, bars, late = {}, [], []
        for x in thinned(list(by_amount), MOST_POINTS):
            ranked = _ranked(by_amount[x], backend, measure)
            values[x], quarter = median(ranked) or math.inf, (len(ranked) - 1) // 4
            if values[x] < math.inf:
                high = min(ranked[-1 - quarter], limit or max(filter(math.isfinite, ranked)))
                bars.append((x, ranked[quarter] or 1, max(high, values[x])))
            elif limit and _timeouts(by_amount[x], backend):
                late.append((x, limit))
        if bars or late:
            label = backend + (study.with_unit(backend) if measure is _EFFORT else "")
            lines[backend] = Series(label, study.styles[backend], _with_gaps(values), bars, late)
    return lines


def _tally(amount: Amount, value: int, boards: Sequence[MeasuredBoard]) -> dict[str, Entry]:
    answers, share = [board.result.verdict.solvable for board in boards], _share(boards)
    return {
        amount.symbol: count_entry(value),
        "Boards": count_entry(len(boards)),
        "Solvable": count_entry(answers.count(True)),
        "Unsolvable": count_entry(answers.count(False)),
        "Undecided": count_entry(answers.count(None) or None),
        "Share solvable": Entry() if share is None else Entry(f"{share:.1f}%", share),
        "95% interval": Entry()
        if share is None
        else Entry("{:.0f}–{:.0f}%".format(*_interval(boards)), share),
    }


def _costs(study: Study, boards: Sequence[MeasuredBoard]) -> dict[str, Entry]:
    costs = {}
    for backend in leaders(study):
        seconds, steps = (median(_ranked(boards, backend, each)) for each in (_SECONDS, _EFFORT))
        costs[f"{name(backend)} time"] = time_entry(seconds if seconds < math.inf else None)
        if unit := study.effort_units.get(backend):
            entry = count_entry(round(steps) if steps < math.inf else None)
            costs[f"{name(backend)} {unit}"] = entry
    return costs
