"""A comparison as a table of text."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from nqsolve.comparisons.report.analysis.measurements import Measurement, measure
from nqsolve.comparisons.results import Basis, BoardResult, Results, State, Status, Verdict
from nqsolve.wording import duration, megabytes, plural, printable

MAX_ROWS = 60
_WIDTH = 120
_COLOURS = {
    **dict.fromkeys((State.WRONG, State.CRASHED, Status.DISAGREE), "1;31"),
    Status.AGREE: "32",
    Status.INCONCLUSIVE: "33",
}


class Marked(NamedTuple):
    """A cell's text, and the fact that gives it its colour."""

    text: str
    meaning: State | Status | None = None


Row = Sequence[str | Marked]


def table(comparison: Results, width: int = _WIDTH, colour: bool = False) -> list[str]:
    """A row for each solver on one board, for each board of several, or totals for many."""
    results = comparison.boards
    names = [info.name for info in comparison.header.backends]
    if len(results) > MAX_ROWS:
        return aligned(_totals(results, names), colour)
    if len(results) == 1:
        return aligned(_by_solver(results[0], names, width), colour)
    times = [list(map(_time, _measurements(result, names))) for result in results]
    rows: list[Row] = [["board", *names, "verdict"]]
    rows += ([r.name, *own, _brief(r.verdict)] for r, own in zip(results, times, strict=True))
    if _width(rows) <= width:
        return aligned(rows, colour, left=(0, len(names) + 1))
    lines = []
    for result, own in zip(results, times, strict=True):
        lines += [printable(f"{result.name}: {_brief(result.verdict).text}")]
        lines += aligned([["  " + n, time] for n, time in zip(names, own, strict=True)], colour)
    return lines


def _measurements(result: BoardResult, names: Sequence[str]) -> list[Measurement | None]:
    """None for a solver that an interruption kept from the board."""
    return list(map(measure(result).measurements.get, names))


def _by_solver(result: BoardResult, names: Sequence[str], width: int) -> Sequence[Row]:
    rows: list[Row] = [["backend", "solutions", "time", "range", "memory", "fingerprint"]]
    for found in filter(None, _measurements(result, names)):
        run, times = found.runs[0], found.timing.samples if found.timing else ()
        peak = max((run.peak_bytes or 0 for run in found.runs if run.sound), default=0)
        answer = "found one" if run.finished else "unknown"
        rows.append(
            [
                found.backend + (f" ({run.chosen})" if run.chosen else ""),
                answer if run.count is None else f"{run.count:,}",
                _time(found),
                f"{duration(times[0])} - {duration(times[-1])}" if times[1:] else "",
                megabytes(peak) if peak else "",
                (run.fingerprint or "")[:12],
            ]
        )
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    while len(columns) > 3 and _width(list(zip(*columns, strict=True))) > width:
        columns.pop()
    return list(zip(*columns, strict=True))


def _totals(results: Sequence[BoardResult], names: Sequence[str]) -> list[Row]:
    rows = []
    by_solver = zip(*(_measurements(result, names) for result in results), strict=True)
    for name, own in zip(names, by_solver, strict=True):
        times = [found.timing.median for found in own if found and found.timing]
        total = [duration(sum(times)), duration(median(times))] if times else ["-", "-"]
        rows.append((name, total, Counter(map(_label, own))))
    confirmed = Marked(State.CONFIRMED, State.CONFIRMED)
    kinds = [confirmed, *sorted({kind for *_, labels in rows for kind in labels} - {confirmed})]
    body = [[name, *(f"{labels[k]:,}" for k in kinds), *total] for name, total, labels in rows]
    return [["backend", *kinds, "total time", "median"], *body]


def _label(found: Measurement | None) -> Marked:
    state = found.state if found else State.UNCONFIRMED
    if found and state is found.telling.state:
        return Marked(found.telling.ending, state)
    return Marked("WRONG" if state is State.WRONG else state, state)


def _time(found: Measurement | None) -> str | Marked:
    """No time is shown for an answer that was not checked and confirmed."""
    return duration(found.timing.median) if found and found.timing else _label(found)


def _brief(verdict: Verdict) -> Marked:
    if verdict.status is not Status.AGREE:
        text = "DISAGREE" if verdict.status is Status.DISAGREE else "inconclusive"
    elif not verdict.count:
        text = "agree: solvable" if verdict.solvable else "agree: no solution"
    elif verdict.basis is Basis.SETS:
        text = f"agree on {plural(verdict.count, 'board')}"
    else:
        text = f"agree on count {verdict.count:,}"
    return Marked(text, verdict.status)


def _width(rows: Sequence[Row]) -> int:
    return max(map(len, aligned(rows, colour=False)))


def aligned(rows: Sequence[Row], colour: bool, left: Sequence[int] = (0,)) -> list[str]:
    columns = []
    for index, column in enumerate(zip(*rows, strict=True)):
        cells = [cell if isinstance(cell, Marked) else Marked(cell) for cell in column]
        width = max(len(printable(cell.text)) for cell in cells)
        columns.append([_padded(cell, width, index in left, colour) for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def _padded(cell: Marked, width: int, left: bool, colour: bool) -> str:
    text = printable(cell.text)
    padding = " " * (width - len(text))
    if colour and cell.meaning in _COLOURS:
        text = f"\x1b[{_COLOURS[cell.meaning]}m{text}\x1b[0m"
    return text + padding if left else padding + text
