"""The figures of time, memory and search effort."""

from collections.abc import Iterator, Sequence

from nqsolve.comparisons.report.analysis.study import Kind, SolverSummary, Study, thinned
from nqsolve.comparisons.report.document import Block, Figure, Section
from nqsolve.comparisons.report.figures.charts import Chart, Panel, Scale, Series
from nqsolve.comparisons.report.figures.panels import (
    MEMORY,
    MOST_POINTS,
    TIME,
    effort,
    effort_note,
    figures,
    leaders,
    leaders_note,
    sizes,
)
from nqsolve.comparisons.report.sections import transitions
from nqsolve.comparisons.report.sections.solver_table import growth_text, solver_table
from nqsolve.comparisons.results import State

MOST_ROWS = 60  # in the chart of one board


def performance(study: Study) -> Section | None:
    solved = [solver for solver in study.solvers if solver.solved]
    if not solved:
        return None
    blocks: list[Block]
    if study.kind is Kind.SIZES:
        blocks = [*_times(study), solver_table(study), *_effort(study), *_memory(study)]
    elif study.kind is Kind.INSTANCES:
        blocks = [*_cactus(study, solved), solver_table(study), *transitions.blocks(study)]
    else:
        blocks = [_one_board(study, solved)]
    return Section("performance", "Performance", blocks)


def _times(study: Study) -> Iterator[Figure]:
    lines = {solver.backend: _time_line(study, solver) for solver in study.solvers}
    lines = {backend: line for backend, line in lines.items() if line.points or line.timeouts}
    caption = "Median solving time, on a log scale."
    if any(line.spread for line in lines.values()):
        caption += " Bars run from the fastest sample to the slowest."
    if any(line.timeouts for line in lines.values()):
        caption += " A cross is a timeout, drawn at the limit."
    if any(line.remark for line in lines.values()):
        growth = "as a power of n" if study.log_sizes else "for each step of n"
        caption += f" The legend gives the growth {growth}, fitted to the last few sizes."
    return figures(study, "time", caption, sizes(study), TIME, lines)


def _time_line(study: Study, solver: SolverSummary) -> Series:
    solved, limit = thinned(solver.solved, MOST_POINTS), study.settings.timeout
    late = [b.result.n for b, found in solver.tried if found.state is State.TIMED_OUT]
    growth = growth_text(study, solver)
    return Series(
        solver.backend,
        study.styles[solver.backend],
        [(board.result.n, timing.median) for board, timing in solved],
        [(b.result.n, t.samples[0], t.samples[-1]) for b, t in solved if len(t.samples) > 1],
        [(n, limit) for n in thinned(late, 30)] if limit else [],
        remark=growth if study.log_sizes or not growth else f"{growth} a step",
    )


def _effort(study: Study) -> Iterator[Figure]:
    lines = {}
    for solver in study.solvers:
        backend = solver.backend
        taken = [(b.result.n, m.effort or 0, m.effort_range) for b, m in solver.tried]
        if shown := thinned([each for each in taken if each[1] > 0], MOST_POINTS):
            points = [(n, steps) for n, steps, _ in shown]
            spread = [(n, max(ends[0], 1), ends[1]) for n, _, ends in shown if ends]
            label = backend + study.with_unit(backend)
            lines[backend] = Series(label, study.styles[backend], points, spread)
    caption = f"{effort(study).label}, on a log scale.{effort_note(study)}"
    return figures(study, "effort", caption, sizes(study), effort(study), lines)


def _memory(study: Study) -> Iterator[Figure]:
    lines, shown = [], leaders(study)
    for solver in (solver for solver in study.solvers if solver.backend in shown):
        peaks = ((b.result.n, m.typical(lambda run: run.peak_bytes)) for b, m in solver.tried)
        if points := thinned([(n, peak) for n, peak in peaks if peak], MOST_POINTS):
            lines.append(Series(solver.backend, study.styles[solver.backend], points))
    if lines:
        caption = "Peak memory of the whole process, with the interpreter and its libraries."
        chart = Chart(sizes(study), MEMORY, [Panel(lines)])
        yield Figure("memory", caption + leaders_note(study), chart)


def _cactus(study: Study, solved: Sequence[SolverSummary]) -> Iterator[Figure]:
    lines = {}
    for solver in solved:
        points = list(enumerate(sorted(timing.median for _, timing in solver.solved), 1))
        # The hardest boards are where the curves part, so none of the last few is dropped.
        shown = [*thinned(points[:-30], MOST_POINTS), *points[-30:]]
        lines[solver.backend] = Series(solver.backend, study.styles[solver.backend], shown)
    caption = (
        "Cactus plot: each backend's solved boards, from its quickest to its slowest. "
        "Lower and further right is better."
    )
    return figures(study, "cactus", caption, Scale("Boards solved"), TIME, lines)


def _one_board(study: Study, solved: Sequence[SolverSummary]) -> Figure:
    lines = []
    for row, solver in enumerate(solved[:MOST_ROWS]):
        timing = solver.solved[0][1]
        points = [(sample, row) for sample in thinned(timing.samples, 20)]
        lines.append(Series(solver.backend, study.styles[solver.backend], points))
    rows = Scale("Backend", categories=[line.label for line in lines])
    caption = "Each sample of the solving time, on a log scale."
    if solved[MOST_ROWS:]:
        caption += f" Only the {MOST_ROWS} fastest backends are shown."
    return Figure("time", caption, Chart(TIME, rows, [Panel(lines)]))
