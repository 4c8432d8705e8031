"""The public face of a comparison's results."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from nqsolve.comparisons.crosscheck.digests import inputs_at_risk
from nqsolve.comparisons.gate import gaps, shortfalls, solvers_named
from nqsolve.comparisons.report.analysis.regressions import Regression, kinds_named, regressions
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.formats.spreadsheet import tidy_rows
from nqsolve.comparisons.report.formats.terminal import describe
from nqsolve.comparisons.results import Results
from nqsolve.files import check_output


@dataclass(frozen=True, repr=False)
class Comparison(Results):
    """The result of `nqsolve.compare`. It prints as a table, and draws itself in a notebook."""

    reused: int = field(default=0, compare=False)  # boards taken whole from a record
    inputs: tuple[str, ...] = field(default=(), compare=False)  # which no report may replace

    def write_report(
        self, path: str | PathLike[str], *, title: str = "", gallery: bool = True
    ) -> None:
        """Write a .html, .md, .csv or .tex file, the figures as .pdf, or JUnit as .xml."""
        from nqsolve.comparisons.report.render import write_report  # slow to import

        check_output(Path(path), inputs_at_risk(Path(path), self.inputs))
        write_report([self], Path(path), title=title, gallery=gallery)

    def write_feedback(self, folder: str | PathLike[str]) -> None:
        """Write a page for each student of a class, which names nobody else."""
        from nqsolve.comparisons.report.render import write_feedback

        write_feedback(self, Path(folder))

    def rows(self) -> list[dict[str, Any]]:
        """A dictionary for each run, with the columns of the CSV. `pandas.DataFrame` takes it."""
        return tidy_rows(Study(self))

    def require(self, *names: str) -> None:
        """Raise AssertionError unless these solvers, or all, were confirmed on every board."""
        infos = self.header.backends
        solvers = solvers_named(names, infos) if names else [info.name for info in infos]
        lines = [*shortfalls(self, solvers), *gaps(self), *self.header.unreadable]
        if lines:
            raise AssertionError("\n".join(lines))

    def require_no_regression(self, before: Results, *kinds: str) -> None:
        """Raise AssertionError if it is "slower", "unsolved" or "different", or by default any."""
        if lines := regressions(before, self, kinds_named(kinds or Regression)):
            raise AssertionError("\n".join(lines))

    def _repr_html_(self) -> str:
        from nqsolve.comparisons.report.render import notebook_html

        return notebook_html(self)

    def __str__(self) -> str:
        return describe(self)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.boards)} boards: {self.status}>"
