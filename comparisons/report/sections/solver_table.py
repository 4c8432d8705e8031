"""The table with a row for each backend."""

from collections.abc import Collection
from statistics import median

from nqsolve.comparisons.report.analysis.study import Kind, SolverSummary, Study
from nqsolve.comparisons.report.document import (
    Entry,
    Table,
    Tone,
    count_entry,
    memory_entry,
    name,
    table_of,
    time_entry,
)
from nqsolve.comparisons.results import State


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
