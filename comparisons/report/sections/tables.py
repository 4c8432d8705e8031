"""The tables of results: by size, by board, and by board and backend."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from nqsolve.comparisons.report.analysis import measurements as ties
from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Measurement
from nqsolve.comparisons.report.analysis.study import Kind, Study, thinned
from nqsolve.comparisons.report.document import (
    Block,
    Bullets,
    Entry,
    Paragraph,
    Section,
    Table,
    Tone,
    name,
)
from nqsolve.comparisons.report.labels import names, round_seconds, times
from nqsolve.comparisons.report.sections.solver_table import (
    count_entry,
    memory_entry,
    table_of,
    time_entry,
)
from nqsolve.comparisons.results import State, Status
from nqsolve.solvers.interface import Task
from nqsolve.wording import duration, plural, printable

MAX_ROWS = 2_000
MOST_SIZES = 12  # as columns
FINGERPRINT_DIGITS = 8

_TONES: dict[State | Status, Tone] = {
    State.WRONG: "bad",
    State.DISPUTED: "bad",
    State.CRASHED: "bad",
    State.UNCONFIRMED: "unsure",
    State.TIMED_OUT: "quiet",
    State.STOPPED: "quiet",
    State.SKIPPED: "quiet",
    Status.DISAGREE: "bad",
    Status.INCONCLUSIVE: "unsure",
}
_MEANINGS = {
    "Fingerprint": "a hash of the set of solutions",
    "Spread": "from the fastest sample to the slowest",
    "Ratio": "to the board's best median",
    "Model": "the time to build the model",
    "First": "the time to the first solution",
    "Steps": "the engine's own count of its search",
}
_READING = (
    "Only a confirmed answer has a time, and a stopped run is in no median. Two times tie if the "
    f"middle halves of their samples overlap and the medians are within {ties.WIDEST_TIE}×, "
    f"or if the medians are within {ties.NOISE:.0%} "
    f"({ties.NOISE_OF_FEW_SAMPLES:.0%} with fewer than {ties.ENOUGH_SAMPLES} samples) or "
    f"{round_seconds(ties.NOISE_SECONDS)}."
)


def results(study: Study) -> Section | None:
    if not any(board.measurements for board in study.boards):
        return None
    blocks: list[Block] = [Paragraph(_READING, "quiet")]
    if study.kind is Kind.SIZES:
        blocks += [medians(study, thinned(study.boards, MOST_SIZES)), _boards(study)]
    blocks.append(details(study))
    if reasons := list(_reasons(study)):
        blocks += [Paragraph("Why some runs were skipped or stopped:"), Bullets(reasons[:20])]
    return Section("results", "Results", blocks)


def medians(study: Study, boards: Sequence[MeasuredBoard]) -> Table:
    """Backends down, and sizes across."""
    rows = []
    for backend in (solver.backend for solver in study.solvers):
        row = [Entry(name(backend))]
        for board in boards:
            found = board.measurements.get(backend)
            if found and found.timing:
                best = backend in board.winners
                row.append(time_entry(found.timing.median, "good" if best else ""))
            else:
                row.append(Entry(found.state, None, _TONES[found.state]) if found else Entry())
        rows.append(row)
    caption = "Median solving time for each n. The fastest, and those that tie with it, are bold."
    return Table("medians", caption, ["Backend", *(f"{b.result.n:,}" for b in boards)], rows)


def details(study: Study, without: Collection[str] = ()) -> Table:
    """A row for each board and backend. If some must go, the telling boards stay."""
    caption = "Each board and backend."
    boards, total = study.boards[::-1], sum(len(b.measurements) for b in study.boards)
    if study.kind is Kind.INSTANCES or total > MAX_ROWS:
        boards = sorted(study.boards, key=_dullness)
        caption += " Boards with a problem come first, and then the hardest."
    rows = (
        {key: entry for key, entry in _detail(study, board, found).items() if key not in without}
        for board in boards
        for found in sorted(board.measurements.values(), key=_fastest_first)
    )
    table = table_of("runs", caption, list(islice(rows, MAX_ROWS)), total)
    meanings = [f"{key} is {text}." for key, text in _MEANINGS.items() if key in table.columns]
    return replace(table, caption=" ".join([caption, *meanings]))


def _dullness(board: MeasuredBoard) -> tuple[bool, bool, float]:
    status, best = board.result.verdict.status, board.ranking[:1]
    return status is not Status.DISAGREE, status is Status.AGREE, -best[0][1].median if best else 0


def _fastest_first(found: Measurement) -> tuple[int, float]:
    return list(State).index(found.state), found.timing.median if found.timing else 0


def _board_entry(study: Study, board: MeasuredBoard) -> dict[str, Entry]:
    result = board.result
    if study.kind is Kind.SIZES:
        return {"n": count_entry(result.n)}
    return {"Board": Entry(name(result.name))} if study.kind is Kind.INSTANCES else {}


def _answer(study: Study, count: int | None, solvable: bool | None) -> dict[str, Entry]:
    if study.settings.task is Task.FIRST:
        return {"Solvable": Entry({True: "yes", False: "no", None: ""}[solvable])}
    return {"Solutions": count_entry(count)}


def _fingerprint(text: str | None) -> Entry:
    return Entry(name(text[:FINGERPRINT_DIGITS])) if text else Entry()


def _detail(study: Study, board: MeasuredBoard, found: Measurement) -> dict[str, Entry]:
    timing, effort, check = found.timing, found.effort, str(found.state)
    spread = ratio = Entry()
    if timing:
        low, high = timing.samples[0], timing.samples[-1]
        if len(timing.samples) > 1:
            spread = Entry(_span(low, high), (high - low) / timing.median)
        if found.is_partial:
            check += f" ({len(timing.samples)} of {len(found.runs)} runs)"
        factor, winners = timing.median / board.ranking[0][1].median, board.winners
        ratio = Entry(times(factor), factor)
        if found.backend in winners:
            ratio = Entry("tie" if len(winners) > 1 else "best", factor, "good")
    parallel, first = study.is_parallel, study.settings.task is Task.FIRST
    return {
        **_board_entry(study, board),
        "Backend": Entry(name(found.backend)),
        **_answer(study, found.count, found.solvable),
        "Check": Entry(check, None, _TONES.get(found.state, "")),
        "Fingerprint": _fingerprint(found.telling.fingerprint),
        "Median": time_entry(timing.median if timing else None),
        "Spread": spread,
        "Ratio": ratio,
        "CPU": time_entry(found.typical(lambda run: run.cpu_seconds) if parallel else None),
        "Model": time_entry(found.typical(lambda run: run.build_seconds) or None),
        "First": time_entry(None if first else found.typical(lambda run: run.first_seconds)),
        "Memory": memory_entry(found.typical(lambda run: run.peak_bytes)),
        "Steps": count_entry(None if effort is None else round(effort)),
    }


def _span(low: float, high: float) -> str:
    (start, unit), end = duration(low).split(), duration(high)
    return f"{start}–{end}" if end.endswith(f" {unit}") else f"{start} {unit}–{end}"


def _boards(study: Study) -> Table:
    rows = []
    for board in thinned(study.boards, 200):
        verdict = board.result.verdict
        confirmed = [board.measurements[backend] for backend, _ in board.ranking]
        rows.append(
            {
                **_board_entry(study, board),
                **_answer(study, verdict.count, verdict.solvable),
                "Verdict": Entry(verdict.status, None, _TONES.get(verdict.status, "")),
                "Fingerprint": _fingerprint(confirmed[0].telling.fingerprint if confirmed else ""),
                "Backends": count_entry(len(confirmed)),
                "Families": count_entry(len(study.witnesses(board))),
                "Fastest": Entry(names(board.winners, 3)),
            }
        )
    caption = "Each board's confirmed answer, and how many backends and families gave it."
    return table_of("boards", caption, rows, len(study.boards))


def _reasons(study: Study) -> Iterator[str]:
    groups: dict[tuple[State, str], Counter[str]] = defaultdict(Counter)
    for solver in study.solvers:
        for _, found in solver.tried:
            if found.state in (State.SKIPPED, State.STOPPED):
                groups[found.state, found.reason][found.backend] += 1
    for (state, reason), backends in groups.items():
        count = plural(backends.total(), "run")
        yield f"{names(backends)} ({count} {state}): {printable(reason, 200)}."
