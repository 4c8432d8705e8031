"""Drawing a chart with matplotlib."""

import io
import math
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum
from typing import Any

import matplotlib.style
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import offset_copy

from nqsolve.comparisons.report.figures.charts import MARKERS, Chart, Panel, Scale, Series, Style
from nqsolve.errors import InputError
from nqsolve.wording import printable

_MOST_MARKERS = 25  # on one line
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_TIMEOUT: dict[str, Any] = {"linestyle": "", "marker": "x", "markersize": 6.5, "mew": 1.5}
_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "nqsolve",  # the same record gives the same bytes
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "text.parse_math": False,  # a $ in a name is a dollar sign
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans", "Helvetica", "Arial"],
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#888888",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "legend.fontsize": 8.5,
    "legend.handlelength": 2.6,
    "legend.handletextpad": 0.5,
    "legend.labelspacing": 0.4,
}


class Width(Enum):
    """In inches."""

    PHONE = 3.9
    PAPER = 6.5
    SCREEN = 9.0


@contextmanager
def styled() -> Iterator[None]:
    """The settings under which a chart is drawn and saved."""
    with matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # in SVG, the reader's fonts draw it
        yield


def svg(chart: Chart, narrow: bool = False) -> str:
    """The chart at the width of a page, or laid out again for a phone."""
    output = io.StringIO()
    with styled():
        figure = figure_of(chart, Width.PHONE if narrow else Width.SCREEN)
        figure.savefig(output, format="svg", metadata=_NO_METADATA)
    return _compact(output.getvalue())


def figure_of(chart: Chart, page: Width) -> Figure:
    keys = {} if chart.legends_in_panels or chart.y.categories else _keys(chart.panels)
    across = {Width.PHONE: 1, Width.PAPER: 2, Width.SCREEN: 2 if len(chart.panels) == 4 else 3}
    columns = min(len(chart.panels), across[page])
    rows = math.ceil(len(chart.panels) / columns)
    beside = page is Width.SCREEN and len(chart.panels) == 1 and len(keys) <= 32
    key_lines = [line for key in keys for line in key.split("\n")]
    widest, width = max(map(len, key_lines), default=1), page.value
    key_columns = 1 if beside else max(1, int(width / (0.55 + 0.065 * widest)))
    key_height = 0.185 * math.ceil(len(key_lines) / key_columns) + 0.2
    height = rows * (4.0 if beside else 3.0)
    if chart.legends_in_panels:
        longest = max(sum(not s.faint for s in panel.series) for panel in chart.panels)
        height += rows * (0.14 * longest - 0.2)
    height = max(height, key_height) if beside else height + key_height
    if chart.y.categories:
        tallest = max(_folded(row).count("\n") for row in chart.y.categories)
        height = 0.9 + (0.28 + 0.1 * tallest) * len(chart.y.categories)
    figure = Figure(figsize=(width, height), layout="constrained")
    for index, panel in enumerate(chart.panels):
        like = figure.axes[0] if index and chart.legends_in_panels else None
        axes = figure.add_subplot(rows, columns, index + 1, sharex=like, sharey=like)
        _draw(chart, axes, panel, labelled=index % columns == 0)
    if keys:
        place: Any = "outside right upper" if beside else "outside lower left"
        figure.legend(keys.values(), keys, loc=place, ncols=key_columns, columnspacing=1)
    return figure


def _draw(chart: Chart, axes: Axes, panel: Panel, labelled: bool) -> None:
    axes.set(xscale="log" if chart.x.log else "linear", yscale="log" if chart.y.log else "linear")
    axes.set(xlabel=chart.x.label, ylabel=chart.y.label if labelled else "")
    axes.set_title(_folded(panel.title, 30), loc="left", weight="bold")
    for series in panel.series:
        _plot(axes, series)
    if chart.y.anchor is not None:
        axes.axhline(chart.y.anchor, color="#888888", linewidth=0.8, zorder=1)
    _plot_timeouts(axes, panel)
    _ticks(axes.xaxis, chart.x, 6)
    if rows := chart.y.categories:
        axes.set_yticks(range(len(rows)), [_folded(row) for row in rows])
        axes.set(ylim=(len(rows) - 0.5, -0.5), ylabel="")
    else:
        _ticks(axes.yaxis, chart.y, 9)
    if chart.legends_in_panels and (keys := _keys([panel], brief=True)):
        below: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (-0.05, -0.2)}
        axes.legend(keys.values(), keys, fontsize=7.5, **below)


def _look(style: Style) -> dict[str, Any]:
    outline = MARKERS[style.marker]
    return {
        "color": style.colour,
        "marker": [*outline, outline[0]] if outline else "o",
        "markersize": 6.5 if outline else 5.5,
        "markeredgewidth": 0,
        "linewidth": 1.4,
        "linestyle": (0, style.dashes) if style.dashes else "-",
    }


def _plot(axes: Axes, series: Series) -> None:
    xs, ys = [x for x, _ in series.points], [y for _, y in series.points]
    if series.faint:
        axes.plot(xs, ys, color="#d5d5d5", linewidth=0.8, zorder=1)
        return
    colour = series.style.colour
    step = max(1, math.ceil(len(xs) / _MOST_MARKERS))
    marked = [i for i in range(len(xs)) if i % step == 0 or math.isnan(ys[i - 1])]
    axes.plot(xs, ys, markevery=marked, **_look(series.style))
    if series.spread:
        at, low, high = zip(*series.spread, strict=True)
        axes.vlines(at, low, high, color=colour, linewidth=2.5, alpha=0.4)


def _plot_timeouts(axes: Axes, panel: Panel) -> None:
    """Crosses that share a spot are spread out, so that none hides another."""
    spots: dict[tuple[float, float], list[str]] = defaultdict(list)
    for series in panel.series:
        for spot in () if series.faint else series.timeouts:
            spots[spot].append(series.style.colour)
    axes.update_datalim(list(spots))
    axes.autoscale_view()
    for (x, y), colours in spots.items():
        colours = list(dict.fromkeys(colours))
        for index, colour in enumerate(colours):
            aside = min(7, 28 / len(colours)) * (index - (len(colours) - 1) / 2)
            shift = offset_copy(axes.transData, axes.get_figure(root=True), aside, 0, "points")
            cross = Line2D([x], [y], color=colour, transform=shift, clip_on=False, **_TIMEOUT)
            axes.add_artist(cross)


def _keys(panels: Sequence[Panel], brief: bool = False) -> dict[str, Line2D]:
    shown = [series for panel in panels for series in panel.series if not series.faint]
    keys: dict[str, Line2D] = {}
    for series in {series.label: series for series in shown}.values():
        text = _folded(series.label) + (
            f" ({series.remark})" if series.remark and not brief else ""
        )
        while text in keys:  # two names that read the same
            text += " "
        keys[text] = Line2D([], [], **_look(series.style))
    if not brief and any(series.timeouts for series in shown):
        keys["timed out"] = Line2D([], [], color="#555555", **_TIMEOUT)
    return keys


def _folded(label: str, width: int = 40) -> str:
    """Broken between options and never cut short, since any of them may be the one that varies."""
    lines = [""]
    for part in re.findall(f".{{1,{width}}}?(?:[:,]|$)|.{{{width}}}", printable(label, 200)):
        if lines[-1] and len(lines[-1] + part) > width:
            lines.append("")
        lines[-1] += part
    return "\n".join(line.strip() for line in lines)


def _ticks(axis: Axis, scale: Scale, most: int) -> None:
    low, high = axis.get_view_interval()
    if not scale.log:
        steps = [1, 2, 5, 10]
        axis.set_major_locator(ticker.MaxNLocator(11, integer=True, steps=steps, min_n_ticks=1))
    elif high / low < 5:
        axis.set_major_locator(ticker.MaxNLocator(most - 2))
    else:
        within = (1, 2, 5) if high / low < 200 else (1,)
        axis.set_major_locator(ticker.LogLocator(subs=within, numticks=most + 3))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(ticker.FuncFormatter(lambda value, _: scale.spell(value)))


def _compact(svg: str) -> str:
    """Without what keeps several charts from sharing a page, and without needless digits."""
    svg = svg[svg.index("<svg") :]
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)
    svg = re.sub(r"<style.*?</style>", "", svg, flags=re.DOTALL)
    svg = re.sub(r"<[^<>]*>", lambda tag: re.sub(r"(\.\d\d)\d+", r"\1", tag[0]), svg)
    return re.sub(r"\s*\n\s*", " ", svg).replace("> <", "><")


def pdf(charts: Sequence[Chart]) -> bytes:
    """A chart to a page, to include in a paper."""
    from matplotlib.backends.backend_pdf import PdfPages  # slow to import

    if not charts:
        raise InputError("there is no figure for a PDF, since no answer was confirmed")
    output = io.BytesIO()
    # Without a date, the same record gives the same bytes.
    with styled(), PdfPages(output, metadata={"CreationDate": None}) as pages:
        for chart in charts:
            pages.savefig(figure_of(chart, Width.PAPER))
    return output.getvalue()
