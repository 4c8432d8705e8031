"""From what a user typed to boards."""

from collections.abc import Iterable, Iterator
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


def read_board(source: str, diagonals: int | None = None) -> Board:
    """The one board that a size, a file or `-` stands for."""
    return Board(int(source))


def read_boards(
    sources: Iterable[str], diagonals: str | None = None, match: Iterable[str] = ()
) -> Iterator[Instance | Unreadable | PassedOver]:
    """Every board that sizes, ranges, files, folders and archives stand for."""
    for source in sources:
        low, _, high = source.partition("..")
        for n in range(int(low), int(high or low) + 1):
            yield Instance(str(n), Board(n))
