"""A comparison as text: its table, and a sentence for each thing that went wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from nqsolve.comparisons.gate import gaps, overall
from nqsolve.comparisons.report.analysis.configurations import (
    Configuration,
    conditions,
    configurations_of,
    proofs,
)
from nqsolve.comparisons.report.analysis.marks import Mark, hints, is_class, marks_of, pass_rate
from nqsolve.comparisons.report.analysis.measurements import Measurement, Timing, measure, score_of
from nqsolve.comparisons.report.analysis.success import LOCAL_UNITS, Success, successes
from nqsolve.comparisons.results import Basis, BoardResult, Results, State, Status, Verdict
from nqsolve.errors import Setting
from nqsolve.outcome import Failed, Skipped, StopReason
from nqsolve.wording import duration, listed, megabytes, plural, printable

MAX_ROWS = 60
_WIDTH = 120
_MIXED = "effort"  # the heading over several units, each of which then follows its number
_COLOURS = {
    **dict.fromkeys((State.WRONG, State.CRASHED, Status.DISAGREE), "1;31"),
    Status.AGREE: "32",
    Status.INCONCLUSIVE: "33",
}
OnBoard = Sequence[Measurement | None]  # by line; None if an interruption kept it from the board
MAX_NOTES = 10
MAX_DETAILED = 4  # with more programs than this, their marks stand in for their columns and notes


class Marked(NamedTuple):
    """A cell's text, and the fact that gives it its colour."""

    text: str
    meaning: State | Status | None = None


Row = Sequence[str | Marked]


def table(comparison: Results, width: int = _WIDTH, colour: bool = False) -> list[str]:
    """The times, and below them the success of any local searches."""
    results, lines = comparison.boards, configurations_of(comparison.header.backends)
    labels = [line.label for line in lines]
    boards = [list(map(measure(result, lines).measurements.get, labels)) for result in results]
    rates = successes((r.n, m) for r, own in zip(results, boards, strict=True) for m in own if m)
    return _times(results, lines, boards, width, colour) + _success(rates, width)


def _success(rates: Sequence[Success], width: int) -> list[str]:
    """A narrow terminal gets the columns in several parts."""
    if not rates:
        return []
    several = len({rate.n for rate in rates}) > 1
    names = ["success", *(f"n = {r.n:,}: " * several + r.label for r in rates)]
    cells, parts = [rate.cells() for rate in rates], [[names]]
    for column in ([key, *(own[key][0] for own in cells)] for key in cells[0]):
        if any(column[1:]):
            if parts[-1][1:] and _width(list(zip(*parts[-1], column, strict=True))) > width:
                parts.append([names])
            parts[-1].append(column)
    return [line for p in parts for line in ["", *aligned(list(zip(*p, strict=True)), False)]]


def _times(
    results: Sequence[BoardResult],
    lines: Sequence[Configuration],
    boards: Sequence[OnBoard],
    width: int,
    colour: bool,
) -> list[str]:
    """A row for each solver on one board, for each board of several, or totals for many."""
    labels = [line.label for line in lines]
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
        after = "" if unit == _MIXED else f" {unit}"
        text += aligned([[f"  {label}", t, e and e + after] for label, t, e in cells], colour)
    return text


def _comparable_unit(boards: Sequence[OnBoard], lines: Sequence[Configuration]) -> str:
    """Effort is worth showing for a local search, or for several variants or seeds of a family."""
    members = Counter[tuple[str, str]]()
    for index, line in enumerate(lines):
        measured = (own[index] for own in boards)
        if unit := next((m.effort_unit for m in measured if m and m.timing), ""):
            members[line.family, unit] += len(line.solvers)
    units = {unit for _, unit in members}
    if max(members.values(), default=0) < 2 and not (units & set(LOCAL_UNITS) and lines[1:]):
        return ""
    return units.pop() if len(units) == 1 else _MIXED


def _effort(found: Measurement | None, unit: str) -> str:
    if not (found and unit and found.effort_text):
        return ""
    return found.effort_text + f" {found.effort_unit}" * (unit == _MIXED)


def _by_solver(verdict: Verdict, board: OnBoard, unit: str, width: int) -> Sequence[Row]:
    counted = "classes" if verdict.of_classes else "solutions"
    rows: list[Row] = [["backend", counted, "time", "range", unit, "memory", "fingerprint"]]
    for found in filter(None, board):
        run, times = found.telling, found.timing.samples if found.timing else ()
        peak = max((run.peak_bytes or 0 for run in found.runs if run.sound), default=0)
        solves = found.only_gave_up and any(seed.timing for seed in found.seeds)
        answer = "found one" if run.finished or solves else "unknown"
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
            total[0] = f"{duration(totals.median)} ({totals.span})"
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
    return max(map(_cells, aligned(rows, colour=False)))


def _cells(text: str) -> int:
    """A Chinese or Japanese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len  # slow to import

    return cell_len(text)


def aligned(rows: Sequence[Row], colour: bool, left: Sequence[int] = (0,)) -> list[str]:
    columns = []
    for index, column in enumerate(zip(*rows, strict=True)):
        cells = [cell if isinstance(cell, Marked) else Marked(cell) for cell in column]
        width = max(_cells(printable(cell.text)) for cell in cells)
        columns.append([_padded(cell, width, index in left, colour) for cell in cells])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]


def _padded(cell: Marked, width: int, left: bool, colour: bool) -> str:
    text = printable(cell.text)
    padding = " " * (width - _cells(text))
    if colour and cell.meaning in _COLOURS:
        text = f"\x1b[{_COLOURS[cell.meaning]}m{text}\x1b[0m"
    return text + padding if left else padding + text


def _marks_table(marks: Sequence[Mark], width: int, colour: bool) -> list[str]:
    """It ends with a blank line. Where the rows would be too wide, remarks get their own lines."""
    if not marks:
        return []
    headings = "program", "boards passed", "first fault", "likely cause", "note"
    rows: list[Row] = [list(headings)]
    for mark in marks:
        remarks = mark.first_fault.text if mark.first_fault else "", mark.likely_cause, mark.note
        rows.append([mark.program, Marked(mark.score, mark.state), *map(printable, remarks)])
    filled = (column for column in zip(*rows, strict=True) if any(column[1:]))
    whole, left = list(zip(*filled, strict=True)), (0, 2, 3, 4)
    if _width(whole) <= width:
        return [*aligned(whole, colour, left), ""]
    heading, *short = aligned([[*row[:2], row[2] or row[4]] for row in rows], colour, left)
    lines = [heading]
    for line, row in zip(short, rows[1:], strict=True):
        lines.append(line)
        lines += (f"    {headings[i]}: {row[i]}" for i in (3, 4) if row[2] and row[i])
    return [*lines, ""]


def describe(comparison: Results) -> str:
    wrong = disputed(comparison)[:MAX_NOTES] if comparison.boards[1:] else []
    faults = [printable(f"{result.name}: {result.verdict.message}.") for result in wrong]
    return "\n".join([*opening(comparison), *faults, *closing(comparison)])


def opening(comparison: Results, width: int = _WIDTH, colour: bool = False) -> list[str]:
    """The marks and the times. The evidence on `disputed` boards follows, and then `closing`."""
    marks = marks_of(comparison)
    rest = _in_detail(comparison, marks)
    times = [] if is_class(comparison) else [*table(rest, width, colour), ""]
    return [*_marks_table(marks, width, colour), *times]


def disputed(comparison: Results) -> list[BoardResult]:
    return [r for r in _in_detail(comparison, marks_of(comparison)).boards if r.verdict.findings]


def closing(comparison: Results, word: Callable[[Setting], str] = str) -> list[str]:
    marks = marks_of(comparison)
    rest, rate = _in_detail(comparison, marks), [pass_rate(marks)] if marks else []
    if is_class(comparison):
        return [*_notes(rest, word), *gaps(comparison), *rate]
    verdict = overall(comparison).leading(_summary(rest), comparison.status)
    return [*_notes(rest, word), *rate, verdict]


def _notes(comparison: Results, word: Callable[[Setting], str]) -> list[str]:
    """How to read the table, why runs failed or were skipped, and why boards are unconfirmed."""
    boards: dict[tuple[str, str], list[str]] = defaultdict(list)
    for board, what, why in _troubles(comparison):
        boards[what, why].append(board)
    lines = [f"{what} on {_few(names)}: {why}" for (what, why), names in boards.items()]
    lines[:0] = hints(comparison, word)
    if len(lines) > MAX_NOTES:
        lines[MAX_NOTES:] = [f"{len(lines) - MAX_NOTES:,} more notes are in a record or a report"]
    header = comparison.header
    lines[:0] = conditions(header.settings, configurations_of(header.backends))
    lines += proofs(comparison.boards)
    return [printable(line).rstrip(".") + "." for line in lines]


def _pooled(results: Results) -> set[str]:
    """If one of these seeds gives up, the table says so, and no sentence need."""
    lines = configurations_of(results.header.backends)
    return {info.name for line in lines if line.is_pooled for info in line.solvers}


def _troubles(results: Results) -> Iterator[tuple[str, str, str]]:
    """Each as the board's name, what happened and why."""
    pooled = _pooled(results)
    for result in results.boards:
        for run in result.runs:
            if isinstance(run.outcome, Failed | Skipped):
                what = "failed" if isinstance(run.outcome, Failed) else "was skipped"
                yield result.name, f"{run.backend} {what}", run.reason
            elif run.detail and run.backend not in pooled:
                yield result.name, f"{run.backend} gave up", run.detail
    for result in results.boards if len(results.boards) > 1 else ():
        if result.verdict.status is Status.INCONCLUSIVE:
            yield result.name, "Inconclusive", result.verdict.message


def _summary(comparison: Results) -> str:
    results = comparison.boards
    if len(results) == 1:
        verdict = results[0].verdict
        text = f"{verdict.status.capitalize()}: {verdict.message}."
    elif comparison.status is Status.AGREE and results:
        bases = sorted({result.verdict.basis for result in results}, reverse=True)
        text = f"All {len(results):,} boards agree on {listed(bases)}."
    else:
        tally = Counter(result.verdict.status for result in results)
        counts = [f"{tally[status]:,} {status}" for status in Status if tally[status]]
        text = f"Of {len(results):,} boards: {', '.join(counts) or 'none finished'}."
    return printable(
        text + (_unfinished(results, _pooled(comparison)) if results[1:] else "")
    ) + _score(results)


def _unfinished(results: Sequence[BoardResult], pooled: set[str]) -> str:
    """The others' agreement must not read as a pass for a backend that gave no answer."""
    endings: dict[str, Counter[str]] = {}
    for result in results:
        runs = (
            r for r in result.runs if r.backend not in pooled or r.stopped_by != StopReason.GAVE_UP
        )
        stopped = {run.backend: run.ending for run in runs if not run.finished}
        for name, ending in stopped.items():
            endings.setdefault(name, Counter())[ending] += 1
    parts = []
    for name, tally in endings.items():
        ways = (f"{ending} on {plural(times, 'board')}" for ending, times in tally.items())
        parts.append(f"{name} ({', '.join(ways)})")
    if parts[MAX_NOTES:]:
        parts[MAX_NOTES:] = [f"and {len(parts) - MAX_NOTES:,} more"]
    return f" Did not finish: {', '.join(parts)}." if parts else ""


def _score(results: Sequence[BoardResult]) -> str:
    if not (score := score_of(results)).published:
        return ""
    text = f"{score.matched:,} of {score.published:,} matched, {score.contradicted:,} contradicted"
    without = len(results) - score.published
    return f" Published verdicts: {text}" + (f"; {without:,} boards have none." if without else ".")


def _few(names: Sequence[str]) -> str:
    return listed([*names[:3], f"{len(names) - 3:,} more"] if len(names) > 4 else names)


def _in_detail(results: Results, marks: Sequence[Mark]) -> Results:
    """What the times, the findings and the notes should cover, below the marks."""
    if len(marks) <= MAX_DETAILED:
        return results
    programs = {mark.program for mark in marks}
    backends = tuple(info for info in results.header.backends if not info.program)
    boards = []
    for result in results.boards:
        runs = tuple(run for run in result.runs if run.backend not in programs)
        findings = tuple(f for f in result.verdict.findings if f.backend not in programs)
        verdict = replace(result.verdict, findings=findings)
        boards.append(replace(result, runs=runs, verdict=verdict))
    return Results(replace(results.header, backends=backends), tuple(boards))
