"""What a report says, apart from any file format.

Every string here is plain text, which each format escapes in its own way. The one piece of
markup is a name, set off by `name()`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from nqsolve.comparisons.gate import Grade
from nqsolve.comparisons.report.figures.charts import Chart, Style
from nqsolve.comparisons.results import BoardResult, State, Status, Verdict
from nqsolve.errors import Setting
from nqsolve.wording import duration, figures, listed, megabytes, plural, printable

Tone = Literal["", "good", "bad", "unsure", "quiet"]

_NAME = re.compile("\x02([^\x02\x03]*)\x03")
TONES: dict[State | Status | Grade, Tone] = {
    Grade.WELL: "good",
    Grade.UNREADABLE: "unsure",
    Grade.UNSURE: "unsure",
    Grade.WRONG: "bad",
    State.WRONG: "bad",
    State.DISPUTED: "bad",
    State.CRASHED: "bad",
    State.UNCONFIRMED: "unsure",
    State.TIMED_OUT: "quiet",
    State.STOPPED: "quiet",
    State.SKIPPED: "quiet",
    Status.DISAGREE: "bad",
    Status.INCONCLUSIVE: "unsure",
}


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
        return f"Showing {shown:,} of {total:,} rows. A CSV report has every run."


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


def round_seconds(value: float) -> str:
    """Without trailing zeros, for a limit or an axis."""
    if value >= 1:
        return f"{value:,.10g} s"
    number, unit = duration(value).split()
    return f"{number.rstrip('0').rstrip('.') if '.' in number else number} {unit}"


def short(value: float) -> str:
    """For an axis: 20, 5k, 1M."""
    for suffix, size in ("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def times(ratio: float) -> str:
    return f"{figures(ratio, 3 if ratio >= 10 else 2 if ratio >= 1.5 else 3)}×"


def names(backends: Iterable[str], most: int = 8) -> str:
    return listed(map(name, backends), most)


def counted(count: int, verdict: Verdict) -> str:
    return plural(count, "class", "classes") if verdict.of_classes else plural(count, "solution")


def board_name(result: BoardResult) -> str:
    return f"n = {result.n:,}" if result.name == str(result.n) else name(result.name)


def table_of(id: str, caption: str, rows: Sequence[Mapping[str, Entry]], total: int = 0) -> Table:
    """A table of rows that all have the same keys, without the columns that are empty."""
    columns = [key for key in (rows[0] if rows else ()) if any(row[key].text for row in rows)]
    return Table(id, caption, columns, [[row[key] for key in columns] for row in rows], total)


def time_entry(value: float | None, tone: Tone = "") -> Entry:
    return Entry() if value is None else Entry(duration(value), value, tone)


def count_entry(count: int | None, tone: Tone = "") -> Entry:
    return Entry() if count is None else Entry(f"{count:,}", count, tone)


def memory_entry(size: float | None) -> Entry:
    return Entry() if size is None else Entry(megabytes(size), size)


def as_typed(setting: Setting) -> str:
    return name(setting.as_flag())
