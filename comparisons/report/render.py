"""Reports on comparisons, in the format that a file's extension names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from nqsolve.comparisons.gate import Grade, overall
from nqsolve.comparisons.records.reader import read_record
from nqsolve.comparisons.report.analysis.marks import is_class, students_of
from nqsolve.comparisons.report.analysis.regressions import (
    Regression,
    check_comparable,
    kinds_named,
    regressions,
    verdict_on_change,
)
from nqsolve.comparisons.report.analysis.study import Kind, Study, thinned
from nqsolve.comparisons.report.document import Document, Figure, Table
from nqsolve.comparisons.report.formats.latex import latex
from nqsolve.comparisons.report.formats.servers import gradescope, junit
from nqsolve.comparisons.report.formats.spreadsheet import spreadsheet
from nqsolve.comparisons.report.sections import changes, drawn_boards, method, tables, transitions
from nqsolve.comparisons.report.sections.performance import performance, solver_table
from nqsolve.comparisons.report.sections.programs import class_report, feedback, programs
from nqsolve.comparisons.report.sections.success import success
from nqsolve.comparisons.report.sections.summary import answers, summary, warnings
from nqsolve.comparisons.report.sections.tables import by_size
from nqsolve.comparisons.results import Results
from nqsolve.errors import InputError, Setting
from nqsolve.files import check_output, writing_whole
from nqsolve.wording import listed, plural, printable, quoted

_FORMATS = {
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tex": "latex",
    ".pdf": "pdf",
    ".xml": "junit",
    ".json": "gradescope",
}
MOST_PAPER_SIZES = 50  # as many rows as fit down a page
_OMITTED = ("Fingerprint", "CPU", "Model", "First", "Fastest on", "Peak memory", "As published")


def check_report_path(path: Path) -> None:
    """Refuse, before any work is done, a file that a report cannot go to."""
    if path.suffix.lower() not in _FORMATS:
        kinds = (
            ".html, .md, .csv or .tex file, a .pdf of figures, a JUnit .xml or Gradescope's .json"
        )
        raise InputError(f"a report is a {kinds}, not {quoted(path.name)}")
    check_output(path)
    folder = figures_folder(path)
    if _FORMATS[path.suffix.lower()] == "markdown" and folder.exists() and not folder.is_dir():
        raise InputError(f"cannot write figures to {printable(str(folder))}: it is not a folder")


def figures_folder(path: Path) -> Path:
    """Where a Markdown report keeps its figures."""
    return path.with_name(f"{path.stem}-figures")


def write_report(
    comparisons: Sequence[Results],
    path: Path,
    names: Sequence[str] = (),
    *,
    title: str = "",
    note: str = "",
    gallery: bool = True,
    fail_on: Sequence[Regression] = (),
    most_rows: int = tables.MAX_ROWS,
) -> None:
    """Report on one comparison, or on what changed from the first of two to the second.

    `names` label the comparisons. `note` is plain text to go under the title, such as a credit.
    `gallery` is whether to draw a small board's solutions. `fail_on` names fatal regressions.
    """
    check_report_path(path)
    check_comparable(comparisons[0], comparisons[-1])
    studies = [Study(comparison) for comparison in comparisons]
    names = names or (("before", "after") if len(studies) == 2 else ("",))
    document = partial(_document, studies, names, title, note, gallery, fail_on, most_rows)
    match _FORMATS[path.suffix.lower()]:
        case "csv":
            content = spreadsheet(studies, names).encode()
        case "gradescope":
            content = gradescope(studies[-1].marks).encode()
        case "latex":
            content = "\n".join(latex(table, path.stem) for table in paper_tables(studies)).encode()
        case "junit":
            found = regressions(comparisons[0], comparisons[-1], fail_on) if fail_on else None
            content = junit(studies[-1], comparisons[-1].required, found).encode()
        case "pdf":  # matplotlib is slow to import, so only the formats with charts load it
            from nqsolve.comparisons.report.figures.drawing import pdf

            blocks = (b for section in document(as_class=False).sections for b in section.blocks)
            content = pdf([block.chart for block in blocks if isinstance(block, Figure)])
        case "html":
            from nqsolve.comparisons.report.formats.html import page

            content = page(document()).encode()
        case _:
            from nqsolve.comparisons.report.formats.markdown import markdown

            folder = figures_folder(path)
            text, figures = markdown(document(), folder.name)
            for file, svg in figures.items():
                folder.mkdir(exist_ok=True)
                _write(folder / file, svg.encode())
            content = text.encode()
    _write(path, content)


def report_on_records(
    records: Sequence[Path],
    outputs: Sequence[Path],
    tell: Callable[[str], None],
    *,
    title: str = "",
    gallery: bool = True,
    fail_on: Iterable[str] = (),
) -> Grade:
    """Write each output, check for regressions, and say how it went."""
    kinds = kinds_named(fail_on)
    if len(records) not in (1, 2):
        raise InputError(f"a report takes one record, or two to compare, not {len(records)}")
    if kinds and len(records) < 2:
        raise InputError(Setting("fail_on"), " needs two records: the older, and then the newer")
    if not (outputs or kinds):
        either = Setting("output", "FILE"), " for a report, or ", Setting("fail_on")
        raise InputError("give ", *either, " to check two records")
    for output in outputs:
        check_output(output, records)
        check_report_path(output)
    comparisons = [read_record(record) for record in records]
    first, latest = comparisons[0], comparisons[-1]
    found = regressions(first, latest, kinds) if kinds else []
    names = [record.name for record in records]
    names = names if len(set(names)) == len(names) else list(map(str, records))
    for output in outputs:
        write_report(comparisons, output, names, title=title, gallery=gallery, fail_on=kinds)
        tell(f"Wrote {output}: {plural(len(latest.boards), 'board')}, verdict: {latest.status}.")
    if kinds:
        for line in found or [f"No regression beyond the noise. Checked: {listed(kinds)}."]:
            tell(line)
    verdict = (
        verdict_on_change(Study(first), Study(latest), kinds) if records[1:] else overall(latest)
    )
    if verdict.grade is not Grade.WELL and verdict.reason:
        tell(verdict.reason)
    return verdict.grade


def feedback_pages(folder: Path, programs: Sequence[str]) -> list[Path]:
    """Where each student's page goes. A folder that cannot take them is refused."""
    if not programs:
        raise InputError(Setting("feedback"), " goes with ", Setting("each"))
    if not folder.is_dir():
        check_output(folder)
        if folder.exists():
            raise InputError(f"cannot write feedback to {quoted(folder)}: it is not a folder")
    return [folder / f"{student}.html" for student in students_of(programs)]


def write_feedback(comparison: Results, folder: Path) -> None:
    from nqsolve.comparisons.report.formats.html import page

    study = Study(comparison)
    paths = feedback_pages(folder, [mark.program for mark in study.marks])
    folder.mkdir(exist_ok=True)
    for path, mark in zip(paths, study.marks, strict=True):
        with writing_whole(path, one_of_many=True) as stream:
            stream.write(page(feedback(study, mark)).encode())


def notebook_html(comparison: Results) -> str:
    from nqsolve.comparisons.report.formats.html import fragment

    return fragment(_document([Study(comparison)], (), "", "", gallery=True))


def _write(path: Path, content: bytes) -> None:
    with writing_whole(path) as stream:
        stream.write(content)


def _document(
    studies: Sequence[Study],
    names: Sequence[str],
    title: str,
    note: str,
    gallery: bool,
    fail_on: Sequence[Regression] = (),
    most_rows: int = tables.MAX_ROWS,
    as_class: bool = True,
) -> Document:
    study = studies[-1]
    if as_class and len(studies) == 1 and is_class(study.results):
        return class_report(study, title, note)
    timed = sum(bool(solver.solved) for solver in study.solvers)
    only_success = timed < 2 and any(board.is_chancy for board in study.boards)
    sections = [
        changes.changes(studies[0], study, names, fail_on) if len(studies) == 2 else None,
        programs(study),
        summary(study),
        drawn_boards.disagreements(study),
        success(study),
        None if only_success else performance(study),
        tables.results(study, most_rows),
        drawn_boards.solutions(study) if gallery else None,
        method.method(study),
    ]
    present = [section for section in sections if section]
    title = title or method.title(study) + (", before and after" if len(studies) == 2 else "")
    return Document(title, method.subtitle(study), note, present, study.styles)


def paper_tables(studies: Sequence[Study]) -> list[Table]:
    """The first caption says under what conditions all of them were measured."""
    study = studies[-1]
    notes = [*study.conditions]
    if len(studies) == 2:
        found = [changes.by_backend(*studies)]
    elif study.kind is Kind.SIZES:
        found = list(by_size(study, thinned(study.boards, MOST_PAPER_SIZES), answers=True))
    elif study.kind is Kind.INSTANCES:
        found = [solver_table(study, _OMITTED), *transitions.paper_tables(study)]
        notes = [*answers(study), *notes, *study.proofs]
    else:
        found = [tables.details(study, without=_OMITTED)]
        notes += study.proofs
    notes += warnings(study)
    return [replace(found[0], caption=" ".join([found[0].caption, *notes])), *found[1:]]
