"""Test results for a server: JUnit XML for CI, and Gradescope's JSON for one submission."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from nqsolve.comparisons.findings import sentences_on
from nqsolve.comparisons.gate import Grade, gaps, is_confirmed, overall, why_unconfirmed
from nqsolve.comparisons.report.analysis.configurations import Configuration
from nqsolve.comparisons.report.analysis.marks import Mark, Setback, board_label
from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.results import State
from nqsolve.errors import InputError, Setting
from nqsolve.wording import printable
from nqsolve.writing.terminal import Look, boards_per_line, draw

_FAULTS = (State.WRONG, State.DISPUTED, State.CRASHED)
_TALLIES = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class JUnitCase(NamedTuple):
    name: str
    result: Literal["failure", "error", "skipped"] | None = None  # None is a pass
    reasons: Sequence[str] = ()
    seconds: float | None = None
    output: str = ""


def junit(study: Study, required: Collection[str], regressions: Sequence[str] | None) -> str:
    """A suite for each backend. `regressions` are those since an older record, if looked for."""
    root = Element("testsuites", name="nqsolve")
    notes = " ".join(study.conditions)
    for line in study.configurations:
        cases = [_case(board, line, required) for board in study.boards]
        if not cases:
            needed = any(info.name in required for info in line.solvers)
            cases = [JUnitCase("any board", "failure" if needed else "skipped", ["none was run"])]
        suite = _suite(root, line.name, cases)
        if notes:
            SubElement(suite, "system-out").text = printable(notes)
    if unreadable := study.header.unreadable:
        files = (JUnitCase(f"file {k}", "error", [why]) for k, why in enumerate(unreadable, 1))
        _suite(root, "unreadable files", files)
    if study.is_cut_short:
        _suite(root, "comparison", [JUnitCase("ran to the end", "error", [*gaps(study.results)])])
    if regressions is not None:
        case = JUnitCase("since the older record", "failure" if regressions else None, regressions)
        _suite(root, "regressions", [case])
    verdict = overall(study.results)
    is_red = root.findall("*/*/failure") or root.findall("*/*/error")
    if verdict.grade is not Grade.WELL and not is_red:
        reason = verdict.reason or "A board could not be confirmed."
        _suite(root, "comparison", [JUnitCase("confirmed", "error", [reason])])
    for key in "tests", "failures", "errors":
        root.set(key, str(sum(int(suite.attrib[key]) for suite in root)))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'


def _case(board: MeasuredBoard, line: Configuration, required: Collection[str]) -> JUnitCase:
    result = board.result
    name = f"n={result.n}" if result.name == str(result.n) else result.name
    failed: list[str] = []
    skipped: list[str] = []
    measured = board.by_solver
    for solver in (info.name for info in line.solvers):
        if is_confirmed(result, solver):
            continue
        found = measured.get(solver)
        states = {found.state, *(run.state for run in found.runs)} if found else set()
        fails = solver in required or not states.isdisjoint(_FAULTS)
        (failed if fails else skipped).append(f"{solver}: {why_unconfirmed(result, solver)}")
    if failed or skipped:
        return JUnitCase(name, "failure" if failed else "skipped", failed + skipped)
    pooled = board.measurements[line.label]
    facts = ["proved"] if result.verdict.proved else []
    facts += [f"{len(pooled.seeds):,} seeds: {pooled.time_text}"] if pooled.seeds else []
    return JUnitCase(name, seconds=pooled.seconds, output="; ".join(facts))


def _suite(root: Element, name: str, cases: Iterable[JUnitCase]) -> Element:
    name, seconds = printable(name), 0.0
    suite = SubElement(root, "testsuite", name=name)
    for case in cases:
        element = SubElement(suite, "testcase", classname=name, name=printable(case.name))
        if case.seconds is not None:
            element.set("time", f"{case.seconds:.3f}")  # Jenkins's schema allows three decimals
            seconds += case.seconds
        if case.result:
            reasons = list(map(printable, case.reasons))
            SubElement(element, case.result, message=reasons[0]).text = "\n".join(reasons)
        if case.output:
            SubElement(element, "system-out").text = case.output
    suite.set("tests", str(len(suite)))
    for attribute, tag in _TALLIES.items():
        suite.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    suite.set("time", f"{seconds:.3f}")
    return suite


def require_one_submission(programs: int) -> None:
    if programs != 1:
        advice = "if these files are one student's, mark a folder that holds only their folder"
        problem = f"a .json report is Gradescope's, for one submission and not {programs:,}"
        raise InputError(f"{problem}: {advice}" if programs else problem)


def gradescope(marks: Sequence[Mark]) -> str:
    """A point for each board. One that was not marked is worth none, and has no status."""
    require_one_submission(len(marks))
    mark, tests = marks[0], []
    for result, run, setback in mark.boards:
        test: dict[str, object] = {"name": board_label(result), "score": int(not setback)}
        test["max_score"] = int(not setback or setback.is_failure)
        if test["max_score"]:
            test["status"] = "failed" if setback else "passed"
        lines = [*(_explained(setback) if setback else ()), run.transcript or ""]
        tests.append(test | {"output": "\n".join(lines).strip(), "output_format": "text"})
    cause = mark.likely_cause and f"Likely cause: {mark.likely_cause}"
    output = "\n".join(filter(None, [f"Boards passed: {mark.score}", mark.note, cause]))
    fields = {"score": mark.passed, "output": output, "output_format": "text", "tests": tests}
    return json.dumps(fields, indent=2) + "\n"


def _explained(setback: Setback) -> Iterator[str]:
    yield setback.text if setback.is_failure else f"Not marked: {setback.reason}"
    board, witnesses = setback.result.board, (w for f in setback.findings for w in f.witnesses)
    if (witness := next(witnesses, None)) and boards_per_line(board, Look()):
        queens = [*board.cells_of(witness.placement), *witness.marked]
        yield from ["", *draw(board, queens, Look(), marked=witness.marked), witness.note]
    yield from sentences_on((m for f in setback.findings for m in f.mistakes), Setting.as_flag)
    yield ""
