"""What several figures share: their axes, and which lines go in which panel."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.document import Figure, round_seconds, short
from nqsolve.comparisons.report.figures.charts import Chart, Panel, Scale, Series
from nqsolve.wording import megabytes

MOST_POINTS = 100  # on one line

TIME = Scale("Time", log=True, spell=round_seconds)
MEMORY = Scale("Peak memory", spell=megabytes, anchor=0)
MOST_LINES = 20  # in a chart or a panel
MOST_PANELS = 12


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


def leaders(study: Study) -> list[str]:
    """The backends that a chart shows, best first."""
    best: dict[str, str] = {}
    for backend in (solver.backend for solver in study.solvers):
        best.setdefault(study.families[backend] if study.is_crowded else backend, backend)
    return list(best.values())[:MOST_LINES]


def leaders_note(study: Study) -> str:
    if (shown := len(leaders(study))) == len(study.solvers):
        return ""
    if shown == len(set(study.families.values())):
        return " Only the best backend of each family is shown."
    return f" Only {shown} of the {len(study.solvers):,} backends are shown, the best first."


def figures(
    study: Study, id: str, caption: str, x: Scale, y: Scale, lines: Mapping[str, Series]
) -> Iterator[Figure]:
    """The leaders' lines, and then the panels. `lines` are by backend, best first."""
    shown = [lines[backend] for backend in leaders(study) if backend in lines]
    if shown:
        yield Figure(id, caption + leaders_note(study), Chart(x, y, [Panel(shown)]))
    families: dict[str, list[Series]] = defaultdict(list)
    for backend, line in lines.items() if study.is_crowded else ():
        families[study.families[backend]].append(line)
    context = [replace(line, faint=True) for line in shown]
    panels = [
        Panel(context + own[:MOST_LINES], family)
        for family, own in families.items()
        if any(line not in shown for line in own)
    ]
    if panels:
        caption = "The same for each family that has variants, with the other families in grey."
        if any(len(own) > MOST_LINES for own in families.values()):
            caption += f" A panel shows at most the {MOST_LINES} best."
        chart = Chart(x, y, panels[:MOST_PANELS], legends_in_panels=True)
        yield Figure(f"{id}-by-family", caption, chart)
