"""Reports on comparisons, in the format that a file's extension names."""

from collections.abc import Sequence
from pathlib import Path

from nqsolve.comparisons.report.analysis.study import Kind, Study
from nqsolve.comparisons.report.document import Document, Table
from nqsolve.comparisons.report.formats import html
from nqsolve.comparisons.report.formats.latex import latex
from nqsolve.comparisons.report.formats.markdown import markdown
from nqsolve.comparisons.report.formats.spreadsheet import spreadsheet
from nqsolve.comparisons.report.sections import changes, drawn_boards, method, tables
from nqsolve.comparisons.report.sections.performance import performance
from nqsolve.comparisons.report.sections.programs import programs
from nqsolve.comparisons.report.sections.solver_table import solver_table
from nqsolve.comparisons.report.sections.summary import summary
from nqsolve.comparisons.results import Results
from nqsolve.errors import InputError
from nqsolve.files import check_output, writing_whole
from nqsolve.wording import printable, quoted

_FORMATS = {
    ".html": "html",
    ".htm": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".tex": "latex",
}
_LATEX_SIZES = 5  # as many columns as fit across an article's page
_LATEX_OMITS = ("Fingerprint", "CPU", "Model", "First", "Steps")  # likewise


def check_report_path(path: Path) -> None:
    """Refuse, before any work is done, a file that a report cannot go to."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"a report is a .html, .md, .csv or .tex file, not {quoted(path.name)}")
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
) -> None:
    """Report on one comparison, or on what changed from the first of two to the second.

    `names` label the comparisons. `note` is plain text to go under the title, such as a credit.
    """
    check_report_path(path)
    studies = _studies(comparisons)
    names = names or (("before", "after") if len(studies) == 2 else ("",))
    match _FORMATS[path.suffix.lower()]:
        case "csv":
            text = spreadsheet(studies, names)
        case "latex":
            text = "\n".join(map(latex, _headline_tables(studies)))
        case "html":
            text = html.page(_document(studies, names, title, note))
        case _:
            folder = figures_folder(path)
            text, figures = markdown(_document(studies, names, title, note), folder.name)
            for file, svg in figures.items():
                folder.mkdir(exist_ok=True)
                _write(folder / file, svg)
    _write(path, text)


def notebook_html(comparison: Results) -> str:
    return html.fragment(_document([Study(comparison)], (), "", ""))


def _write(path: Path, text: str) -> None:
    with writing_whole(path) as stream:
        stream.write(text.encode())


def _studies(comparisons: Sequence[Results]) -> list[Study]:
    if len(comparisons) not in (1, 2):
        raise InputError(f"a report takes one record, or two to compare, not {len(comparisons)}")
    first, last = comparisons[0].header.settings.task, comparisons[-1].header.settings.task
    if first is not last:
        raise InputError(f"these records cannot be compared: their tasks are {first} and {last}")
    return [Study(comparison) for comparison in comparisons]


def _document(studies: Sequence[Study], names: Sequence[str], title: str, note: str) -> Document:
    study = studies[-1]
    sections = [
        changes.changes(studies[0], study, names) if len(studies) == 2 else None,
        programs(study.marks),
        summary(study),
        drawn_boards.disagreements(study),
        performance(study),
        tables.results(study),
        drawn_boards.solutions(study),
        method.method(study),
    ]
    present = [section for section in sections if section]
    title = title or method.title(study) + ", before and after" * (len(studies) == 2)
    return Document(title, method.subtitle(study), note, present, study.styles)


def _headline_tables(studies: Sequence[Study]) -> list[Table]:
    study = studies[-1]
    if len(studies) == 2:
        return [changes.by_backend(*studies)]
    if study.kind is Kind.SIZES:
        starts = range(0, len(study.boards), _LATEX_SIZES)
        return [tables.medians(study, study.boards[at : at + _LATEX_SIZES]) for at in starts]
    if study.kind is Kind.INSTANCES:
        return [solver_table(study)]
    return [tables.details(study, without=_LATEX_OMITS)]
