"""Line charts, described as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nqsolve.comparisons.report.figures.palette import Style


@dataclass(frozen=True)
class Series:
    label: str
    style: Style
    points: Sequence[tuple[float, float]]
    spread: Sequence[tuple[float, float, float]] = ()  # x, lowest y, highest y
    timeouts: Sequence[tuple[float, float]] = ()
    faint: bool = False  # grey context for the other series, with no legend entry
    remark: str = ""  # follows the label in a chart's main legend


@dataclass(frozen=True)
class Panel:
    series: Sequence[Series]
    title: str = ""


@dataclass(frozen=True)
class Scale:
    label: str
    log: bool = False
    spell: Callable[[float], str] = "{:,.0f}".format
    anchor: float | None = None  # for y only: a value that is always in view, with a line at it
    categories: Sequence[str] = ()  # for y only: the names of rows 0, 1, 2..., from the top


@dataclass(frozen=True)
class Chart:
    x: Scale
    y: Scale
    panels: Sequence[Panel]
    legends_in_panels: bool = False
