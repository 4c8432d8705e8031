"""One backend's search as a tree of nodes, and as a list of steps."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from nqsolve.board import Cell, Placement
from nqsolve.outcome import StopReason
from nqsolve.solvers.tracing.interface import Why


class StepKind(StrEnum):
    ROOT = "root"
    PLACE = "place"
    REJECT = "reject"
    PRUNE = "prune"
    FAILURE = "failure"
    SOLUTION = "solution"


class TraceStatus(StrEnum):
    COMPLETE = "complete"  # the whole tree
    FOUND = "found"  # the tree as far as the one solution that was asked for
    STOPPED = "stopped"  # cut short by a limit


@dataclass(slots=True)
class SearchStep:
    kind: StepKind
    node: int
    cells: list[Cell]  # placed, rejected or pruned; or the queens of the root or of a solution
    why: Why | None
    checks: int  # so far


@dataclass(slots=True)
class Node:
    """Nodes are numbered from 0, the root, in the order of their first visits."""

    parent: int | None = None
    cell: Cell | None = None
    depth: int = 0
    pruned: list[Cell] = field(default_factory=list)
    ending: StepKind | None = None  # a leaf is a failure or a solution
    unfinished: bool = False  # it has cells left to try, since the search stopped early


@dataclass(frozen=True)
class SearchTrace:
    name: str  # its short name if it was given one, and otherwise `backend`
    backend: str
    status: TraceStatus
    reason: StopReason | None  # LIMIT, on nodes, or TIME, if it was stopped
    statistics: dict[str, int | float]
    solutions: list[Placement] = field(repr=False)
    steps: list[SearchStep] = field(repr=False)
    nodes: list[Node] = field(repr=False)

    def path(self, number: int | None) -> Iterator[Node]:
        """From that node up to the root."""
        while number is not None:
            yield self.nodes[number]
            number = self.nodes[number].parent
