"""How often each seeded method succeeds, and at what cost."""

from collections.abc import Iterator, Sequence

from nqsolve.comparisons.report.analysis.study import Study, thinned
from nqsolve.comparisons.report.analysis.success import Measure, Success, statistic, successes
from nqsolve.comparisons.report.document import Block, Entry, Figure, Section, Table, name, short
from nqsolve.comparisons.report.figures.charts import Chart, Panel, Scale, Series
from nqsolve.comparisons.report.figures.panels import MOST_POINTS, TIME, sizes
from nqsolve.wording import duration, listed

_SOLVED = Scale("Seeds that solve it", spell="{:.0f}%".format, anchor=0)
_MOST_PANELS = 4


def success(study: Study) -> Section | None:
    if not (rates := _rates(study)):
        return None
    rows = [
        [Entry(name(r.label)), Entry(f"{r.n:,}", r.n), *(Entry(*c) for c in r.cells().values())]
        for r in rates
    ]
    caption = (
        "The share of seeds that gave a checked solution, with Wilson's interval. Steps are means. "
        "The expected work to one solution is that of all the seeds, over the number that solved."
    )
    columns = ["Backend", "n", *map(str.capitalize, rates[0].cells())]
    blocks: list[Block] = [Table("success-rates", caption, columns, rows)]
    if any(rate.solved for rate in rates):
        blocks.insert(0, _against_effort(study, rates))
    if len({rate.n for rate in rates}) > 1:
        blocks.insert(0, _against_size(study, rates))
    return Section("success", "Success", blocks)


def success_findings(study: Study) -> Iterator[str]:
    """On the largest size that any seed solved."""
    solving = [rate for rate in _rates(study) if rate.solved]
    if last := [rate for rate in solving if rate.n == max(each.n for each in solving)]:
        last.sort(key=lambda rate: -rate.share)
        shares = listed((f"{rate.share:.0%} for {name(rate.label)}" for rate in last), 8)
        yield f"The share of seeds that solved n = {last[0].n:,}: {shares}."
        times = [(t, r.label) for r in last if (t := r.expected(lambda run: run.seconds))]
        if times[1:]:
            seconds, label = min(times)
            yield f"Of those, {name(label)} has the least expected time, {duration(seconds)}."


def _rates(study: Study) -> list[Success]:
    return successes((b.result.n, m) for b in study.boards for m in b.measurements.values())


def _against_effort(study: Study, rates: Sequence[Success]) -> Figure:
    """The methods' steps cost very different amounts, so effort is evaluations, or else time."""
    measure: Measure = statistic("evaluations")
    scale = Scale("States evaluated", log=True, spell=short)
    if not all(measure(run) for rate in rates for run in rate.solved):
        measure, scale = (lambda run: run.seconds), TIME

    def line(rate: Success) -> Series:
        efforts = sorted(measure(run) or 1e-6 for run in rate.solved)
        points = [(effort, 100 * k / rate.tries) for k, effort in enumerate(efforts, 1)]
        return Series(rate.label, study.styles[rate.label], thinned(points, MOST_POINTS))

    shown = thinned(sorted({rate.n for rate in rates if rate.solved}), _MOST_PANELS)
    panels = [Panel([line(r) for r in rates if r.n == n and r.solved], f"n = {n:,}") for n in shown]
    caption = "The share of seeds that had a solution within a given effort."
    return Figure("success-effort", caption, Chart(scale, _SOLVED, panels))


def _against_size(study: Study, rates: Sequence[Success]) -> Figure:
    lines = []
    for label in dict.fromkeys(rate.label for rate in rates):
        own = sorted((rate for rate in rates if rate.label == label), key=lambda rate: rate.n)
        points = [(rate.n, 100 * rate.share) for rate in own]
        spread = [(rate.n, 100 * rate.interval[0], 100 * rate.interval[1]) for rate in own]
        lines.append(Series(label, study.styles[label], points, spread))
    caption = "The share of seeds that solved each size. A bar is its 95% interval."
    return Figure("success-size", caption, Chart(sizes(study), _SOLVED, [Panel(lines)]))
