"""A report as CSV: a row for every board and backend, or for a class, one for each student."""

import csv
import io
import re
from collections.abc import Sequence
from operator import attrgetter

from nqsolve.comparisons.report.analysis.marks import is_class
from nqsolve.comparisons.report.analysis.measurements import MeasuredBoard, Measurement
from nqsolve.comparisons.report.analysis.study import Study, cell_count
from nqsolve.comparisons.report.formats.marks import GRADEBOOK_COLUMNS, gradebook_row
from nqsolve.wording import printable

MOST_STATISTICS = 100
_MEASURES = ("cpu_seconds", "first_seconds", "build_seconds", "peak_bytes")
_COLUMNS = (
    *("record", "board", "n", "diagonals", "task", "verdict", "published_solvable"),
    *("backend", "family", "check", "reason", "solutions", "solvable", "fingerprint"),
    *("samples", "median_seconds", "min_seconds", "max_seconds", "ratio", "fastest", *_MEASURES),
    *("blocked", "givens", "seeds", "seeds_passed", "effort_unit", "effort"),
    *("min_effort", "max_effort", "of_classes", "proved", "parallel", "cluster"),
)
_MARK_COLUMNS = ("program", "boards_passed", "boards", "first_fault", "likely_cause")
# Where a formula could start: in some locales a spreadsheet splits cells at semicolons.
_FORMULA = re.compile(r'(^|;)(?=[ "]*[-=+@])')


def spreadsheet(studies: Sequence[Study], labels: Sequence[str]) -> str:
    runs = (run for study in studies for b in study.boards for run in b.result.runs)
    keys = sorted({key for run in runs for key in run.statistics})[:MOST_STATISTICS]
    output = io.StringIO()
    writer = csv.writer(output)
    if is_class(studies[-1].results):
        rows = GRADEBOOK_COLUMNS, *map(gradebook_row, studies[-1].marks)
        writer.writerows(map(_cell, row) for row in rows)
        return output.getvalue()
    extra = _MARK_COLUMNS if any(study.marks for study in studies) else ()
    columns = [*_COLUMNS, *(f"stat_{key}" for key in keys)]
    writer.writerow(map(_cell, [*extra, *columns]))
    for study, label in zip(studies, labels, strict=True):
        for mark in study.marks:  # these rows have no board
            fault = mark.first_fault.text if mark.first_fault else mark.note
            cells = [mark.program, mark.passed, len(mark.boards), fault, mark.likely_cause, label]
            writer.writerow(map(_cell, [*cells, *[None] * (len(columns) - 1)]))
    for study, label in zip(studies, labels, strict=True):
        names = {line.label: line.name for line in study.configurations}
        for board in study.boards:
            for found in board.measurements.values():
                own = found.telling.statistics
                statistics = [found.statistic(key) if key in own else None for key in keys]
                row = [label, *_row(study, board, found, names[found.backend]), *statistics]
                writer.writerow(map(_cell, [*[None] * len(extra), *row]))
    return output.getvalue()


def _row(study: Study, board: MeasuredBoard, found: Measurement, name: str) -> list[object]:
    result = board.result
    speed: list[object] = [None] * 6
    if timing := found.timing:
        ratio = timing.median / board.ranking[0][1].median
        speed = [len(timing.samples), timing.median, timing.samples[0], timing.samples[-1]]
        speed += [round(ratio, 4), found.backend in board.winners]
    return [
        *(result.name, result.n, result.diagonals, study.settings.task, result.verdict.status),
        *(result.expected, name, study.families[found.backend], found.state),
        *(_reason(found), found.count, found.solvable, found.telling.fingerprint, *speed),
        *(found.typical(attrgetter(measure)) for measure in _MEASURES),
        *(cell_count(result.packed.blocked), cell_count(result.packed.queens)),
        len(found.seeds) or None,
        sum(seed.timing is not None for seed in found.seeds) if found.seeds else None,
        *(found.effort_unit, found.effort, *(found.effort_range or (None, None))),
        *(result.verdict.of_classes, result.verdict.proved),
        *(study.settings.parallel, study.settings.cluster),
    ]


def _reason(found: Measurement) -> str:
    short = (seed for seed in found.seeds if seed.is_partial or not seed.timing)
    if text := "; ".join(f"{seed.solver}: {seed.check}" for seed in short):
        return text
    return found.check if found.is_partial else found.reason


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _FORMULA.sub(r"\1'", printable(value)) if isinstance(value, str) else value
