"""The tables of results: by size, by board, and by board and backend."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from nqsolve.comparisons.report.analysis import measurements as ties
from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Measurement
from nqsolve.comparisons.report.analysis.study import Kind, Study, rules_text, thinned
from nqsolve.comparisons.report.document import (
    TONES,
    Block,
    Bullets,
    Entry,
    Paragraph,
    Section,
    Table,
    count_entry,
    memory_entry,
    name,
    names,
    round_seconds,
    table_of,
    time_entry,
    times,
)
from nqsolve.comparisons.report.figures.panels import effort
from nqsolve.comparisons.results import Run, State, Status, Verdict
from nqsolve.solvers.interface import Task
from nqsolve.wording import plural, printable

MAX_ROWS = 2_000
MOST_SIZES = 12  # as columns
FINGERPRINT_DIGITS = 8

_MEANINGS = {
    "Best": "the most queens, or the most weight, that a placement has",
    "Fingerprint": "a hash of the valid solutions that it gave",
    "Spread": "the range from the fastest sample to the slowest",
    "Ratio": "its median divided by the best on that board",
    "Model": "the time to build the model",
    "First": "the time to the first solution",
    "Effort": "the engine's own count of its search",
}
_READING = (
    "Only a confirmed answer has a time, and medians leave out runs that were stopped. "
    f"Two times tie if their medians are within {round_seconds(ties.NOISE_SECONDS)} or "
    f"{ties.NOISE:.0%} ({ties.NOISE_OF_FEW_SAMPLES:.0%} with fewer than {ties.ENOUGH_SAMPLES} "
    f"samples). They also tie if the medians are within {ties.WIDEST_TIE}× and the middle halves "
    "of their samples overlap."
)


def results(study: Study, most_rows: int = MAX_ROWS) -> Section | None:
    if not any(board.measurements for board in study.boards):
        return None
    blocks: list[Block] = [Paragraph(_READING, "quiet")]
    if study.kind is Kind.SIZES:
        blocks += [*by_size(study, thinned(study.boards, MOST_SIZES)), _boards(study)]
    blocks.append(details(study, most_rows=most_rows))
    if reasons := list(_reasons(study)):
        blocks += [Paragraph("Why some runs were skipped or stopped:"), Bullets(reasons[:20])]
    return Section("results", "Results", blocks)


def details(study: Study, without: Collection[str] = (), most_rows: int = MAX_ROWS) -> Table:
    """A row for each board and backend. If there are too many, the easy boards go."""
    caption = "Each board and backend."
    boards, total = study.boards[::-1], sum(len(b.measurements) for b in study.boards)
    if study.kind is Kind.INSTANCES or total > most_rows:
        boards = sorted(study.boards, key=_problems_then_hardest)
        caption += " Boards with a problem come first, and then the hardest."
    rows = (
        {key: entry for key, entry in _detail(study, board, found).items() if key not in without}
        for board in boards
        for found in sorted(board.measurements.values(), key=_fastest_first)
    )
    table = table_of("runs", caption, list(islice(rows, most_rows)), total)
    meanings = [f"{key} is {text}." for key, text in _MEANINGS.items() if key in table.columns]
    return replace(table, caption=" ".join([caption, *meanings]))


def _problems_then_hardest(board: MeasuredBoard) -> tuple[int, float]:
    """A backend's crash or timeout is a problem too, even if the others agree."""
    if board.result.verdict.status is Status.AGREE:
        rank = 2 if len(board.ranking) < len(board.measurements) else 3
    else:
        rank = 0 if board.result.verdict.status is Status.DISAGREE else 1
    return rank, -board.ranking[0][1].median if board.ranking else 0


def _fastest_first(found: Measurement) -> tuple[int, float]:
    return list(State).index(found.state), found.timing.median if found.timing else 0


def _board_entry(study: Study, board: MeasuredBoard) -> dict[str, Entry]:
    result = board.result
    rules = {"Rules": Entry(name(rules_text(result.packed.rules)))} if study.rules[1:] else {}
    if study.kind is Kind.SIZES:
        return {"n": count_entry(result.n)} | rules
    size = {"n": count_entry(result.n)} if study.sizes[1:] else {}
    return (
        {"Board": Entry(name(result.name))} | size | rules if study.kind is Kind.INSTANCES else {}
    )


def _answer(study: Study, claim: Run | Verdict, solvable: bool | None) -> dict[str, Entry]:
    answer = answer_entry(study, claim.count, solvable)
    return {answer_heading(study): answer, "Best": count_entry(claim.value)}


def _fingerprint(text: str | None) -> Entry:
    return Entry(name(text[:FINGERPRINT_DIGITS])) if text else Entry()


def _detail(study: Study, board: MeasuredBoard, found: Measurement) -> dict[str, Entry]:
    timing, effort, check = found.timing, found.effort_text, found.check
    if effort and not study.shared_unit:
        effort += f" {found.effort_unit}"
    if timing and board.result.verdict.proved:
        check += ", proved"
    spread = ratio = Entry()
    if timing:
        low, high = timing.samples[0], timing.samples[-1]
        if len(timing.samples) > 1:
            spread = Entry(timing.span, (high - low) / timing.median)
        factor, winners = timing.median / board.ranking[0][1].median, board.winners
        ratio = Entry(times(factor), factor)
        if found.backend in winners:
            ratio = Entry("tie" if len(winners) > 1 else "best", factor, "good")
    parallel, first = study.is_parallel, study.settings.task is Task.FIRST
    return {
        **_board_entry(study, board),
        "Backend": Entry(name(found.backend)),
        **_answer(study, found.telling, found.solvable),
        "Check": Entry(check, None, TONES.get(found.state, "")),
        "Fingerprint": _fingerprint(found.telling.fingerprint),
        "Median": time_entry(timing.median if timing else None),
        "Spread": spread,
        study.shared_unit.capitalize() or "Effort": Entry(effort, found.effort),
        "Ratio": ratio,
        "CPU": time_entry(found.typical(lambda run: run.cpu_seconds) if parallel else None),
        "Model": time_entry(found.typical(lambda run: run.build_seconds) or None),
        "First": time_entry(None if first else found.typical(lambda run: run.first_seconds)),
        "Memory": memory_entry(found.typical(lambda run: run.peak_bytes)),
    }


def _boards(study: Study) -> Table:
    rows = []
    for board in thinned(study.boards, 200):
        verdict = board.result.verdict
        status = f"{verdict.status}, proved" if verdict.proved else verdict.status
        confirmed = [board.measurements[backend] for backend, _ in board.ranking]
        rows.append(
            {
                **_board_entry(study, board),
                **_answer(study, verdict, verdict.solvable),
                "Verdict": Entry(status, None, TONES.get(verdict.status, "")),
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
        for found in (seed for _, line in solver.tried for seed in line.each_seed):
            if found.state in (State.SKIPPED, State.STOPPED):
                groups[found.state, found.telling.detail or found.telling.reason][
                    solver.backend
                ] += 1
    for (state, reason), backends in groups.items():
        count = plural(backends.total(), "run")
        yield f"{names(backends)} ({count} {state}): {printable(reason, 200)}."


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
        rows.insert(0, [Entry(answer_heading(study)), *(_confirmed(study, b) for b in boards)])
        values = [board.result.verdict.value for board in boards]
        if set(values) != {None}:
            rows.insert(1, [Entry("Best"), *map(count_entry, values)])
        if any(board.result.verdict.proved for board in boards):
            caption += " An answer marked * is proved."
    total = len(study.boards)
    some = f" Shown: {len(boards)} of the {total:,} sizes." if len(boards) < total else ""
    yield Table("medians", caption + some, columns, rows, is_grid=True)
    rows = [
        [Entry(name(backend) + study.with_unit(backend)), *_cells(boards, backend, _effort)]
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


def _confirmed(study: Study, board: MeasuredBoard) -> Entry:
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
