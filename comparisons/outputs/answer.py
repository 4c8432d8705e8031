"""What a program's output claims, how it was read, and the limits on reading it."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from nqsolve.comparisons.findings import Remark
from nqsolve.errors import InputError, Setting
from nqsolve.wording import quoted

MAX_OUTPUT_BYTES = 64 << 30
MAX_IDLE_LINES = 1_000_000  # in a row, with no board among them
SKIP_IT = "; skip such lines with ", Setting("ignore")


def max_line_bytes(n: int) -> int:
    """One line may hold every board, as LeetCode's JSON does."""
    return (128 << 20) + 32 * n


def max_board_characters(n: int) -> int:
    """The longest list, grid row or line of text."""
    return (1 << 20) + 32 * n


class Layout(StrEnum):
    COLUMNS = "columns"
    GRID = "grid"
    CELLS = "cells"
    COUNT = "count"


class OutputProtocol(StrEnum):
    """A solver's own format, which has a strict reader."""

    SAT = "sat"  # model counters too
    CLINGO = "clingo"
    MINIZINC = "minizinc"
    XCSP3 = "xcsp3"
    GLPK = "glpk"
    CBC = "cbc"


class SearchEnd(StrEnum):
    COMPLETE = "complete"  # it claims that there is no other solution
    STOPPED = "stopped"  # it found solutions, and there may be more
    UNKNOWN = "unknown"  # it gave up or failed, so only the boards that it shows are evidence


# The formats of `solve`. Brackets are always recognised, so JSON needs no layout of its own.
_FORMATS: dict[str, Layout | OutputProtocol] = {
    **{member.value: member for member in Layout},
    **{member.value: member for member in OutputProtocol},
    **dict.fromkeys(("csv", "json"), Layout.COLUMNS),
    **dict.fromkeys(("leetcode", "pepcoding", "fen"), Layout.GRID),
    "chess": Layout.CELLS,
}


def format_named(name: str) -> Layout | OutputProtocol:
    if name.lower() not in _FORMATS:
        raise InputError(f"unknown format {quoted(name)}: choose {', '.join(_FORMATS)}")
    return _FORMATS[name.lower()]


def patterns_of(ignore: str | Iterable[str]) -> tuple[re.Pattern[str], ...]:
    try:
        return tuple(map(re.compile, [ignore] if isinstance(ignore, str) else ignore))
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(Setting("ignore"), f" needs a regular expression: {error}") from None


@dataclass(frozen=True)
class Hints:
    """What the user knows about the output. Whatever is None is guessed."""

    layout: Layout | None = None
    base: int | None = None  # the number of the first row and column
    transposed: bool = False  # it writes columns where we write rows
    counting: bool = False  # a lone number is a count, even if it could be a board
    first: bool = False  # one board is enough, so no number beside a board can be a rival total
    unique: bool = False  # the total that matters is of symmetry classes
    protocol: OutputProtocol | None = None
    ignore: tuple[re.Pattern[str], ...] = ()  # lines to skip, or only their group named "part"


@dataclass(frozen=True)
class Answer:
    """What the output amounts to, apart from the boards themselves."""

    boards: int  # how many it printed
    count: int | None  # the total that it states, if any; "no solution" is 0
    end: SearchEnd
    reading: str  # "92 lists of columns, counted from 1"
    notes: tuple[Remark, ...] = ()  # what was passed over, or could have been read in another way
    counts_from_one: bool = False
    protocol: OutputProtocol | None = None  # None for free-form output
    statistics: Mapping[str, int | float | str] = field(default_factory=dict)  # the solver's own
    abridged: bool = False  # the solver counted its solutions, and showed only the last
    silent: bool = False  # it printed nothing, or only a prompt

    @property
    def unfinished(self) -> bool:
        return self.end is not SearchEnd.COMPLETE

    @property
    def is_bare_count(self) -> bool:
        """Whether it says that there are solutions, and shows none."""
        return not self.boards and bool(self.count)


class UnreadableOutput(InputError):
    """The message says what was expected, and names the line if one is to blame."""

    def __init__(self, line: int | None, *problem: str | Setting) -> None:
        super().__init__("" if line is None else f"line {line:,}: ", *problem)
        self.line = line


class AmbiguousTotal(UnreadableOutput):
    """A line is in doubt, and any of `totals` could be the total. `answer` has the likeliest."""

    def __init__(self, line: int, problem: str, answer: Answer, totals: Collection[int]) -> None:
        super().__init__(line, problem, Setting("ignore"))
        self.answer, self.totals = answer, totals
