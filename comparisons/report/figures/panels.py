"""What several figures share: their axes, and which lines go in which panel."""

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
    """The backends that a chart shows, best first: of a crowd, the best of each panel."""
    titles = {backend: title for title, panel in study.panels.items() for backend in panel}
    best: dict[str, str] = {}
    for solver in study.solvers:
        best.setdefault(titles.get(solver.backend, solver.backend), solver.backend)
    return list(best.values())[:MOST_LINES]


def leaders_note(study: Study) -> str:
    if (shown := len(leaders(study))) == len(study.solvers):
        return ""
    if shown == len(study.panels):
        group = "family" if shown == len(set(study.families.values())) else "group"
        return f" Only the best backend of each {group} is shown."
    return f" Only {shown} of the {len(study.solvers):,} backends are shown, the best first."


def figures(
    study: Study, id: str, caption: str, x: Scale, y: Scale, lines: Mapping[str, Series]
) -> Iterator[Figure]:
    """The leaders' lines, and then the panels. `lines` are by backend."""
    if shown := [lines[backend] for backend in leaders(study) if backend in lines]:
        yield Figure(id, caption + leaders_note(study), Chart(x, y, [Panel(shown)]))
    yield from multiples(study, id, "The same", x, y, lines)


def multiples(
    study: Study, id: str, what: str, x: Scale, y: Scale, lines: Mapping[str, Series]
) -> Iterator[Figure]:
    """A panel for each group of variants, all on the same axes."""
    best, rank = leaders(study), {solver.backend: k for k, solver in enumerate(study.solvers)}
    context = [replace(lines[backend], faint=True) for backend in best if backend in lines]
    panels, caption = [], f"{what} for each group of variants, with the best of the others in grey."
    for title, labels in study.panels.items():
        kept = sorted(labels.keys() & lines, key=rank.__getitem__)[:MOST_LINES]
        if set(kept) - set(best) or (kept and title not in study.families.values()):
            own = [replace(lines[b], label=label) for b, label in labels.items() if b in kept]
            panels.append(Panel(context + own, title))
    if panels[MOST_PANELS:] or any(len(panel) > MOST_LINES for panel in study.panels.values()):
        caption += f" At most {MOST_PANELS} panels are shown, each with its {MOST_LINES} best."
    if panels:
        chart = Chart(x, y, panels[:MOST_PANELS], legends_in_panels=True)
        yield Figure(f"{id}-by-family", caption, chart)
