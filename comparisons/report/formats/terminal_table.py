"""A comparison as a table of text."""

from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from nqsolve.comparisons.report.analysis.configurations import Configuration, configurations_of
from nqsolve.comparisons.report.analysis.measurements import Measurement, Timing, measure
from nqsolve.comparisons.results import Basis, Results, State, Status, Verdict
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
OnBoard = Sequence[Measurement | None]
"""A measurement for each line, or None if an interruption kept it from the board."""


def table(comparison: Results, width: int = _WIDTH, colour: bool = False) -> list[str]:
    """A row for each solver on one board, for each board of several, or totals for many."""
    results, lines = comparison.boards, configurations_of(comparison.header.backends)
    labels = [line.label for line in lines]
    boards = [list(map(measure(result, lines).measurements.get, labels)) for result in results]
    if len(results) > MAX_ROWS:
        return aligned(_totals(boards, labels), colour)
    unit = _comparable_unit(boards, lines)
    if len(results) == 1:
        return aligned(_by_solver(results[0].verdict, boards[0], unit, width), colour)
    times = [list(map(_time, own)) for own in boards]
    efforts = [[_effort(found, unit) for found in own] for own in boards]
    rows: list[Row] = [["board", *labels, "verdict"]]
    rows += ([r.name, *own, _brief(r.verdict)] for r, own in zip(results, times, strict=True))
    steps: list[Row] = [[unit, *labels]]
    steps += ([r.name, *own] for r, own in zip(results, efforts, strict=True))
    if max(_width(rows), _width(steps) if unit else 0) <= width:
        below = ["", *aligned(steps, colour)] if unit else []
        return aligned(rows, colour, left=(0, len(labels) + 1)) + below
    text = []
    for result, own, effort in zip(results, times, efforts, strict=True):
        text.append(printable(f"{result.name}: {_brief(result.verdict).text}"))
        cells = zip(labels, own, effort, strict=True)
        text += aligned([[f"  {label}", t, e and f"{e} {unit}"] for label, t, e in cells], colour)
    return text


def _comparable_unit(boards: Sequence[OnBoard], lines: Sequence[Configuration]) -> str:
    """Effort is worth showing where one family has several variants or seeds that count alike."""
    members = Counter[tuple[str, str]]()
    for index, line in enumerate(lines):
        measured = (own[index] for own in boards)
        if unit := next((m.effort_unit for m in measured if m and m.timing), ""):
            members[line.family, unit] += len(line.solvers)
    return next((unit for (_, unit), count in members.most_common(1) if count > 1), "")


def _effort(found: Measurement | None, unit: str) -> str:
    return found.effort_text if found and found.effort_unit == unit else ""


def _by_solver(verdict: Verdict, board: OnBoard, unit: str, width: int) -> Sequence[Row]:
    counted = "classes" if verdict.of_classes else "solutions"
    rows: list[Row] = [["backend", counted, "time", "range", unit, "memory", "fingerprint"]]
    for found in filter(None, board):
        run, times = found.telling, found.timing.samples if found.timing else ()
        peak = max((run.peak_bytes or 0 for run in found.runs if run.sound), default=0)
        answer = "found one" if run.finished else "unknown"
        rows.append(
            [
                found.backend + (f" ({run.chosen})" if run.chosen else ""),
                answer if run.count is None else f"{run.count:,}",
                duration(median(times)) if times and not found.is_partial else _time(found),
                f"{duration(times[0])} - {duration(times[-1])}" if times[1:] else "",
                _effort(found, unit),
                megabytes(peak) if peak else "",
                (run.fingerprint or "")[:12],
            ]
        )
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    while len(columns) > 3 and _width(list(zip(*columns, strict=True))) > width:
        columns.pop()
    return list(zip(*columns, strict=True))


def _totals(boards: Sequence[OnBoard], labels: Sequence[str]) -> list[Row]:
    """A board counts as confirmed for pooled seeds only if every one of them was."""
    rows = []
    for label, own in zip(labels, zip(*boards, strict=True), strict=True):
        timed = [found for found in own if found and found.timing]
        times = [found.seconds or 0 for found in timed]
        total = [duration(sum(times)), duration(median(times))] if times else ["-", "-"]
        if timed and timed[0].seeds:
            seeds = zip(*(found.seeds for found in timed), strict=True)
            totals = Timing.of(sum(found.seconds or 0 for found in each) for each in seeds)
            total[0] += f" ({totals.span})"
        rows.append((label, total, Counter(map(_state, own))))
    confirmed = Marked(State.CONFIRMED, State.CONFIRMED)
    kinds = [confirmed, *sorted({kind for *_, states in rows for kind in states} - {confirmed})]
    body = [[name, *(f"{states[k]:,}" for k in kinds), *total] for name, total, states in rows]
    return [["backend", *kinds, "total time", "median"], *body]


def _state(found: Measurement | None) -> Marked:
    state = found.state if found else State.UNCONFIRMED
    if found and state is found.telling.state:
        return Marked(found.telling.ending, state)
    return Marked("WRONG" if state is State.WRONG else state, state)


def _label(found: Measurement | None) -> Marked:
    if found and found.check != found.state:
        return Marked(found.check.replace(State.WRONG, "WRONG"), found.state)
    return _state(found)


def _time(found: Measurement | None) -> str | Marked:
    """No time is shown for an answer that was not checked and confirmed."""
    return found.time_text if found and found.timing else _label(found)


def _brief(verdict: Verdict) -> Marked:
    if verdict.status is not Status.AGREE:
        text = "DISAGREE" if verdict.status is Status.DISAGREE else "inconclusive"
    elif not verdict.count:
        text = "agree: solvable" if verdict.solvable else "agree: no solution"
    elif verdict.of_classes:
        text = f"agree on {plural(verdict.count, 'class', 'classes')}"
    elif verdict.basis is Basis.SETS:
        text = f"agree on {plural(verdict.count, 'solution')}"
    else:
        text = f"agree on count {verdict.count:,}"
    if verdict.value is not None:
        text = f"{text.removesuffix(': solvable')}, best {verdict.value:,}"
    text += ", by one model" * verdict.one_model
    return Marked(f"{text}, proved" if verdict.proved else text, verdict.status)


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
