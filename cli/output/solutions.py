"""Where `solve` sends solutions: text, chessboards on a terminal, or a picture."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

from nqsolve.board import Board, Placement
from nqsolve.cli.output.console import look_of, tell
from nqsolve.cli.output.spool import Spool
from nqsolve.errors import InputError
from nqsolve.files import writing_whole
from nqsolve.outcome import Outcome
from nqsolve.solvers.interface import PlacementArray
from nqsolve.solvers.running.execute import Sink
from nqsolve.wording import quoted
from nqsolve.writing.formats import (
    Format,
    Labels,
    Writer,
    labellings,
    merged_labellings,
    writer_for,
)
from nqsolve.writing.terminal import Look, boards_per_line, draw, side_by_side

LARGEST_DEFAULT_GRID = 64

_FORMAT_OF_SUFFIX = {f".{format}": format for format in Format if format in ("json", "csv", "fen")}
# Kinds of file that plain text would only pretend to be.
_OTHER_KINDS = (
    "jpg jpeg gif webp bmp tif tiff eps ps tex latex html htm xml yaml yml ipynb pgn "
    "xlsx xls ods docx doc odt rtf pptx ppt zip gz"
)
# Once the search is cut short, a slow reader gets this long for the backlog, then for one write.
_BACKLOG_SECONDS, _WRITE_SECONDS = 0.15, 0.45


@dataclass(frozen=True)
class Selection:
    limit: int | None
    labelled: bool
    merged: bool  # the labellings of all the solutions in one order, as Pepcoding has them


class Listing(Sink, ABC):
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self.wants_few = selection.limit is not None and selection.limit <= 100_000

    def take(self, placements: Iterator[Placement]) -> bool:
        entries: Iterable[tuple[Placement, Labels | None]] = zip(placements, repeat(None))
        if self._selection.merged:
            entries = merged_labellings(placements)
        elif self._selection.labelled:
            entries = chain.from_iterable(map(labellings, placements))
        for entry in entries:
            self.add(*entry)
            if self.seen == self._selection.limit:
                break
        self.drain()
        return self.seen != self._selection.limit

    @abstractmethod
    def add(self, placement: Placement, labels: Labels | None) -> None: ...

    @abstractmethod
    def finish(self, outcome: Outcome) -> None: ...

    def unproved(self, placement: Placement, bound: int) -> None:
        """Show the best placement of a search that was stopped."""

    def drain(self) -> None:
        """Wait until the reader has all that was added."""


class _SpooledListing(Listing):
    def __init__(self, selection: Selection, spool: Spool) -> None:
        super().__init__(selection)
        self._spool = spool
        self._stalled, self._last_words = False, ""
        self._patience: float | None = None

    def drain(self) -> None:
        self._spool.drain()

    def stop(self) -> int:
        self._patience = _WRITE_SECONDS
        self._stalled = not (self._spool.drain(_BACKLOG_SECONDS) or self._spool.cut(_WRITE_SECONDS))
        return self._spool.solutions

    def _end_with(self, tail: str) -> None:
        self._spool.add(tail.encode())
        if self._stalled or not self._spool.drain(self._patience):
            tell("The output was not being read, so it breaks off early.")


class TextListing(_SpooledListing):
    def __init__(self, selection: Selection, writer: Writer, spool: Spool) -> None:
        super().__init__(selection, spool)
        self.writer = writer
        self.takes_arrays = not (writer.separator is None or selection.limit or selection.labelled)
        spool.add(writer.head().encode())

    def add(self, placement: Placement, labels: Labels | None) -> None:
        self._spool.add(self.writer.entry(self.seen, placement, labels).encode(), 1)
        self.seen += 1

    def take_arrays(self, arrays: Iterator[PlacementArray]) -> bool:
        from nqsolve.writing.bulk import lines

        assert self.writer.separator is not None
        for array in arrays:
            self._spool.add_lines(lines(array, self.writer.separator), len(array))
            self.seen += len(array)
        self.drain()
        return True

    def unproved(self, placement: Placement, bound: int) -> None:
        self._last_words = self.writer.unproved(placement, bound)

    def finish(self, outcome: Outcome) -> None:
        self._end_with(self._last_words + self.writer.tail(outcome))


class ChessboardListing(_SpooledListing):
    def __init__(self, selection: Selection, board: Board, look: Look, spool: Spool) -> None:
        super().__init__(selection, spool)
        self._board, self._look = board, look
        self._waiting: list[list[str]] = []

    def add(self, placement: Placement, labels: Labels | None) -> None:
        self.seen += 1
        queens, title = self._board.cells_of(placement), f"#{self.seen}"
        self._waiting.append(draw(self._board, queens, self._look, title, labels=labels or ()))
        if len(self._waiting) == boards_per_line(self._board, self._look):
            self._send_waiting()

    def drain(self) -> None:
        self._send_waiting()
        super().drain()

    def stop(self) -> int:
        self._send_waiting()
        return super().stop()

    def unproved(self, placement: Placement, bound: int) -> None:
        queens = self._board.cells_of(placement)
        self._last_words = side_by_side([draw(self._board, queens, self._look, "best so far")])

    def finish(self, outcome: Outcome) -> None:
        self._send_waiting()
        self._end_with(self._last_words)

    def _send_waiting(self) -> None:
        drawings, self._waiting = self._waiting, []
        if drawings:
            self._spool.add((side_by_side(drawings) + "\n").encode(), len(drawings))


class PictureListing(Listing):
    def __init__(self, selection: Selection, board: Board, path: Path) -> None:
        from nqsolve.writing.pictures.sheets import most_boards

        super().__init__(selection)
        self._board, self._path, self._most = board, path, most_boards(board)
        self._placements: list[Placement] = []

    def add(self, placement: Placement, labels: Labels | None) -> None:
        if self.seen == self._most:
            raise InputError(
                f"a picture holds up to {self._most:,} of these solutions, and there are more: "
                f"add --limit {self._most}, or write text"
            )
        self._placements.append(placement)
        self.seen += 1

    def finish(self, outcome: Outcome) -> None:
        from nqsolve.writing.pictures.sheets import write_picture

        write_picture(self._path, self._board, self._placements)


def is_picture(output: Path) -> bool:
    from nqsolve.writing.pictures.sheets import PICTURE_SUFFIXES

    return output.suffix.lower() in PICTURE_SUFFIXES


def format_for(output: Path, format: Format | None, labelled: bool) -> Format | None:
    """The format that was asked for, by name or by the file's extension."""
    suffix = output.suffix.lower()
    if is_picture(output) and (format or labelled):
        option = "--format" if format else "--labelled"
        raise InputError(f"{option} is for text, and {quoted(output.name)} is a picture")
    if suffix[1:] in _OTHER_KINDS.split() and not format:
        raise InputError(
            f"--output writes .svg, .png, .pdf, .json, .csv, .fen or text, not {suffix}"
        )
    return format or _FORMAT_OF_SUFFIX.get(suffix)


@contextmanager
def open_listing(
    board: Board, format: Format | None, selection: Selection, output: Path | None
) -> Iterator[Listing]:
    """A text file appears when the block ends without an exception, and a picture at `finish`."""
    if output and is_picture(output):
        yield PictureListing(selection, board, output)
        return
    look, on_screen = look_of(sys.stdout), output is None and sys.stdout.isatty()
    drawn = on_screen and format is None and board.n > 0 and boards_per_line(board, look) > 0
    largest_grid = min(LARGEST_DEFAULT_GRID, look.width) if on_screen else LARGEST_DEFAULT_GRID
    format = format or (
        Format.GRID if max(board.n, board.width) <= largest_grid else Format.COLUMNS
    )
    writer = writer_for(format, board, selection.labelled)
    with ExitStack() as stack:
        stream = stack.enter_context(writing_whole(output)) if output else sys.stdout.buffer
        spool = stack.enter_context(closing(Spool(stream)))
        if drawn:
            yield ChessboardListing(selection, board, look, spool)
        else:
            yield TextListing(selection, writer, spool)
