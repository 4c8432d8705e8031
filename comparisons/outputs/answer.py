"""What a program's output claims, how it was read, and the limits on reading it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from nqsolve.errors import InputError, Setting
from nqsolve.wording import quoted

MAX_OUTPUT_BYTES = 64 << 30
MAX_NESTING = 16
MAX_IDLE_LINES = 1_000_000  # in a row, with no board among them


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
    SAT = "sat"
    COUNT = "count"


# The formats of `solve`. Brackets are always recognised, so JSON needs no layout of its own.
_LAYOUT_OF_FORMAT = {
    "chess": Layout.CELLS,
    "csv": Layout.COLUMNS,
    "json": Layout.COLUMNS,
    "leetcode": Layout.GRID,
    "pepcoding": Layout.GRID,
}


def layout_named(name: str) -> Layout:
    layouts = {layout.value: layout for layout in Layout} | _LAYOUT_OF_FORMAT
    if name.lower() not in layouts:
        raise InputError(f"unknown format {quoted(name)}: choose {', '.join(layouts)}")
    return layouts[name.lower()]


@dataclass(frozen=True)
class Hints:
    """What the user knows about the output. Whatever is None is guessed."""

    layout: Layout | None = None
    base: int | None = None  # the number of the first row and column
    transposed: bool = False  # it writes columns where we write rows
    counting: bool = False  # a lone number is a count, even if it could be a board


@dataclass(frozen=True)
class Remark:
    """Part of a sentence, and the setting to use if what it describes was meant."""

    text: str
    setting: Setting | None = None

    def worded(self, word: Callable[[Setting], str]) -> str:
        hint = f" (if that is meant, add {word(self.setting)})" if self.setting else ""
        return self.text + hint

    def __str__(self) -> str:
        return self.worded(str)


@dataclass(frozen=True)
class Answer:
    """What the output amounts to, apart from the boards themselves."""

    boards: int  # how many it printed
    count: int | None  # the total that it states, if any; "no solution" is 0
    unfinished: bool  # it says itself that its search stopped early
    reading: str  # "92 lists of columns, counted from 1"
    notes: tuple[Remark, ...] = ()  # what was passed over, or could have been read in another way
    counts_from_one: bool = False

    @property
    def is_bare_count(self) -> bool:
        """Whether it says that there are solutions, and shows none."""
        return not self.boards and bool(self.count)


class UnreadableOutput(InputError):
    """The message names the line, and what was expected there."""

    def __init__(self, line: int, *problem: str | Setting) -> None:
        super().__init__(f"line {line:,}: ", *problem)
        self.line = line
