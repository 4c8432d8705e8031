"""The figures of time, memory and search effort."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from nqsolve.comparisons.report.analysis.measures import Measurement, State
from nqsolve.comparisons.report.analysis.study import Kind, Standing, Study, thinned
from nqsolve.comparisons.report.document import Block, Figure, Section
from nqsolve.comparisons.report.figures.charts import Chart, Panel, Scale, Series
from nqsolve.comparisons.report.figures.scales import (
    EFFORT,
    EFFORT_NOTE,
    MEMORY,
    MOST_POINTS,
    TIME,
    sizes,
)
from nqsolve.comparisons.report.sections import diagonals
from nqsolve.comparisons.report.sections.solver_table import growth_text, scoreboard

CROWD = 10  # with more lines than this, each family also gets a panel of its own


def performance(study: Study) -> Section | None:
    solved = [standing for standing in study.standings if standing.solved]
    if not solved:
        return None
    blocks: list[Block]
    if study.kind is Kind.SIZES:
        blocks = [*_times(study), scoreboard(study), *_costs(study, solved)]
    elif study.kind is Kind.INSTANCES:
        blocks = [_cactus(study, solved), scoreboard(study), *diagonals.blocks(study)]
    else:
        blocks = [_one_board(study, solved)]
    return Section("performance", "Performance", blocks)


def _times(study: Study) -> Iterator[Figure]:
    lines = {standing.backend: _time_line(study, standing) for standing in study.standings}
    lines = {backend: line for backend, line in lines.items() if line.points or line.timeouts}
    labelled = [
        replace(lines[s.backend], label=_with_growth(study, s))
        for s in study.standings
        if s.backend in lines
    ]
    growth = "as a power of n" if study.log_sizes else "for each step of n"
    caption = (
        "Median solving time, on a log scale."
        + " Bars run from the fastest sample to the slowest." * (study.settings.repeat > 1)
        + " A cross is a timeout, drawn at the limit." * any(s.timeouts for s in labelled)
        + f" The legend gives the growth {growth}, where the last few times outweigh fixed costs."
        * any(study.growth(standing) is not None for standing in study.standings)
    )
    yield Figure("time", caption, Chart(sizes(study), TIME, [Panel(labelled)]))

    families: dict[str, list[Series]] = defaultdict(list)
    for backend, line in lines.items():
        families[study.families[backend]].append(line)
    if len(lines) > CROWD and len(families) > 1:
        context = [replace(line, faint=True) for line in lines.values()]
        panels = [Panel(context + own, family) for family, own in families.items() if len(own) > 1]
        if panels:
            chart = Chart(sizes(study), TIME, panels[:12], legends_in_panels=True)
            caption = "The same times for each family that has variants, with the others in grey."
            yield Figure("time-by-family", caption, chart)


def _with_growth(study: Study, standing: Standing) -> str:
    if not (growth := growth_text(study, standing)):
        return standing.backend
    return f"{standing.backend} ({growth}{'' if study.log_sizes else ' a step'})"


def _time_line(study: Study, standing: Standing) -> Series:
    solved, limit = thinned(standing.solved, MOST_POINTS), study.settings.timeout
    late = [c.result.n for c, found in standing.tried if found.state is State.TIMED_OUT]
    return Series(
        standing.backend,
        study.styles[standing.backend],
        [(contest.result.n, timing.median) for contest, timing in solved],
        [(c.result.n, t.samples[0], t.samples[-1]) for c, t in solved if len(t.samples) > 1],
        [(n, limit) for n in thinned(late, 30)] if limit else [],
    )


def _costs(study: Study, solved: Sequence[Standing]) -> Iterator[Figure]:
    def lines(measure: Callable[[Measurement], float | None], units: bool) -> Iterator[Series]:
        for standing in solved:
            taken = [(c.result.n, value, m) for c, m in standing.tried if (value := measure(m))]
            if points := [(n, value) for n, value, _ in taken if value > 0]:
                label = standing.backend + f" ({taken[-1][2].effort_unit})" * units
                yield Series(label, study.styles[standing.backend], thinned(points, MOST_POINTS))

    if memory := list(lines(lambda found: found.typical(lambda run: run.peak_bytes), False)):
        caption = "Peak memory of the whole process, with the interpreter and its libraries."
        yield Figure("memory", caption, Chart(sizes(study), MEMORY, [Panel(memory)]))
    if effort := list(lines(lambda found: found.effort, True)):
        caption = f"Search effort. {EFFORT_NOTE}"
        yield Figure("effort", caption, Chart(sizes(study), EFFORT, [Panel(effort)]))


def _cactus(study: Study, solved: Sequence[Standing]) -> Figure:
    lines = []
    for standing in solved:
        points = list(enumerate(sorted(timing.median for _, timing in standing.solved), 1))
        # The hardest boards are where the curves part, so none of the last few is dropped.
        shown = [*thinned(points[:-30], MOST_POINTS), *points[-30:]]
        lines.append(Series(standing.backend, study.styles[standing.backend], shown))
    caption = (
        "Cactus plot: each backend's solved boards, from its quickest to its slowest. "
        "Lower and further right is better."
    )
    return Figure("cactus", caption, Chart(Scale("Boards solved"), TIME, [Panel(lines)]))


def _one_board(study: Study, solved: Sequence[Standing]) -> Figure:
    lines = []
    for row, standing in enumerate(solved):
        timing = standing.solved[0][1]
        points = [(sample, row) for sample in thinned(timing.samples, 20)]
        lines.append(Series(standing.backend, study.styles[standing.backend], points))
    rows = Scale("Backend", categories=[standing.backend for standing in solved])
    caption = "Each sample of the solving time, on a log scale."
    return Figure("time", caption, Chart(TIME, rows, [Panel(lines)]))
