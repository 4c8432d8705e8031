"""What a backend must tell for its search to be traced."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import product
from operator import add, sub
from typing import NamedTuple

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.interface import Backend

_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "row": lambda row, column: row,
    "column": lambda row, column: column,
    "rising diagonal": add,
    "falling diagonal": sub,
}


class BoardLine(NamedTuple):
    """A row, a column, a diagonal, a region, or the "total" over the whole board."""

    kind: str
    name: int | str
    cells: tuple[Cell, ...]


def line_through(kind: str, cell: Cell, n: int) -> BoardLine:
    return _line(kind, _NUMBERS[kind](*cell), n)


@lru_cache(maxsize=512)
def _line(kind: str, number: int, n: int) -> BoardLine:
    cells = (cell for cell in product(range(n), range(n)) if _NUMBERS[kind](*cell) == number)
    return BoardLine(kind, number, tuple(cells))


class Deduction(StrEnum):
    ATTACK = "attack"  # a queen attacks the cell
    FULL = "full"  # its line or region has all its queens
    SUPPORT = "support"  # every live cell of another line rules it out
    COLUMNS = "columns"  # some lines need all the columns that they have left, or more
    RISING = "rising-diagonals"
    FALLING = "falling-diagonals"
    ROWS = "rows"
    REGIONS = "regions"
    LAST_CELL = "last-cell"  # a line's last live cells must hold its queens
    TRIED = "tried"  # an earlier branch had a queen there
    EMPTY = "empty"  # a line has no live cell
    TOO_FEW = "too-few"  # it has, or would have, fewer than it needs
    DEAD_END = "dead-end"  # every cell of a line was tried and rejected
    CLASH = "clash"  # some givens break the rules by themselves
    NO_ROOM = "no-room"  # the board cannot hold so many queens


@dataclass(frozen=True)
class Why:
    """The rule that was applied, the lines that it rests on, and their live cells or queens."""

    rule: Deduction
    lines: tuple[BoardLine, ...]
    cells: tuple[Cell, ...]
    shared: tuple[BoardLine, ...] = ()  # all that the lines of a Hall set have between them


class Observer:
    """Follows a depth-first search from its root, where the givens stand."""

    def place(self, cell: Cell, last: bool, why: Why | None = None) -> None:
        """The search is about to count a new node. This may raise, to end the search.

        `last` says that its parent has no other cell left to try, and `why` that it had no choice.
        """

    def backtrack(self) -> None:
        """The latest placement is taken back."""

    def reject(self, cell: Cell, why: Why) -> None:
        """A cell was tested, and gets no node."""

    def prune(self, cell: Cell, why: Why) -> None:
        """A cell is no longer live, at this node and below it."""

    def fail(self, why: Why) -> None:
        """This node leads to no solution."""

    def jump(self, conflict_set: list[Cell]) -> None:
        """The search goes straight back to the latest of these queens."""


class TracedBackend(Backend):
    """A backend whose entry says `traced`. It keeps `statistics` up to date as it goes."""

    @abstractmethod
    def observed_solutions(self, board: Board, observer: Observer) -> Iterator[Placement]:
        """The very search that `solutions` makes, with each step told to `observer`."""


class Visit(NamedTuple):
    """Where a local search stands."""

    columns: Placement
    conflicts: int
    is_start: bool  # of a try


class LocalBackend(Backend):
    """The other kind of `traced` backend: a local search."""

    has_population = False  # it keeps several states, and a visit is to the best of them

    @abstractmethod
    def walk(self, board: Board) -> Iterator[Visit]:
        """Each state of its search. It ends with a solution, or raises `GaveUp`."""
