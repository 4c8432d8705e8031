"""Time, memory and search effort: the figures, and the table with a row for each backend."""

from collections.abc import Collection, Iterator, Sequence
from statistics import median

from nqsolve.comparisons.report.analysis.study import Kind, SolverSummary, Study, thinned
from nqsolve.comparisons.report.document import (
    Block,
    Entry,
    Figure,
    Section,
    Table,
    Tone,
    count_entry,
    memory_entry,
    name,
    table_of,
    time_entry,
)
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


def solver_table(study: Study, without: Collection[str] = ()) -> Table:
    if study.kind is Kind.INSTANCES:
        caption = (
            "PAR-2 is the sum of the times, with twice the time limit for each board without a "
            "confirmed answer; lower is better."
            if study.settings.timeout
            else "With no time limit, only a backend that solved every board has a PAR-2 score: "
            "the sum of its times."
        )
        if study.has_seeds:
            caption += " For several seeds it is the mean of their scores."
        rows = [_on_instances(study, solver) for solver in study.solvers]
    else:
        caption = "How far each backend got, and how its time grows."
        rows = [_on_sizes(study, solver) for solver in study.solvers]
    if "Fastest on" not in without:
        caption += " In a tie, each backend counts as fastest."
    rows = [{key: entry for key, entry in row.items() if key not in without} for row in rows]
    return table_of("standings", caption, rows)


def growth_text(study: Study, solver: SolverSummary) -> str:
    if (growth := study.growth(solver)) is None:
        return ""
    return f"n^{growth:.1f}" if study.log_sizes else f"{growth:,.1f}×"


def _on_sizes(study: Study, solver: SolverSummary) -> dict[str, Entry]:
    last = solver.solved[-1][1].median if solver.solved else None
    growth = Entry(growth_text(study, solver), study.growth(solver))
    return {
        "Backend": Entry(name(solver.backend)),
        "Largest n": count_entry(solver.reach if solver.solved else None),
        "Time there": time_entry(last),
        "Growth" if study.log_sizes else "Growth per step": growth,
        **_tally(solver),
    }


def _on_instances(study: Study, solver: SolverSummary) -> dict[str, Entry]:
    medians = [timing.median for _, timing in solver.solved]
    peaks = (found.typical(lambda run: run.peak_bytes) for _, found in solver.tried)
    return {
        "Backend": Entry(name(solver.backend)),
        "PAR-2": time_entry(solver.par2 if medians else None),
        **_tally(solver),
        "Slowest solved": time_entry(max(medians, default=None)),
        f"Median {study.shared_unit or 'effort'}": _median_effort(study, solver),
        "Peak memory": memory_entry(max(filter(None, peaks), default=None)),
        **_against_published(solver),
    }


def _against_published(solver: SolverSummary) -> dict[str, Entry]:
    """Only a confirmed answer is a match, but any answer can be a mismatch."""
    known = matches = mismatches = 0
    for board, found in solver.tried:
        if (expected := board.result.expected) is not None:
            claim = found.solvable
            known += 1
            matches += claim == expected and found.timing is not None
            mismatches += claim == (not expected)
    return {
        "As published": count_entry(matches if known else None),
        "Mismatches": count_entry(mismatches if known else None, "bad" if mismatches else ""),
    }


def _median_effort(study: Study, solver: SolverSummary) -> Entry:
    """Over the boards that it solved."""
    efforts = [effort for _, found in solver.tried if (effort := found.effort) is not None]
    if not efforts:
        return Entry()
    unit = "" if study.shared_unit else f" {study.effort_units[solver.backend]}"
    return Entry(f"{median(efforts):,.0f}{unit}", median(efforts))


def _tally(solver: SolverSummary) -> dict[str, Entry]:
    tally = {"Solved": count_entry(len(solver.solved)), "Fastest on": count_entry(solver.wins)}
    for state in State:
        if state is not State.CONFIRMED:
            tone: Tone = "bad" if state in (State.WRONG, State.CRASHED) else ""
            tally[state.capitalize()] = count_entry(solver.states[state] or None, tone)
    return tally
