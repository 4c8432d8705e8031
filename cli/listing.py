"""Where `solve` sends solutions: a text stream, or chessboards on a terminal."""

import time
from typing import BinaryIO, Protocol, TextIO

from nqsolve.board import Board, Placement
from nqsolve.outcome import Outcome
from nqsolve.writing.formats import Writer
from nqsolve.writing.labels import Labels
from nqsolve.writing.terminal import Look, boards_per_line, draw, side_by_side


class Listing(Protocol):
    shown: int

    def add(self, placement: Placement, labels: Labels | None) -> None: ...

    def finish(self, outcome: Outcome) -> None: ...


class TextListing:
    def __init__(self, writer: Writer, stream: BinaryIO) -> None:
        self.shown = 0
        self._writer, self._stream = writer, stream
        self._flushed = 0.0
        stream.write(writer.head().encode())

    def add(self, placement: Placement, labels: Labels | None) -> None:
        self.add_text(self._writer.entry(self.shown, placement, labels).encode(), 1)

    def add_text(self, text: bytes | memoryview, solutions: int) -> None:
        self.shown += solutions
        self._stream.write(text)
        if (now := time.monotonic()) - self._flushed > 0.02:  # a slow search still streams
            self._stream.flush()
            self._flushed = now

    def finish(self, outcome: Outcome) -> None:
        self._stream.write(self._writer.tail(outcome).encode())
        self._stream.flush()


class ChessboardListing:
    def __init__(self, board: Board, look: Look, stream: TextIO) -> None:
        self.shown = 0
        self._board, self._look, self._stream = board, look, stream
        self._waiting: list[list[str]] = []

    def add(self, placement: Placement, labels: Labels | None) -> None:
        self.shown += 1
        queens, title = enumerate(placement), f"#{self.shown}"
        self._waiting.append(draw(self._board, queens, self._look, title, labels=labels or ()))
        if len(self._waiting) == boards_per_line(self._board.n, self._look):
            self._print_waiting()

    def finish(self, outcome: Outcome) -> None:
        self._print_waiting()

    def _print_waiting(self) -> None:
        drawings, self._waiting = self._waiting, []
        if drawings:
            print(side_by_side(drawings), file=self._stream, flush=True)
