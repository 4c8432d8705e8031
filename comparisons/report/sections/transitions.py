"""The share that is solvable, the time and the effort, against diagonals, blocks or givens."""

import math
from collections.abc import Iterator, Sequence
from operator import attrgetter

from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard
from nqsolve.comparisons.report.analysis.study import (
    LEAST_DECIDED,
    Amount,
    ByAmount,
    Measure,
    Study,
    Transition,
    on_median_board,
    shares,
    solvable_share,
    thinned,
)
from nqsolve.comparisons.report.document import (
    Block,
    Entry,
    Figure,
    Heading,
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
)
from nqsolve.wording import duration

MOST_SIZES = 12
MOST_PAPER_ROWS = 50
_SHADES = ("#9e9ac8", "#6a51a3", "#3f007d")  # lines for sizes must not look like backends
_SECONDS: Measure = attrgetter("seconds")
_EFFORT: Measure = attrgetter("effort")


def blocks(study: Study) -> Iterator[Block]:
    for index, transition in enumerate(study.transitions):
        amount = transition.amount
        x = Scale(f"{amount.noun.capitalize()} {amount.symbol}")
        yield Heading(f"Against the number of {amount.noun}")
        if lines := list(_share_lines(transition)):
            y = Scale("Solvable", spell="{:.0f}%".format, anchor=0)
            caption = (
                "The share of the boards that have a solution, "
                f"wherever at least {LEAST_DECIDED:.0%} were decided."
            )
            id = f"solvable-by-{amount.id}" if index else "solvable"
            yield Figure(id, caption, Chart(x, y, [Panel(lines)]))
        if panels := _panels(study, transition, _SECONDS):
            caption = "Time on the median board, wherever a backend solved more than half of them."
            caption += leaders_note(study)
            yield Figure(f"time-by-{amount.id}", caption, Chart(x, TIME, panels))
        if panels := _panels(study, transition, _EFFORT):
            caption = f"{effort(study).label} on the median board.{effort_note(study)}"
            yield Figure(f"effort-by-{amount.id}", caption, Chart(x, effort(study), panels))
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
            yield table_of(f"{amount.id}-{n}", caption, rows, len(by_amount))


def hardest_regions(study: Study) -> Iterator[str]:
    """For each n, where the boards stop being solvable, and where they are hardest."""
    for transition in study.transitions:
        symbol, noun = transition.amount.symbol, transition.amount.noun
        for n, by_amount in _sizes(transition):
            known = shares(by_amount)
            crossing = next((value for value, share in known if share < 50), None)
            if crossing is None or crossing == known[0][0]:
                continue
            peaks = []
            for backend in study.families:
                costs = ((on_median_board(b, backend, _SECONDS), x) for x, b in by_amount.items())
                peaks.append((*max(costs), backend))
            text = f"At n = {n}, with {symbol} {noun}, the solvable share first falls "
            text += f"below a half at {symbol} = {crossing}"
            # The slowest backend's peak is the one that overheads hide least.
            if finite := [peak for peak in peaks if math.isfinite(peak[0])]:
                cost, peak, backend = max(finite)
                text += f", and {name(backend)} takes longest at {symbol} = {peak}"
                text += f" (median {duration(cost)})"
            yield f"{text}."


def _sizes(transition: Transition) -> Sequence[tuple[int, ByAmount]]:
    return thinned(list(transition.by_size.items()), MOST_SIZES)


def _share_lines(transition: Transition) -> Iterator[Series]:
    sizes = _sizes(transition)
    for index, (n, by_amount) in enumerate(sizes):
        style = Style(_SHADES[index * len(_SHADES) // len(sizes)], index % 8)
        if points := shares(by_amount):
            yield Series(f"n = {n}", style, thinned(points, MOST_POINTS))


def _panels(study: Study, transition: Transition, measure: Measure) -> list[Panel]:
    panels = []
    for n, by_amount in _sizes(transition):
        lines = []
        for backend in leaders(study):
            medians = ((x, on_median_board(b, backend, measure)) for x, b in by_amount.items())
            if points := [(x, value) for x, value in medians if 0 < value < math.inf]:
                label = backend + study.with_unit(backend) if measure is _EFFORT else backend
                lines.append(Series(label, study.styles[backend], thinned(points, MOST_POINTS)))
        if lines:
            panels.append(Panel(lines, f"n = {n}"))
    return panels


def _tally(amount: Amount, value: int, boards: Sequence[MeasuredBoard]) -> dict[str, Entry]:
    answers, share = [board.result.verdict.solvable for board in boards], solvable_share(boards)
    return {
        amount.symbol: count_entry(value),
        "Boards": count_entry(len(boards)),
        "Solvable": count_entry(answers.count(True)),
        "Unsolvable": count_entry(answers.count(False)),
        "Undecided": count_entry(answers.count(None) or None),
        "Share solvable": Entry() if share is None else Entry(f"{share:.1f}%", share),
    }


def _costs(study: Study, boards: Sequence[MeasuredBoard]) -> dict[str, Entry]:
    costs = {}
    for backend in leaders(study):
        seconds, steps = (on_median_board(boards, backend, each) for each in (_SECONDS, _EFFORT))
        costs[f"{name(backend)} time"] = time_entry(seconds if seconds < math.inf else None)
        if unit := study.effort_units.get(backend):
            entry = count_entry(round(steps) if steps < math.inf else None)
            costs[f"{name(backend)} {unit}"] = entry
    return costs
