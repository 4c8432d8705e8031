"""Line charts as data, and each backend's colour, marker and dashes, the same in every one."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from nqsolve.solvers.choosing.catalog import BUILT_IN

# From the colour-blind-safe schemes of Okabe and Ito, and of Paul Tol, less their pale colours.
# No scheme has this many that all differ, so each colour also has its own marker.
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#332288", "#000000", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#8c510a", "#ee3377", "#117733", "#aa4499", "#44aa99", "#882255", "#999933", "#777777"),
    "#cc3311",
)
_BUILT_IN_FAMILIES = dict.fromkeys(info.family_with({}) for info in BUILT_IN)
_FAMILY_COLOURS = dict(zip(_BUILT_IN_FAMILIES, _COLOURS, strict=False))

# Marker outlines within a square from -1 to 1, with y growing upward. None is a circle.
MARKERS: tuple[tuple[tuple[float, float], ...] | None, ...] = (
    None,
    ((-0.85, -0.85), (0.85, -0.85), (0.85, 0.85), (-0.85, 0.85)),
    ((-1, -0.8), (1, -0.8), (0, 1)),
    ((-1, 0), (0, -1), (1, 0), (0, 1)),
    ((-1, 0.8), (1, 0.8), (0, -1)),
    ((0, 1), (0.3, 0.3), (1, 0), (0.3, -0.3), (0, -1), (-0.3, -0.3), (-1, 0), (-0.3, 0.3)),
    ((-0.8, -1), (-0.8, 1), (1, 0)),
    ((0, 1), (0.95, 0.3), (0.6, -0.85), (-0.6, -0.85), (-0.95, 0.3)),
    ((0.8, -1), (0.8, 1), (-1, 0)),
    ((-0.9, -0.9), (0.9, 0.9), (-0.9, 0.9), (0.9, -0.9)),
    ((-1, -0.45), (1, -0.45), (1, 0.45), (-1, 0.45)),
    ((-0.45, -1), (0.45, -1), (0.45, 1), (-0.45, 1)),
    ((-0.9, -0.9), (0.9, 0.9), (0.9, -0.9), (-0.9, 0.9)),
    ((-0.9, -0.9), (0.9, -0.9), (-0.9, 0.9)),
    ((-1, -0.7), (0.4, -0.7), (1, 0.7), (-0.4, 0.7)),
    ((0.9, 0.9), (-0.9, 0.9), (0.9, -0.9)),
    ((-1, -1), (0, -0.3), (1, -1), (0, 1)),
)
_DASHES = ((), (4, 1.5), (1, 1.3), (5, 1.5, 1, 1.5), (2.5, 2.5))
CROWD = 10  # with more backends than this, a colour stands for a family
MOST_IN_PANEL = 8


@dataclass(frozen=True)
class Style:
    colour: str
    marker: int  # an index into MARKERS
    dashes: tuple[float, ...] = ()


def styles_for(
    families: Mapping[str, str], panels: Mapping[str, Mapping[str, str]] = {}
) -> dict[str, Style]:
    """The style of each backend, given its family.

    The first backend of a built-in family has the same look in every report. A few backends get
    a colour each; among many, a colour means a family, and markers and dashes tell its variants.
    Where a family fills several `panels`, a colour means a label, and a marker a panel.
    """
    taken = {_FAMILY_COLOURS.get(family) for family in families.values()}
    free = [colour for colour in _COLOURS if colour not in taken] or list(_COLOURS)
    spare = free[1:] + free[:1] if _COLOURS[0] in free else free  # blue is too like indigo
    own_colours = len(families) <= CROWD
    colours, members, handed_out = dict(_FAMILY_COLOURS), Counter[str](), 0
    styles: dict[str, Style] = {}
    for backend, family in sorted(families.items(), key=lambda item: item[0] != item[1]):
        variant = members[family]
        members[family] += 1
        if family not in colours or (variant and own_colours):
            colours[family] = spare[handed_out % len(spare)]
            handed_out += 1
        colour = colours[family]
        alike = sum(style.colour == colour for style in styles.values())
        marker = (_COLOURS.index(colour) + alike) % len(MARKERS)
        styles[backend] = Style(colour, marker, _DASHES[max(variant, alike) % len(_DASHES)])
    hues: dict[str, str] = {}
    for index, (title, panel) in enumerate(panels.items()):
        if len(panel) > MOST_IN_PANEL or title not in members:
            for backend, label in panel.items():
                hue = hues.setdefault(label, free[len(hues) % len(free)])
                styles[backend] = Style(hue, index % len(MARKERS), _DASHES[index % len(_DASHES)])
    return {backend: styles[backend] for backend in families}


def swatch_svg(style: Style) -> str:
    """A legend key to stand beside a backend's name."""
    outline = MARKERS[style.marker]
    points = " ".join(f"{4.5 * x:g},{-4.5 * y:g}" for x, y in outline or ())
    mark = f'<polygon points="{points}"/>' if outline else '<circle r="4"/>'
    dashes = " ".join(f"{1.5 * length:g}" for length in style.dashes) or "none"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-13 -5 26 10" fill="{style.colour}">'
        f'<path d="M-13 0H13" stroke="{style.colour}" stroke-width="1.5"'
        f' stroke-dasharray="{dashes}"/>{mark}</svg>'
    )


@dataclass(frozen=True)
class Series:
    label: str
    style: Style
    points: Sequence[tuple[float, float]]  # a y of NaN leaves a gap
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
