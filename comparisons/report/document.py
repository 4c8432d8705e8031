"""What a report says, apart from any file format.

Every string here is plain text, which each format escapes in its own way. The one piece of
markup is a name, set off by `name()`.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from nqsolve.comparisons.report.figures.charts import Chart
from nqsolve.comparisons.report.figures.palette import Style
from nqsolve.wording import printable

Tone = Literal["", "good", "bad", "unsure", "quiet"]

_NAME = re.compile("\x02([^\x02\x03]*)\x03")


def name(text: str, width: int = 120) -> str:
    """A backend's or a file's name, for use within other text."""
    return f"\x02{printable(text, width)}\x03"


def pieces(text: str) -> Iterator[tuple[str, bool]]:
    """The parts of a text, each free of control characters, and whether each is a name."""
    for index, piece in enumerate(_NAME.split(text)):
        if piece:
            yield printable(piece), index % 2 == 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    tone: Tone = ""


@dataclass(frozen=True)
class Heading:
    text: str
    id: str = ""  # for a link to it


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Listing:
    """What a program printed."""

    lines: Sequence[str]


@dataclass(frozen=True)
class Entry:
    """One cell of a table."""

    text: str = ""
    key: float | None = None  # what a column of numbers sorts by
    tone: Tone = ""
    link: str = ""  # the id of a heading


@dataclass(frozen=True)
class Table:
    id: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    total: int = 0  # how many rows there are in all, where `rows` holds only the first
    sortable: bool = True
    is_grid: bool = False  # its rows and columns could change places

    @property
    def numeric(self) -> list[bool]:
        indexes = range(len(self.columns))
        return [any(row[i].key is not None for row in self.rows) for i in indexes]

    def shortfall(self, shown: int) -> str:
        total = max(self.total, len(self.rows))
        if shown >= total:
            return ""
        return f"Showing {shown:,} of {total:,} rows. A CSV report has every board and backend."


@dataclass(frozen=True)
class Figure:
    id: str
    caption: str
    chart: Chart


@dataclass(frozen=True)
class Picture:
    """A finished drawing, such as a board."""

    svg: str
    caption: str


@dataclass(frozen=True)
class Pictures:
    id: str
    pictures: Sequence[Picture]
    pixels: int = 140  # the width of each


Block = Paragraph | Heading | Bullets | Command | Listing | Table | Figure | Pictures


@dataclass(frozen=True)
class Section:
    id: str
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    note: str
    sections: Sequence[Section]
    styles: dict[str, Style] = field(default_factory=dict)
