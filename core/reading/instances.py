"""What reading several boards gives, item by item."""

from dataclasses import dataclass

from nqsolve.board import Board


@dataclass(frozen=True)
class Instance:
    """A board, and where it came from."""

    name: str  # "8", "diag-10-4-1.param d=3"
    board: Board
    diagonals: int | None = None  # how many of an Excluded Diagonals file's diagonals it uses


@dataclass(frozen=True)
class Unreadable:
    """A malformed file among several. The message has its name, line and cause."""

    message: str


@dataclass(frozen=True)
class PassedOver:
    """A file in a folder or an archive that is not a board, such as a read-me."""

    name: str
