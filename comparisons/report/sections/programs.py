"""The section that opens a report on many programs, with a row for each."""

from nqsolve.comparisons.report.analysis.marks import Mark, pass_rate
from nqsolve.comparisons.report.document import Entry, Section, Tone, name
from nqsolve.comparisons.report.sections.solver_table import table_of
from nqsolve.comparisons.results import State
from nqsolve.wording import printable

_TONES: dict[State, Tone] = {State.CONFIRMED: "good", State.WRONG: "bad", State.CRASHED: "bad"}


def programs(marks: list[Mark]) -> Section | None:
    if not marks:
        return None
    table = table_of("marks", pass_rate(marks), list(map(_row, marks)))
    return Section("programs", "Programs", [table])


def _row(mark: Mark) -> dict[str, Entry]:
    passed = f"{mark.passed:,} of {mark.boards:,}"
    return {
        "Program": Entry(name(mark.program)),
        "Boards passed": Entry(passed, mark.passed, _TONES.get(mark.state, "unsure")),
        "First fault": Entry(printable(mark.first_fault.text) if mark.first_fault else ""),
        "Likely cause": Entry(printable(mark.likely_cause)),
    }
