"""The row for each program that opens a comparison of many programs, as text."""

from collections.abc import Sequence
from dataclasses import replace

from nqsolve.comparisons.report.analysis.marks import Mark
from nqsolve.comparisons.report.formats.terminal_table import Marked, Row, aligned
from nqsolve.comparisons.results import Results

MAX_DETAILED = 4  # with more programs than this, their marks stand in for their columns and notes


def marks_table(marks: Sequence[Mark], width: int = 120, colour: bool = False) -> list[str]:
    """It ends with a blank line. Where the rows would be too wide, each cause gets its own line."""
    if not marks:
        return []
    rows: list[Row] = [["program", "boards passed", "first fault", "likely cause"]]
    for mark in marks:
        passed = Marked(f"{mark.passed:,} of {mark.boards:,}", mark.state)
        fault = mark.first_fault.text if mark.first_fault else ""
        rows.append([mark.program, passed, fault, mark.likely_cause])
    rows = list(
        zip(*(column for column in zip(*rows, strict=True) if any(column[1:])), strict=True)
    )
    left = (0, 2, 3)
    if max(map(len, aligned(rows, False, left))) <= width:
        return [*aligned(rows, colour, left), ""]
    heading, *short = aligned([row[:3] for row in rows], colour, left)
    lines = [heading]
    for line, mark in zip(short, marks, strict=True):
        lines += [line, f"    likely cause: {mark.likely_cause}"] if mark.likely_cause else [line]
    return [*lines, ""]


def in_detail(results: Results, marks: Sequence[Mark]) -> Results:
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
