"""The tables with a row for each backend and a column for each n: time, and effort."""

from collections.abc import Callable, Iterator, Sequence

from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Measurement
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.document import Entry, Table, name
from nqsolve.comparisons.report.figures.scales import effort
from nqsolve.comparisons.report.labels import TONES, with_unit
from nqsolve.comparisons.report.sections.solver_table import count_entry
from nqsolve.solvers.interface import Task


def by_size(
    study: Study, boards: Sequence[MeasuredBoard], answers: bool = False
) -> Iterator[Table]:
    """With `answers`, the table of times opens with a row of the confirmed counts."""
    sizes = [f"{board.result.n:,}" for board in boards]
    columns = ["n", *sizes] if answers else ["Backend", f"n = {sizes[0]}", *sizes[1:]]
    # A few backends keep the order in which they were given, which often tells a story.
    ranked = [solver.backend for solver in study.solvers]
    backends = ranked if study.is_crowded else list(study.families)
    rows = [[Entry(name(backend)), *_cells(boards, backend, _time)] for backend in backends]
    caption = "Median solving time for each n. The fastest, and those that tie with it, are bold."
    if answers:
        rows.insert(0, [Entry(answer_heading(study)), *(_answer(study, b) for b in boards)])
        if any(board.result.verdict.proved for board in boards):
            caption += " An answer marked * is proved."
    total = len(study.boards)
    some = f" Shown: {len(boards)} of the {total:,} sizes." if len(boards) < total else ""
    yield Table("medians", caption + some, columns, rows, is_grid=True)
    rows = [
        [Entry(name(backend) + with_unit(study, backend)), *_cells(boards, backend, _effort)]
        for backend in backends
        if backend in study.effort_units
    ]
    if rows:
        caption = f"{effort(study).label} for each n, as each engine counts them.{some}"
        yield Table("efforts", caption, columns, rows, is_grid=True)


def answer_heading(study: Study) -> str:
    if study.settings.task is Task.FIRST:
        return "Solvable"
    return "Classes" if study.settings.classes else "Solutions"


def answer_entry(study: Study, count: int | None, solvable: bool | None) -> Entry:
    if study.settings.task is Task.FIRST:
        return Entry({True: "yes", False: "no", None: ""}[solvable])
    return count_entry(count)


def _answer(study: Study, board: MeasuredBoard) -> Entry:
    verdict = board.result.verdict
    entry = answer_entry(study, verdict.count, verdict.solvable)
    return Entry((entry.text or "unknown") + ("*" if verdict.proved else ""), entry.key)


def _cells(
    boards: Sequence[MeasuredBoard],
    backend: str,
    confirmed: Callable[[MeasuredBoard, Measurement], Entry],
) -> Iterator[Entry]:
    for board in boards:
        if (found := board.measurements.get(backend)) is None:
            yield Entry()
        elif found.timing:
            yield confirmed(board, found)
        else:
            yield Entry(found.check, None, TONES[found.state])


def _time(board: MeasuredBoard, found: Measurement) -> Entry:
    return Entry(found.time_text, found.seconds, "good" if found.backend in board.winners else "")


def _effort(_: MeasuredBoard, found: Measurement) -> Entry:
    return Entry(found.effort_text, found.effort)
