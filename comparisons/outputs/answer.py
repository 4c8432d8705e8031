"""What a program's output claims, how it was read, and the limits on reading it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.arrays import Placements
from nqsolve.checking.rules import queens_violation
from nqsolve.comparisons.findings import Remark, Witness
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.errors import InputError, Setting
from nqsolve.notation import cell_name
from nqsolve.outcome import Complete, Outcome, Stopped, StopReason
from nqsolve.solvers.interface import Task
from nqsolve.wording import plural, quoted

MAX_OUTPUT_BYTES = 64 << 30
MAX_IDLE_LINES = 1_000_000  # in a row, with no board among them
SKIP_IT = "; skip such lines with ", Setting("ignore")
SILENT = Remark(
    "it gives no answer; a program that lists solutions does so when there is none",
    Setting("task", "all"),
)
_BATCH_QUEENS = 1 << 16

LabelSink = Callable[[Placement, Sequence[int]], None]


def max_line_bytes(board: Board) -> int:
    """One line may hold every solution, as LeetCode's JSON does."""
    return (8 << 20 if board.is_classic and board.n <= 10 else 128 << 20) + 32 * board.n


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
    **dict.fromkeys(("leetcode", "pepcoding", "fen", "lizards"), Layout.GRID),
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


class Role(Enum):
    """What a number in the text stands for."""

    TOTAL = auto()
    CLASSES = auto()  # a total of symmetry classes
    ALONE = auto()  # it has its line to itself, so it is the total unless it echoes n
    SIZE = auto()
    OTHER = auto()  # such as a time
    UNKNOWN = auto()


@dataclass(frozen=True)
class Template:
    """What a program's outputs for several sizes have shown. It only ever settles a doubt."""

    lists: bool = False  # it prints the solutions, so to print none is to say that there is none
    head: tuple[tuple[str | tuple[int, int], ...], ...] = ()  # lines of text, and of a·n + b
    roles: Mapping[str, Role] = field(default_factory=dict)  # by slot
    banners: frozenset[str] = frozenset()  # lines that it always prints
    denial: frozenset[str] = frozenset()  # the lines that it prints when there is no solution
    lead: bool = False  # each list starts with a number that is no column
    padded: bool = False  # each list is the start of a longer array
    starts_empty: bool = False  # it draws the empty board first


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
    template: Template = field(default_factory=Template)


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
    silent: bool = False  # it printed nothing, or only a prompt or a title
    may_be_worse: bool = False  # on a board that optimises, it did not call its board the best
    size: int | None = None  # set if its boards solve another size than the one asked for

    @property
    def unfinished(self) -> bool:
        return self.end is not SearchEnd.COMPLETE

    @property
    def is_bare_count(self) -> bool:
        """Whether it says that there are solutions, and shows none."""
        return not self.boards and bool(self.count)

    def claim(self, task: Task) -> Outcome:
        """What it may be held to. Only a complete claim can lack a solution, or miscount."""
        if task is Task.FIRST and self.boards and not self.may_be_worse:
            return Stopped(StopReason.LIMIT, 1)
        if self.unfinished or (self.abridged and self.boards and task is Task.ALL):
            return Stopped(StopReason.GAVE_UP, self.boards)
        return Complete(self.boards if self.count is None else self.count)


class UnreadableOutput(InputError):
    """The message says what was expected, and names the line if one is to blame."""

    def __init__(self, line: int | None, *problem: str | Setting) -> None:
        super().__init__("" if line is None else f"line {line:,}: ", *problem)
        self.line = line


class Batcher:
    """Counts boards, and hands them to `sink` many at a time."""

    def __init__(self, sink: Callable[[Batch], None]) -> None:
        self.sink, self.count = sink, 0
        self._waiting: list[Placement] = []

    def add(self, board: Placement | Witness) -> None:
        self.count += 1
        if isinstance(board, Witness):
            self.flush()
            self.sink(board)
        else:
            self._waiting.append(board)
            if len(self._waiting) * max(1, len(board)) >= _BATCH_QUEENS:
                self.flush()

    def add_all(self, boards: Placements) -> None:
        self.flush()
        self.count += len(boards)
        self.sink(boards)

    def flush(self) -> None:
        if self._waiting:
            waiting, self._waiting = self._waiting, []
            self.sink(waiting)


def base_of(numbers: Iterable[tuple[int, int]]) -> int | None:
    """Whether numbers, each with the length of its side, count from 0 or 1. Only edges tell."""
    votes = [1 if number else -1 for number, side in numbers if number in (0, side)]
    return int(sum(votes) > 0) if votes else None


def bases_of(cells: Sequence[Cell], board: Board) -> tuple[int, int] | None:
    """The numbers of the first row and column. They may differ, as in "Queen 1: column 0"."""
    rows, columns = [(r, board.n) for r, _ in cells], [(c, board.width) for _, c in cells]
    if board.by_rows and (left := base_of(columns)) is not None:
        return base_of(rows) or 0, left
    return None if (base := base_of(rows + columns)) is None else (base, base)


def placement_of(queens: list[Cell], board: Board) -> Placement | Witness:
    """The queens as a placement or, if no placement can hold them, as a witness."""
    if not board.by_rows:
        inside = {(r, c) for r, c in queens if 0 <= r < board.n and 0 <= c < board.width}
        if len(inside) == len(queens):
            return board.placement_of(queens)
        fault = queens_violation(board, queens)
        return Witness(board.placement_of(inside), fault.message if fault else "a cell comes twice")
    n, columns = board.n, dict(reversed(queens))
    placement = tuple(columns.get(row, -1) for row in range(n))
    if outside := [queen for queen in queens if not 0 <= queen[0] < n]:
        return Witness(placement, f"the queen at {cell_name(outside[0])} is off the board")
    if len(columns) < len(queens):
        sizes = Counter(row for row, _ in queens)
        crowded = tuple(sorted(queen for queen in queens if sizes[queen[0]] > 1))
        pair = " and ".join(map(cell_name, crowded[:2]))
        return Witness(placement, f"the queens at {pair} share a row", crowded)
    if len(queens) != n:
        return Witness(placement, f"it has {plural(len(queens), 'queen')}, not {n}")
    return placement
