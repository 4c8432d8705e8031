"""The figures of time, memory and search effort."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from nqsolve.comparisons.report.analysis.measurements import Measurement
from nqsolve.comparisons.report.analysis.study import Kind, SolverSummary, Study, thinned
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
from nqsolve.comparisons.report.sections.solver_table import growth_text, solver_table
from nqsolve.comparisons.results import State

CROWD = 10  # with more lines than this, each family also gets a panel of its own


def performance(study: Study) -> Section | None:
    solved = [solver for solver in study.solvers if solver.solved]
    if not solved:
        return None
    blocks: list[Block]
    if study.kind is Kind.SIZES:
        blocks = [*_times(study), solver_table(study), *_costs(study, solved)]
    elif study.kind is Kind.INSTANCES:
        blocks = [_cactus(study, solved), solver_table(study), *diagonals.blocks(study)]
    else:
        blocks = [_one_board(study, solved)]
    return Section("performance", "Performance", blocks)


def _times(study: Study) -> Iterator[Figure]:
    lines = {solver.backend: _time_line(study, solver) for solver in study.solvers}
    lines = {backend: line for backend, line in lines.items() if line.points or line.timeouts}
    labelled = [
        replace(lines[s.backend], label=_with_growth(study, s))
        for s in study.solvers
        if s.backend in lines
    ]
    growth = "as a power of n" if study.log_sizes else "for each step of n"
    caption = (
        "Median solving time, on a log scale."
        + " Bars run from the fastest sample to the slowest." * (study.settings.repeat > 1)
        + " A cross is a timeout, drawn at the limit." * any(s.timeouts for s in labelled)
        + f" The legend gives the growth {growth}, where the last few times outweigh fixed costs."
        * any(study.growth(solver) is not None for solver in study.solvers)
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


def _with_growth(study: Study, solver: SolverSummary) -> str:
    if not (growth := growth_text(study, solver)):
        return solver.backend
    return f"{solver.backend} ({growth}{'' if study.log_sizes else ' a step'})"


def _time_line(study: Study, solver: SolverSummary) -> Series:
    solved, limit = thinned(solver.solved, MOST_POINTS), study.settings.timeout
    late = [b.result.n for b, found in solver.tried if found.state is State.TIMED_OUT]
    return Series(
        solver.backend,
        study.styles[solver.backend],
        [(board.result.n, timing.median) for board, timing in solved],
        [(b.result.n, t.samples[0], t.samples[-1]) for b, t in solved if len(t.samples) > 1],
        [(n, limit) for n in thinned(late, 30)] if limit else [],
    )


def _costs(study: Study, solved: Sequence[SolverSummary]) -> Iterator[Figure]:
    def lines(measure: Callable[[Measurement], float | None], units: bool) -> Iterator[Series]:
        for solver in solved:
            taken = [(b.result.n, value, m) for b, m in solver.tried if (value := measure(m))]
            if points := [(n, value) for n, value, _ in taken if value > 0]:
                label = solver.backend + f" ({taken[-1][2].effort_unit})" * units
                yield Series(label, study.styles[solver.backend], thinned(points, MOST_POINTS))

    if memory := list(lines(lambda found: found.typical(lambda run: run.peak_bytes), False)):
        caption = "Peak memory of the whole process, with the interpreter and its libraries."
        yield Figure("memory", caption, Chart(sizes(study), MEMORY, [Panel(memory)]))
    if effort := list(lines(lambda found: found.effort, True)):
        caption = f"Search effort. {EFFORT_NOTE}"
        yield Figure("effort", caption, Chart(sizes(study), EFFORT, [Panel(effort)]))


def _cactus(study: Study, solved: Sequence[SolverSummary]) -> Figure:
    lines = []
    for solver in solved:
        points = list(enumerate(sorted(timing.median for _, timing in solver.solved), 1))
        # The hardest boards are where the curves part, so none of the last few is dropped.
        shown = [*thinned(points[:-30], MOST_POINTS), *points[-30:]]
        lines.append(Series(solver.backend, study.styles[solver.backend], shown))
    caption = (
        "Cactus plot: each backend's solved boards, from its quickest to its slowest. "
        "Lower and further right is better."
    )
    return Figure("cactus", caption, Chart(Scale("Boards solved"), TIME, [Panel(lines)]))


def _one_board(study: Study, solved: Sequence[SolverSummary]) -> Figure:
    lines = []
    for row, solver in enumerate(solved):
        timing = solver.solved[0][1]
        points = [(sample, row) for sample in thinned(timing.samples, 20)]
        lines.append(Series(solver.backend, study.styles[solver.backend], points))
    rows = Scale("Backend", categories=[solver.backend for solver in solved])
    caption = "Each sample of the solving time, on a log scale."
    return Figure("time", caption, Chart(TIME, rows, [Panel(lines)]))
