"""The axes that several figures share."""

from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.figures.charts import Scale
from nqsolve.comparisons.report.labels import round_seconds, short
from nqsolve.wording import megabytes

MOST_POINTS = 100  # on one line

TIME = Scale("Time", log=True, spell=round_seconds)
MEMORY = Scale("Peak memory", spell=megabytes, anchor=0)


def effort(study: Study) -> Scale:
    return Scale(study.shared_unit.capitalize() or "Search steps", log=True, spell=short)


def effort_note(study: Study) -> str:
    if len({study.families[backend] for backend in study.effort_units}) < 2:
        return ""
    return (
        " Engines count their steps differently, and one step may cost a thousand times another: "
        "compare the shapes of the lines, and heights only within a family."
    )


def sizes(study: Study) -> Scale:
    return (
        Scale("Board size n", log=True, spell=short) if study.log_sizes else Scale("Board size n")
    )
