"""What a backend must tell for its search to be traced."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.interface import Backend


class BoardLine(NamedTuple):
    axis: Literal["row", "column"]
    number: int  # from 0


class Deduction(StrEnum):
    ATTACK = "attack"  # a queen attacks the cell
    SUPPORT = "support"  # every live cell of another row attacks it
    COLUMNS = "columns"  # some rows need all the columns that they have left, or more
    RISING = "rising-diagonals"
    FALLING = "falling-diagonals"
    LAST_CELL = "last-cell"  # a column's last live cell must hold the queen of its row
    EMPTY = "empty"  # a line has no live cell
    DEAD_END = "dead-end"  # every cell of a line was tried and rejected


@dataclass(frozen=True)
class Why:
    """The rule that was applied, the lines that it rests on, and their live cells."""

    rule: Deduction
    lines: tuple[BoardLine, ...]
    cells: tuple[Cell, ...]


class Observer(ABC):
    """Follows a depth-first search from its root, where the givens already stand."""

    @abstractmethod
    def place(self, cell: Cell, last: bool) -> None:
        """The search is about to count a new node. This may raise, to end the search.

        `last` says that the node's parent has no other cell left to try.
        """

    @abstractmethod
    def backtrack(self) -> None:
        """The latest placement is taken back."""

    @abstractmethod
    def reject(self, cell: Cell, why: Why) -> None:
        """A cell was tested, and gets no node."""

    @abstractmethod
    def prune(self, cell: Cell, why: Why) -> None:
        """A cell is no longer live, at this node and below it."""

    @abstractmethod
    def fail(self, why: Why) -> None:
        """This node leads to no solution."""


class TracedBackend(Backend):
    """A backend whose entry says `traced`. It keeps `statistics` up to date as it goes."""

    @abstractmethod
    def observed_solutions(self, board: Board, observer: Observer) -> Iterator[Placement]:
        """The very search that `solutions` makes, with each step told to `observer`."""
