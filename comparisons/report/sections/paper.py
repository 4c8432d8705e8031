"""The tables that go into a paper."""

from collections.abc import Sequence
from dataclasses import replace

from nqsolve.comparisons.report.analysis.conditions import conditions
from nqsolve.comparisons.report.analysis.study import Kind, Study, thinned
from nqsolve.comparisons.report.document import Table
from nqsolve.comparisons.report.sections import changes, tables, transitions
from nqsolve.comparisons.report.sections.by_size import by_size
from nqsolve.comparisons.report.sections.solver_table import solver_table
from nqsolve.comparisons.report.sections.summary import answers, warnings

MOST_SIZES = 50  # as many rows as fit down a page
_OMITTED = ("Fingerprint", "CPU", "Model", "First", "Fastest on", "Peak memory", "As published")


def paper_tables(studies: Sequence[Study]) -> list[Table]:
    """The first caption says under what conditions all of them were measured."""
    study = studies[-1]
    notes = list(conditions(study.settings, study.configurations))
    if len(studies) == 2:
        found = [changes.by_backend(*studies)]
    elif study.kind is Kind.SIZES:
        found = list(by_size(study, thinned(study.boards, MOST_SIZES), answers=True))
    elif study.kind is Kind.INSTANCES:
        found = [solver_table(study, _OMITTED), *transitions.paper_tables(study)]
        notes = [*answers(study), *notes, *study.proofs]
    else:
        found = [tables.details(study, without=_OMITTED)]
        notes += study.proofs
    notes += warnings(study)
    return [replace(found[0], caption=" ".join([found[0].caption, *notes])), *found[1:]]
