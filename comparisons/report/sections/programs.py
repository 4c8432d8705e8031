"""The marks of many programs, the evidence on each, and the page that a student gets back."""

from collections.abc import Iterator, Sequence
from itertools import islice

from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.gate import gaps
from nqsolve.comparisons.report.analysis.marks import Mark, Setback, hints, pass_rate
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.document import (
    Block,
    Bullets,
    Document,
    Entry,
    Heading,
    Listing,
    Paragraph,
    Section,
    Tone,
    as_typed,
    board_name,
    name,
    round_seconds,
    table_of,
)
from nqsolve.comparisons.report.sections import method
from nqsolve.comparisons.report.sections.drawn_boards import LARGEST_DRAWN, witness_pictures
from nqsolve.comparisons.results import State
from nqsolve.wording import listed, plural, printable

MOST_WITNESSES = 3

_TONES: dict[State, Tone] = {State.CONFIRMED: "good", State.WRONG: "bad", State.CRASHED: "bad"}


def programs(study: Study) -> Section | None:
    return Section("programs", "Programs", [_table(study, linked=False)]) if study.marks else None


def class_report(study: Study, title: str, note: str) -> Document:
    """Speed is no part of a mark, so it is left out."""
    evidence: list[Block] = []
    for index, mark in enumerate(study.marks):
        evidence += [Heading(f"{name(mark.program)}: {mark.score}", _id(index))]
        evidence += _evidence(mark, _id(index), 1)
    advice = map(Paragraph, islice(hints(study.results, as_typed), MOST_WITNESSES))
    sections = [
        Section("programs", "Marks", [*_warnings(study), _table(study, linked=True), *advice]),
        Section("evidence", "Evidence", evidence),
        Section("method", "Method", [Paragraph(_procedure(study)), *method.commands(study)]),
    ]
    subtitle = f"{plural(len(study.marks), 'submission')} · {study.header.started[:10]}"
    return Document(title or method.title(study), subtitle, note, sections)


def feedback(study: Study, mark: Mark) -> Document:
    """It holds nothing of any other program, nor the command, which may name their files."""
    rows = [
        {
            "Board": Entry(board_name(result)),
            "Result": _result(setback),
            "Why": Entry(printable(setback.reason) if setback else ""),
        }
        for result, _, setback in mark.boards
    ]
    score = f"Passed {mark.passed:,} of {plural(mark.marked, 'board')}." if mark.marked else ""
    if left := len(mark.boards) - mark.marked:
        score += f" {plural(left, 'board')} could not be marked."
    banner = Paragraph(score.strip(), _TONES.get(mark.state, "unsure"))
    detail = list(_evidence(mark, "fault", MOST_WITNESSES))
    sections = [
        Section("result", "Result", [*_warnings(study), banner, table_of("boards", "", rows)]),
        Section("evidence", "The first fault" if mark.first_fault else "What was run", detail),
        Section("method", "Method", [Paragraph(_procedure(study))]),
    ]
    subtitle = f"{method.title(study)} · {study.header.started[:10]}"
    return Document(f"Feedback on {name(mark.program)}", subtitle, "", sections)


def _warnings(study: Study) -> Iterator[Block]:
    return (Paragraph(gap, "unsure") for gap in gaps(study.results))


def _id(index: int) -> str:
    return f"program-{index + 1}"


def _table(study: Study, linked: bool) -> Block:
    rows = [
        {
            "Program": Entry(name(mark.program), link=_id(index) if linked else ""),
            "Boards passed": Entry(mark.score, mark.passed, _TONES.get(mark.state, "unsure")),
            "First fault": Entry(printable(mark.first_fault.text) if mark.first_fault else ""),
            "Likely cause": Entry(printable(mark.likely_cause)),
            "Note": Entry(printable(mark.note)),
        }
        for index, mark in enumerate(study.marks)
    ]
    return table_of("marks", pass_rate(study.marks), rows)


def _result(setback: Setback | None) -> Entry:
    if setback is None:
        return Entry("passed", tone="good")
    return Entry("failed", tone="bad") if setback.is_failure else Entry("not marked", tone="unsure")


def _evidence(mark: Mark, id: str, pictures: int) -> Iterator[Block]:
    fault = mark.first_fault
    remarks = {"Likely cause": mark.likely_cause, "Note": mark.note}
    lines = [f"{label}: {printable(text)}." for label, text in remarks.items() if text]
    if fault:
        yield from _drawn(fault, id, pictures)
    if fault and fault.result.n < 4:  # so small a board shows little of what went wrong
        larger = (s for s in mark.setbacks if s.result.n >= 4 and s.findings and s.is_failure)
        for setback in islice(larger, 1):
            yield from _drawn(setback, f"{id}-larger", pictures)
    if lines:
        yield Bullets(lines)
    # Failing a fault, a run that is in doubt, or else a passed one that is short but not trivial.
    runs = sorted(mark.boards, key=lambda row: (not row[2], abs(row[0].n - 4)))
    shown = [fault.run] if fault else [run for _, run, _ in runs]
    if transcript := next((run.transcript for run in shown if run.transcript), None):
        yield Listing(transcript.split("\n"))


def _drawn(fault: Setback, id: str, pictures: int) -> Iterator[Block]:
    was_run = fault.run.seconds is not None
    yield Paragraph(f"{'On' if was_run else 'Result:'} {printable(fault.text)}.")
    if was_run and 0 < fault.result.n <= LARGEST_DRAWN:
        yield witness_pictures(f"{id}-boards", fault.result.board, _witnesses(fault)[:pictures])


def _witnesses(fault: Setback) -> Sequence[Witness]:
    """A crash or a wrong count has no placement of its own to show, so it gets a right one."""
    witnesses = (witness for finding in fault.findings for witness in finding.witnesses)
    if shown := [witness for witness in witnesses if witness.placement or witness.marked]:
        return shown
    count, gallery = fault.result.verdict.count, fault.result.gallery
    has = "the board" if count is None else f"this board has {plural(count, 'solution')}"
    return [Witness(gallery.distinct[0], f"{has}, such as this")] if gallery else [Witness((), has)]


def _procedure(study: Study) -> str:
    backends = [info.name for info in study.header.backends if not info.program]
    limit = study.settings.timeout
    return (
        (f"Each run had {round_seconds(limit)}. " if limit else "")
        + "Every solution that a program printed was checked against the rules, and its answer "
        + f"was compared with {listed([*map(name, backends), 'any published count'])}. "
        + "A board that was not run, or whose output could not be read, is left out of the mark."
    )
