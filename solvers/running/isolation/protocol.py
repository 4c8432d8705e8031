"""What nqsolve and a worker process say to each other.

The parent sends a pickled `Request`. The worker answers with `Solving`, any `Misfit`s and a
`Reply`. Placements go to a spool file, so that checking them cannot slow the search, and so
that they survive a kill.
"""

from dataclasses import dataclass, field

from nqsolve.board import Board, Placement
from nqsolve.outcome import Outcome
from nqsolve.solvers.choosing.registry import Choice
from nqsolve.solvers.interface import Task

PADDING = -(2**31)


@dataclass(frozen=True)
class Request:
    choices: tuple[Choice, ...]  # each after the first is for when the one before it gives up
    board: Board
    task: Task
    jobs: int = 1
    most: int | None = None  # a search that lists this many placements is stopped
    unique: bool = False  # list at least one solution of each symmetry class, or count the classes


@dataclass(frozen=True)
class Solving:
    """Start-up is over, and the time limit runs from now."""


@dataclass(frozen=True)
class Misfit:
    """A placement that the spool cannot hold: it has the wrong length, or is far off the board."""

    placement: Placement


@dataclass
class Reply:
    outcome: Outcome
    chosen: str | None = None
    seconds: float | None = None
    cpu_seconds: float | None = None
    peak_bytes: int | None = None
    first_seconds: float | None = None
    build_seconds: float | None = None
    startup_seconds: float | None = None
    statistics: dict[str, int | float] = field(default_factory=dict)
    detail: str | None = None  # why it gave up
    bad_request: str | None = None  # the backend refused its options
    value: int | None = None  # of the best placement that it found, on a board that optimises
    retiring: bool = False  # the worker is no longer fit to be measured


def spool_shape(board: Board) -> tuple[str, int]:
    """The type of a number in the spool, as `array` and NumPy name it, and a placement's length.

    Under other rules than the classic ones, placements are filled up with PADDING.
    """
    if board.is_classic:
        return "B" if board.n < 256 else "i", board.n
    room = board.n * board.rules.stars + len(board.blocked)  # each wall adds a stretch of row
    return "i", room + 1
