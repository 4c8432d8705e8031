"""The verdict and the main findings, in sentences computed from the data."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from nqsolve.comparisons.gate import Grade, overall
from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Timing, score_of
from nqsolve.comparisons.report.analysis.study import Kind, Study
from nqsolve.comparisons.report.document import (
    TONES,
    Block,
    Bullets,
    Paragraph,
    Section,
    board_name,
    name,
    names,
    times,
)
from nqsolve.comparisons.report.sections.success import success_findings
from nqsolve.comparisons.report.sections.transitions import hardest_regions
from nqsolve.comparisons.results import Basis, State, Status
from nqsolve.solvers.interface import Task
from nqsolve.wording import duration, listed, plural

_ONE_SAMPLE = (
    "Each time is a single sample, so short times and small differences are uncertain. "
    "Repeating each run would measure the spread."
)
_RULES = {
    "regions": "Each coloured region holds as many queens as a row.",
    "touch": "A diagonal attack reaches only the next cell.",
    "walls": "Blocked cells stop attacks.",
}
_AGREEMENT = {
    Basis.SETS: "gave exactly the same solutions",
    Basis.COUNTS: "gave the same count",
    Basis.SOLVABILITY: "agree on whether there is a solution, and every placement was checked",
}


def summary(study: Study) -> Section:
    speed = _on_instances(study) if study.kind is Kind.INSTANCES else _on_sizes(study)
    if any(board.is_chancy for board in study.boards):
        speed = success_findings(study)
    findings = [
        *_rules(study),
        *study.proofs,
        *_witnesses(study),
        *_published(study),
        *speed,
        *_flattered(study),
    ]
    findings += [*_lagging_seeds(study), *hardest_regions(study)]
    findings += study.conditions
    blocks: list[Block] = [_verdict(study), *(Paragraph(text, "unsure") for text in _gaps(study))]
    if findings:
        blocks.append(Bullets(findings))
    pooled = study.has_seeds
    if (
        study.settings.repeat == 1
        and not pooled
        and any(len(board.ranking) > 1 for board in study.boards)
    ):
        blocks.append(Paragraph(_ONE_SAMPLE, "quiet"))
    return Section("verdict", "Verdict", blocks)


def warnings(study: Study) -> Iterator[str]:
    """What a table must say when it stands alone, without this section."""
    if overall(study.results).grade is not Grade.WELL:
        yield _verdict(study).text
    yield from _rules(study)
    yield from _gaps(study)
    yield from _flattered(study)


def _gaps(study: Study) -> Iterator[str]:
    if unreadable := study.header.unreadable:
        which = "The file" if len(unreadable) == 1 else "The first file"
        yield f"{which} that could not be read: {name(unreadable[0], 300)}"


def _verdict(study: Study) -> Paragraph:
    verdict = overall(study.results, name)
    return Paragraph(verdict.leading(_on_boards(study), study.status), TONES[verdict.grade])


def _on_boards(study: Study) -> str:
    total = len(study.boards)
    statuses = Counter(board.result.verdict.status for board in study.boards)
    boards = plural(total, "board")
    if not total:
        return "Inconclusive: this record holds no boards."
    if study.status is Status.DISAGREE:
        findings = (f for board in study.boards for f in board.result.verdict.findings)
        wrong = dict.fromkeys(finding.backend for finding in findings if finding.convicts)
        blame = f"{names(wrong)} gave wrong answers" if wrong else "nothing shows who is wrong"
        return f"Disagreement on {statuses[Status.DISAGREE]:,} of {boards}: {blame}."
    if unsure := statuses[Status.INCONCLUSIVE]:
        return (
            f"Inconclusive: {unsure:,} of {boards} could not be confirmed. "
            "No answer contradicts another."
        )
    which = "The board is" if total == 1 else f"All {boards} are"
    if study.is_cut_short:
        which = f"The {boards} in it {'is' if total == 1 else 'are'}"
    bases = {b.result.verdict.basis for b in study.boards if len(b.ranking) > 1}
    weakest = max(bases, key=list(Basis).index, default=None)
    how = f": the backends that finished {_AGREEMENT[weakest]}" if weakest else ""
    if weakest and study.settings.classes:
        how += ", up to symmetry"
    return f"{which} confirmed{how}."


def _rules(study: Study) -> Iterator[str]:
    if study.rules not in ([], ["classic"]):
        used = {word for board in study.boards for word in board.result.packed.rules.variations}
        which = "The rules differ by board:" if study.rules[1:] else "The rules:"
        meanings = (text for word, text in _RULES.items() if word in used)
        yield " ".join([which, f"{names(study.rules, 6)}.", *meanings])
    best = [board.result for board in study.boards if board.result.verdict.value is not None]
    if best:
        values = (f"{r.board.worth(r.verdict.value or 0)} on {board_name(r)}" for r in best[:6])
        more = f" The tables have {len(best) - 6:,} more." if best[6:] else ""
        yield f"Only a best placement is a solution. The best has {listed(values)}.{more}"


def _witnesses(study: Study) -> Iterator[str]:
    # A backend that was wrong on one board lends no weight on the others.
    confirmed = {s.backend: s for s in study.solvers if s.solved and not s.states[State.WRONG]}
    tried = (found for b in study.families if b in confirmed for _, found in confirmed[b].tried)
    families = list(dict.fromkeys(study.family_of(found) for found in tried if found.timing))
    if not confirmed or any(board.is_chancy for board in study.boards):
        return
    source = (
        f"{len(families)} independent families: {names(families, 12)}"
        if len(families) > 1
        else f"one family, {name(families[0])}, which counts as one witness"
    )
    who = plural(len(confirmed), "backend")
    never_wrong = " with no wrong answer," if study.status is Status.DISAGREE else ""
    yield f"The confirmed answers come from {who}{never_wrong} in {source}."
    if shared := sum(board.result.verdict.one_model for board in study.boards):
        yield (
            f"On {plural(shared, 'board')}, every witness took the rules from one shared model. "
            "Add backtrack, which reads them by itself."
        )
    alone = [b for b in study.boards if len(study.witnesses(b)) == 1]
    if alone and len(families) > 1:
        where = (
            listed((board_name(board.result) for board in alone), 4)
            if study.kind is Kind.SIZES
            else plural(len(alone), "board")
        )
        yield (
            f"On {where}, only one family has a confirmed answer. It was confirmed by "
            "checking it against the rules, a published result or a proof."
        )


def _published(study: Study) -> Iterator[str]:
    score = score_of(board.result for board in study.boards)
    if score.published:
        mismatches = plural(score.contradicted, "mismatch", "mismatches")
        yield (
            f"{score.matched:,} of {plural(score.published, 'published verdict')} reproduced, with "
            + (mismatches if score.contradicted else "no mismatch")
            + (f" and {score.undecided:,} left undecided." if score.undecided else ".")
        )


def _flattered(study: Study) -> Iterator[str]:
    partial = [s.backend for s in study.solvers if any(found.is_partial for _, found in s.tried)]
    if partial:
        yield (
            f"On some boards, {names(partial)} finished only some of the repeats. "
            "The times there leave out the unfinished repeats, so they may be too good."
        )


def _lagging_seeds(study: Study) -> Iterator[str]:
    """A pooled line does not say which of its seeds fell short."""
    for solver in study.solvers:
        lines = [found for _, found in solver.tried if len({s.state for s in found.seeds}) > 1]
        lines = [found for found in lines if not found.only_gave_up]
        short = Counter((s.solver, s.state) for m in lines for s in m.seeds if not s.timing)
        parts = [f"{name(who)} {how} on {plural(k, 'board')}" for (who, how), k in short.items()]
        if parts:
            yield f"Where the seeds of {name(solver.backend)} differed, {listed(parts, 6)}."


def answers(study: Study) -> Iterator[str]:
    """The answers on a set of instances, in sum."""
    verdicts = [board.result.verdict for board in study.boards]
    tally = Counter(verdict.solvable for verdict in verdicts)
    words = {True: "solvable", False: "unsolvable", None: "undecided"}
    parts = listed(f"{tally[answer]:,} {word}" for answer, word in words.items() if tally[answer])
    yield f"Of {plural(len(verdicts), 'board')}: {parts}."
    if study.settings.task is not Task.FIRST:
        counts = [verdict.count for verdict in verdicts if verdict.count is not None]
        yield f"The {plural(len(counts), 'confirmed count')} sum to {sum(counts):,}."
    yield from _published(study)


def _on_sizes(study: Study) -> Iterator[str]:
    races = [board for board in study.boards if len(board.ranking) > 1]
    if races:
        yield _race(races[-1], "")
        # The last race may be between two; one that the weakest finish is decided by overheads.
        field = 0.75 * max(len(board.ranking) for board in races)
        fullest = next(board for board in reversed(races) if len(board.ranking) >= field)
        dropped = (found.state for found in races[-1].measurements.values() if not found.timing)
        # Wrong answers thin the field too, and a smaller board says nothing about those.
        if fullest is not races[-1] and set(dropped) != {State.WRONG}:
            everyone = len(fullest.ranking) == len(study.families)
            who = "every backend" if everyone else f"{len(fullest.ranking)} of the backends"
            yield _race(fullest, f", the largest that {who} solved")
    reaches: dict[int, list[str]] = defaultdict(list)
    best = {study.families[solver.backend]: solver for solver in study.solvers[::-1]}
    crowded = study.is_crowded
    for solver in study.solvers:
        if solver.solved and (not crowded or solver is best[study.families[solver.backend]]):
            reaches[solver.reach].append(solver.backend)
    nowhere = [
        s.backend
        for s in study.solvers
        if not s.solved and not any(m.only_gave_up for _, m in s.tried)
    ]
    if study.kind is Kind.SIZES and reaches:
        if len({solver.reach for solver in study.solvers}) == 1:
            yield f"Every backend reached n = {max(reaches):,}."
        elif crowded and len(reaches) == 1 and all(solver.solved for solver in best.values()):
            short = [s for s in study.solvers if s.solved and s.reach not in reaches]
            stops = listed((f"{name(s.backend)} at n = {s.reach:,}" for s in short), 6)
            yield (
                f"Every family reached n = {max(reaches):,}."
                + (f" Stopped short: {stops}." if short else "")
            )
        else:
            parts = (f"n = {n:,} for {names(backends, 8)}" for n, backends in reaches.items())
            who = ", by the best of each family" if crowded else ""
            yield f"The largest board solved{who}: {'; '.join(parts)}."
    if nowhere and study.boards:
        yield f"{names(nowhere)} gave no confirmed answer."


def _race(board: MeasuredBoard, remark: str) -> str:
    (leader, best), winners = board.ranking[0], board.winners
    rest = [(backend, timing) for backend, timing in board.ranking if backend not in winners]
    lead = f"{name(leader)} is fastest" if len(winners) == 1 else f"{names(winners)} tie"
    text = f"On {board_name(board.result)}{remark}, {lead} at {duration(best.median)}"
    rivals = rest if len(rest) < 2 else [rest[0], rest[-1]]
    margins = [f"{times(t.median / best.median)} as fast as {name(b)}" for b, t in rivals]
    text += f": {listed(margins, 8)}" if margins else ""
    if len(rivals) > 1:
        everyone = len(board.ranking) == len(board.measurements)
        text += ", the slowest" if everyone else ", the slowest to solve it"
    return f"{text}."


def _on_instances(study: Study) -> Iterator[str]:
    scores = [(s.backend, s.par2) for s in study.solvers if s.solved and s.par2]
    if len(scores) > 1:
        (leader, best), (second, next_best) = scores[:2]
        if Timing.of([best]).ties_with(Timing.of([next_best])):
            yield (
                f"{names([leader, second])} tie for the best PAR-2 score, "
                f"at {duration(best)} and {duration(next_best)}."
            )
        else:
            yield (
                f"{name(leader)} has the best PAR-2 score, {duration(best)}. "
                f"{name(second)} is next, at {times(next_best / best)} that score."
            )
    solved: dict[int, list[str]] = defaultdict(list)
    for solver in study.solvers:
        solved[len(solver.solved)].append(solver.backend)
    total = len(study.boards)
    if list(solved) == [total]:
        yield f"{names(solved[total])} solved every board."
        return
    parts = (
        f"{names(solved[count], 6)} solved {count:,}" for count in sorted(solved, reverse=True)
    )
    yield f"Of the {plural(total, 'board')}, {'; '.join(parts)}."
