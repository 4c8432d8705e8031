"""Excluded Diagonals: the share that is solvable, and the effort, against the diagonals d."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Measurement
from nqsolve.comparisons.report.analysis.study import Kind, Study, thinned
from nqsolve.comparisons.report.document import Block, Entry, Figure, Heading, Table, name
from nqsolve.comparisons.report.figures.charts import Chart, Panel, Scale, Series
from nqsolve.comparisons.report.figures.palette import Style
from nqsolve.comparisons.report.figures.scales import EFFORT, EFFORT_NOTE, MOST_POINTS, TIME
from nqsolve.wording import duration

Groups = dict[int, dict[int, list[MeasuredBoard]]]
"""The boards by n and then by d, both ascending."""

MOST_SIZES = 12
LEAST_DECIDED = 0.95
_DIAGONALS = Scale("Excluded diagonals d")
_SHADES = ("#9e9ac8", "#6a51a3", "#3f007d")  # lines for sizes must not look like backends


def blocks(study: Study) -> Iterator[Block]:
    if not (groups := _grouped(study)):
        return
    yield Heading("Against the number of excluded diagonals")
    lines = []
    for index, (n, by_d) in enumerate(groups.items()):
        shares = [(d, share) for d, boards in by_d.items() if (share := _share(boards)) is not None]
        style = Style(_SHADES[index * len(_SHADES) // len(groups)], index % 8)
        if shares:
            lines.append(Series(f"n = {n}", style, thinned(shares, MOST_POINTS)))
    chart = Chart(_DIAGONALS, Scale("Solvable", spell="{:.0f}%".format, anchor=0), [Panel(lines)])
    if lines:
        where = f"wherever at least {LEAST_DECIDED:.0%} were decided"
        yield Figure("solvable", f"The share of the boards that have a solution, {where}.", chart)
    if panels := _panels(study, groups, _seconds):
        caption = "Time on the median board, wherever a backend solved more than half of them."
        yield Figure("time-by-diagonals", caption, Chart(_DIAGONALS, TIME, panels))
    if panels := _panels(study, groups, lambda found: found.effort):
        caption = f"Search effort on the median board. {EFFORT_NOTE}"
        yield Figure("effort-by-diagonals", caption, Chart(_DIAGONALS, EFFORT, panels))
    yield _table(groups)


def hardest_regions(study: Study) -> Iterator[str]:
    """For each n, where the boards stop being solvable, and where they are hardest."""
    for n, by_d in _grouped(study).items():
        shares = [(d, share) for d, boards in by_d.items() if (share := _share(boards)) is not None]
        crossing = next((d for d, share in shares if share < 50), None)
        if crossing is None or crossing == shares[0][0]:
            continue
        peaks = [
            (*max((_median(boards, backend, _seconds), d) for d, boards in by_d.items()), backend)
            for backend in study.families
        ]
        text = f"At n = {n}, the solvable share first falls below a half at d = {crossing}"
        # The slowest backend's peak is the one that overheads hide least.
        if finite := [peak for peak in peaks if math.isfinite(peak[0])]:
            cost, peak, backend = max(finite)
            text += f", and {name(backend)} takes longest at d = {peak} (median {duration(cost)})"
        yield f"{text}."


def _grouped(study: Study) -> Groups:
    groups: Groups = defaultdict(lambda: defaultdict(list))
    for board in study.boards if study.kind is Kind.INSTANCES else ():
        if board.result.diagonals is not None:
            groups[board.result.n][board.result.diagonals].append(board)
    varied = sorted(n for n in groups if len(groups[n]) > 1)
    return {n: dict(sorted(groups[n].items())) for n in thinned(varied, MOST_SIZES)}


def _share(boards: Sequence[MeasuredBoard]) -> float | None:
    """A solvable board is the easier to decide, so many undecided ones would inflate the share."""
    decided = [b.result.verdict.solvable for b in boards if b.result.verdict.solvable is not None]
    return (
        100 * sum(decided) / len(decided) if len(decided) >= LEAST_DECIDED * len(boards) else None
    )


def _seconds(found: Measurement) -> float | None:
    return found.timing.median if found.timing else None


def _median(
    boards: Sequence[MeasuredBoard], backend: str, measure: Callable[[Measurement], float | None]
) -> float:
    """An unsolved board ranks as the hardest, so that timeouts cannot flatter a backend."""
    values = (measure(b.measurements[backend]) for b in boards if backend in b.measurements)
    return median([math.inf if value is None else value for value in values] or [math.inf])


def _panels(
    study: Study, groups: Groups, measure: Callable[[Measurement], float | None]
) -> list[Panel]:
    panels = []
    for n, by_d in groups.items():
        lines = []
        for backend in (solver.backend for solver in study.solvers):
            medians = ((d, _median(boards, backend, measure)) for d, boards in by_d.items())
            if points := [(d, value) for d, value in medians if 0 < value < math.inf]:
                lines.append(Series(backend, study.styles[backend], thinned(points, MOST_POINTS)))
        if lines:
            panels.append(Panel(lines, f"n = {n}"))
    return panels


def _table(groups: Groups) -> Table:
    rows = []
    for n, by_d in groups.items():
        for d, boards in thinned(list(by_d.items()), MOST_POINTS):
            answers = [board.result.verdict.solvable for board in boards]
            counts = (n, d, len(boards), *map(answers.count, (True, False, None)))
            share = _share(boards)
            last = Entry() if share is None else Entry(f"{share:.1f}%", share)
            rows.append([*(Entry(f"{count:,}", count) for count in counts), last])
    columns = ("n", "d", "Boards", "Solvable", "Unsolvable", "Undecided", "Share solvable")
    return Table("diagonals", "The boards for each n and d.", columns, rows)
