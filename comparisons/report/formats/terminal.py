"""A comparison as text: a table, and a sentence for each thing that went wrong."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

from nqsolve.comparisons.crosscheck.verdicts import ending_of
from nqsolve.comparisons.findings import Fault
from nqsolve.comparisons.report.analysis.score import score_of
from nqsolve.comparisons.results import Basis, BoardResult, Comparison, Run, Status, Verdict
from nqsolve.outcome import Failed, Skipped
from nqsolve.wording import duration, listed, plural, printable

MAX_ROWS = 60
MAX_NOTES = 10
_WIDTH = 120

Row = Sequence[str]


def describe(comparison: Comparison) -> str:
    wrong = [result for result in comparison.boards if result.verdict.findings][:MAX_NOTES]
    faults = [printable(f"{r.name}: {r.verdict.message}.") for r in wrong if comparison.boards[1:]]
    return "\n".join([*table(comparison), "", *notes(comparison), *faults, summary(comparison)])


def table(comparison: Comparison, width: int = _WIDTH) -> list[str]:
    """A row for each backend on one board, for each board of several, or totals for many."""
    results = comparison.boards
    names = [entrant.name for entrant in comparison.header.backends]
    if len(results) > MAX_ROWS:
        return _aligned(_totals(results, names), left=(0,))
    if len(results) == 1:
        return _by_backend(results[0], names, width)
    rows = [[r.name, *(_time(r, name) for name in names), _brief(r.verdict)] for r in results]
    lines = _aligned([["board", *names, "verdict"], *rows], left=(0, len(names) + 1))
    if max(map(len, lines)) <= width:
        return lines
    lines = []
    for result in results:
        lines += [printable(f"{result.name}: {_brief(result.verdict)}")]
        lines += _aligned([["  " + name, _time(result, name)] for name in names], left=(0,))
    return lines


def notes(comparison: Comparison) -> list[str]:
    """Why runs failed or were skipped, and why boards are unconfirmed."""
    troubles: dict[str, list[str]] = {}
    for result in comparison.boards:
        for run in result.runs:
            if isinstance(run.outcome, Failed):
                text = f"{run.backend} failed on {{}}: {run.outcome.error}"
            elif isinstance(run.outcome, Skipped):
                text = f"{run.backend} was skipped on {{}}: {run.outcome.reason}"
            elif _gave_one_of_many(result, run):
                text = f"{run.backend} gave one board on {{}}: if that is its job, add --task first"
            elif run.detail:
                text = f"{run.backend} gave up on {{}}: {run.detail}"
            else:
                continue
            troubles.setdefault(text, []).append(result.name)
    for result in comparison.boards if len(comparison.boards) > 1 else ():
        if result.verdict.status is Status.INCONCLUSIVE:
            text = f"Inconclusive on {{}}: {result.verdict.message}"
            troubles.setdefault(text, []).append(result.name)
    lines = [text.replace(" on {}: ", f" on {_few(on)}: ", 1) for text, on in troubles.items()]
    if len(lines) > MAX_NOTES:
        lines[MAX_NOTES:] = [f"{len(lines) - MAX_NOTES:,} more notes are in --json and --report"]
    return [printable(line).rstrip(".") + "." for line in lines]


def _gave_one_of_many(result: BoardResult, run: Run) -> bool:
    lacking = (f.backend for f in result.verdict.findings if f.fault is Fault.MISSING)
    return (
        run.backend.startswith("external:")
        and run.count == run.valid == 1
        and run.backend in lacking
    )


def summary(comparison: Comparison) -> str:
    results = comparison.boards
    if len(results) == 1:
        verdict = results[0].verdict
        text = f"{verdict.status.capitalize()}: {verdict.message}."
    elif comparison.status is Status.AGREE:
        bases = sorted({result.verdict.basis for result in results}, reverse=True)
        text = f"All {len(results):,} boards agree on {listed(bases)}."
    else:
        tally = Counter(result.verdict.status for result in results)
        counts = [f"{tally[status]:,} {status}" for status in Status if tally[status]]
        text = f"Of {len(results):,} boards: {', '.join(counts) or 'none finished'}."
    return printable(text + _unfinished(results) * (len(results) > 1)) + _score(results)


def _unfinished(results: Sequence[BoardResult]) -> str:
    """The others' agreement must not read as a pass for a backend that gave no answer."""
    endings: dict[str, Counter[str]] = {}
    for result in results:
        stopped = {run.backend: ending_of(run) for run in result.runs if not run.finished}
        for name, ending in stopped.items():
            endings.setdefault(name, Counter())[ending] += 1
    parts = []
    for name, tally in endings.items():
        ways = (f"{ending} on {plural(times, 'board')}" for ending, times in tally.items())
        parts.append(f"{name} ({', '.join(ways)})")
    return f" Did not finish: {', '.join(parts)}." if parts else ""


def _score(results: Sequence[BoardResult]) -> str:
    if not (score := score_of(results)).published:
        return ""
    text = f"{score.matched:,} of {score.published:,} matched, {score.contradicted:,} contradicted"
    without = len(results) - score.published
    return f" Published verdicts: {text}" + (f"; {without:,} boards have none." if without else ".")


def _by_backend(result: BoardResult, names: Sequence[str], width: int) -> list[str]:
    rows = [["backend", "solutions", "time", "range", "memory", "fingerprint"]]
    for name in names:
        runs = result.runs_of(name)
        times = _sound_times(runs)
        peak = max((run.peak_bytes or 0 for run in runs if run.sound), default=0)
        rows.append(
            [
                name + (f" ({runs[0].chosen})" if runs[0].chosen else ""),
                _answer(runs[0]),
                _time(result, name),
                f"{duration(min(times))} - {duration(max(times))}" if len(times) > 1 else "",
                f"{peak / 1e6:,.0f} MB" if peak else "",
                (runs[0].fingerprint or "")[:12],
            ]
        )
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    while True:
        lines = _aligned(list(zip(*columns, strict=True)), left=(0,))
        if len(columns) <= 3 or max(map(len, lines)) <= width:
            return lines
        columns.pop()


def _totals(results: Sequence[BoardResult], names: Sequence[str]) -> list[Row]:
    rows = []
    for name in names:
        times = [median(t) for r in results if (t := _sound_times(r.runs_of(name)))]
        labels = Counter(_label(result, name) for result in results)
        total = [duration(sum(times)), duration(median(times))] if times else ["-", "-"]
        rows.append((name, total, labels))
    kinds = sorted({label for _, _, labels in rows for label in labels} - {"confirmed"})
    kinds.insert(0, "confirmed")
    body = [[name, *(f"{labels[k]:,}" for k in kinds), *total] for name, total, labels in rows]
    return [["backend", *kinds, "total time", "median"], *body]


def _label(result: BoardResult, name: str) -> str:
    runs = result.runs_of(name)
    if any(run.sound for run in runs):
        return "confirmed"
    if own := [finding for finding in result.verdict.findings if finding.backend == name]:
        return "WRONG" if any(finding.convicts for finding in own) else "disputed"
    return ending_of(runs[-1]) if runs and not runs[-1].finished else "unconfirmed"


def _time(result: BoardResult, name: str) -> str:
    """No time is shown for an answer that was not checked and confirmed."""
    times = _sound_times(result.runs_of(name))
    return duration(median(times)) if times else _label(result, name)


def _sound_times(runs: Sequence[Run]) -> list[float]:
    return [run.seconds for run in runs if run.sound and run.seconds is not None]


def _answer(run: Run) -> str:
    if run.count is not None:
        return f"{run.count:,}"
    return "found one" if run.finished else "unknown"


def _brief(verdict: Verdict) -> str:
    if verdict.status is not Status.AGREE:
        return "DISAGREE" if verdict.status is Status.DISAGREE else "inconclusive"
    if not verdict.count:
        return "agree: solvable" if verdict.solvable else "agree: no solution"
    if verdict.basis is Basis.SETS:
        return f"agree on {plural(verdict.count, 'board')}"
    return f"agree on count {verdict.count:,}"


def _few(names: Sequence[str]) -> str:
    return listed([*names[:3], f"{len(names) - 3:,} more"] if len(names) > 4 else names)


def _aligned(rows: Sequence[Row], left: Sequence[int]) -> list[str]:
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if index in left else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in cells
    ]
