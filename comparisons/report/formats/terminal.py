"""A comparison as text: its table, and a sentence for each thing that went wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from nqsolve.comparisons.findings import Fault
from nqsolve.comparisons.gate import gaps, overall
from nqsolve.comparisons.report.analysis.conditions import conditions, proofs
from nqsolve.comparisons.report.analysis.configurations import configurations_of
from nqsolve.comparisons.report.analysis.marks import Mark, is_class, marks_of, pass_rate
from nqsolve.comparisons.report.analysis.published_score import score_of
from nqsolve.comparisons.report.formats.marks import in_detail, marks_table
from nqsolve.comparisons.report.formats.terminal_table import table
from nqsolve.comparisons.results import BoardResult, Results, Status
from nqsolve.errors import Setting
from nqsolve.outcome import Failed, Skipped
from nqsolve.wording import listed, plural, printable

MAX_NOTES = 10


def describe(comparison: Results) -> str:
    marks = marks_of(comparison)
    rest = in_detail(comparison, marks)
    wrong = [result for result in rest.boards if result.verdict.findings][:MAX_NOTES]
    faults = [printable(f"{r.name}: {r.verdict.message}.") for r in wrong if comparison.boards[1:]]
    tables = [*marks_table(marks), *([] if is_class(comparison) else [*table(rest), ""])]
    return "\n".join([*tables, *notes(rest), *faults, *last_lines(comparison, rest, marks)])


def notes(comparison: Results, word: Callable[[Setting], str] = str) -> list[str]:
    """How to read the table, why runs failed or were skipped, and why boards are unconfirmed."""
    boards: dict[tuple[str, str], list[str]] = defaultdict(list)
    for board, what, why in _troubles(comparison, word):
        boards[what, why].append(board)
    lines = [f"{what} on {_few(names)}: {why}" for (what, why), names in boards.items()]
    if len(lines) > MAX_NOTES:
        lines[MAX_NOTES:] = [f"{len(lines) - MAX_NOTES:,} more notes are in a record or a report"]
    header = comparison.header
    lines[:0] = conditions(header.settings, configurations_of(header.backends))
    lines += proofs(comparison.boards)
    return [printable(line).rstrip(".") + "." for line in lines]


def _troubles(results: Results, word: Callable[[Setting], str]) -> Iterator[tuple[str, str, str]]:
    """Each as the board's name, what happened and why."""
    programs = {info.name for info in results.header.backends if info.program}
    for result in results.boards:
        lacking = {f.backend for f in result.verdict.findings if f.fault is Fault.MISSING}
        for run in result.runs:
            if isinstance(run.outcome, Failed):
                yield result.name, f"{run.backend} failed", run.outcome.error
            elif isinstance(run.outcome, Skipped):
                yield result.name, f"{run.backend} was skipped", run.outcome.reason
            elif run.count == run.valid == 1 and run.backend in programs & lacking:
                hint = f"if that is its job, add {word(Setting('task', 'first'))}"
                yield result.name, f"{run.backend} gave one board", hint
            elif run.detail:
                yield result.name, f"{run.backend} gave up", run.detail
    for result in results.boards if len(results.boards) > 1 else ():
        if result.verdict.status is Status.INCONCLUSIVE:
            yield result.name, "Inconclusive", result.verdict.message


def last_lines(comparison: Results, shown: Results, marks: Sequence[Mark]) -> list[str]:
    """`shown` is the part of the comparison that the table has."""
    rate = [pass_rate(marks)] if marks else []
    if is_class(comparison):
        return [*gaps(comparison), *rate]
    return [*rate, overall(comparison).leading(_summary(shown), comparison.status)]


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
    return printable(text + (_unfinished(results) if results[1:] else "")) + _score(results)


def _unfinished(results: Sequence[BoardResult]) -> str:
    """The others' agreement must not read as a pass for a backend that gave no answer."""
    endings: dict[str, Counter[str]] = {}
    for result in results:
        stopped = {run.backend: run.ending for run in result.runs if not run.finished}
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
