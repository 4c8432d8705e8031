"""The tidy table, with a row for each run, and CSV: of that table, or of a class's marks."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from nqsolve.comparisons.report.analysis.marks import Mark, is_class
from nqsolve.comparisons.report.analysis.measurements import Measurement
from nqsolve.comparisons.report.analysis.study import Study, cell_count, rules_text
from nqsolve.comparisons.results import BoardResult, Run, State
from nqsolve.wording import printable

MOST_STATISTICS = 100
_MEASURES = ("seconds", "cpu_seconds", "first_seconds", "build_seconds", "peak_bytes")
_COLUMNS = (
    *("board", "n", "rules", "diagonals", "blocked", "givens", "task"),
    *("verdict", "proved", "published_solvable", "backend", "family", "configuration", "seed"),
    *("repeat", "check", "reason", "solutions", "solvable", "value", "fingerprint", "of_classes"),
    *(*_MEASURES, "fastest", "effort_unit", "effort", "timeout", "parallel", "cluster"),
)
_GRADEBOOK_COLUMNS = (
    *("student", "program", "boards_passed", "boards_marked", "boards"),
    *("first_fault", "likely_cause", "note"),
)
# Where a formula could start: in some locales a spreadsheet splits cells at semicolons.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[-=+@])')


def tidy_rows(study: Study) -> list[dict[str, Any]]:
    columns = _columns([study])
    return [dict(zip(columns, map(row.get, columns), strict=True)) for row in _rows(study)]


def spreadsheet(studies: Sequence[Study], labels: Sequence[str]) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    if is_class(studies[-1].results):
        rows = _GRADEBOOK_COLUMNS, *map(_gradebook_row, studies[-1].marks)
        writer.writerows(map(_cell, row) for row in rows)
        return output.getvalue()
    columns = _columns(studies)
    writer.writerow(map(_cell, ["record", *columns]))
    for study, label in zip(studies, labels, strict=True):
        writer.writerows(map(_cell, [label, *map(row.get, columns)]) for row in _rows(study))
    return output.getvalue()


def _columns(studies: Sequence[Study]) -> list[str]:
    infos = (info for study in studies for info in study.header.backends)
    options = dict.fromkeys(f"option_{key}" for info in infos for key in info.options)
    runs = (run for study in studies for b in study.boards for run in b.result.runs)
    keys = sorted({f"stat_{key}" for run in runs for key in run.statistics})[:MOST_STATISTICS]
    return [*_COLUMNS, *(key for key in options if key != "option_seed"), *keys]


def _rows(study: Study) -> Iterator[dict[str, Any]]:
    settings, solvers = study.settings, {}
    for line in study.configurations:
        for info in line.solvers:
            seed = info.options.get("seed", info.options.get("random_seed", ""))
            solvers[info.name] = {
                "backend": info.name,
                "family": info.family,
                "configuration": line.name,
                "seed": int(seed) if seed.isdecimal() else seed or None,
            } | {f"option_{key}": value for key, value in info.options.items()}
    for board in study.boards:
        result, repeats, winners = board.result, Counter[str](), board.winners
        shared = {
            "board": result.name,
            "n": result.n,
            "rules": rules_text(result.packed.rules),
            "diagonals": result.diagonals,
            "blocked": cell_count(result.packed.blocked),
            "givens": cell_count(result.packed.queens),
            "task": settings.task.value,
            "verdict": result.verdict.status.value,
            "proved": result.verdict.proved,
            "published_solvable": result.expected,
            "of_classes": result.verdict.of_classes,
            "timeout": settings.timeout,
            "parallel": settings.parallel,
            "cluster": settings.cluster,
        }
        for label, pooled in board.measurements.items():
            for found in pooled.each_seed:
                for run in found.runs:
                    repeats[run.backend] += 1
                    own = _of_run(result, found, run, label in winners)
                    yield shared | solvers[run.backend] | own | {"repeat": repeats[run.backend]}


def _of_run(result: BoardResult, found: Measurement, run: Run, fastest: bool) -> dict[str, Any]:
    """Only a confirmed run has measures."""
    state = found.state if found.state in (State.WRONG, State.DISPUTED) else run.state
    faults = (f.message for f in result.verdict.findings if f.backend == run.backend)
    row: dict[str, Any] = {
        "check": state.value,
        "reason": run.reason or next(faults, None),
        "solutions": run.count,
        "solvable": run.count != 0 if run.finished else None,
        "value": run.value,
        "fingerprint": run.fingerprint,
    }
    if state is State.CONFIRMED:
        row |= {measure: getattr(run, measure) for measure in _MEASURES}
        row |= {f"stat_{key}": value for key, value in run.statistics.items()}
        unit = found.effort_unit
        row |= {"fastest": fastest, "effort_unit": unit or None, "effort": run.statistics.get(unit)}
    return row


def _gradebook_row(mark: Mark) -> list[object]:
    """A student who could not be marked gets a blank, which no gradebook takes for a zero."""
    passed, fault = mark.passed if mark.marked else None, mark.first_fault
    counts = passed, mark.marked, len(mark.boards)
    return [mark.student, mark.program, *counts, fault and fault.text, mark.likely_cause, mark.note]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _FORMULA.sub(r"\1'", printable(value)) if isinstance(value, str) else value
