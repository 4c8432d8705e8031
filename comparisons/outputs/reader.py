"""Reads whatever a program prints about a board, as it arrives."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import (
    MAX_IDLE_LINES,
    MAX_OUTPUT_BYTES,
    Answer,
    Hints,
    UnreadableOutput,
    max_line_bytes,
)
from nqsolve.comparisons.outputs.decoding import clean
from nqsolve.comparisons.outputs.freeform.assembling import LabelSink
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols.choosing import reader_for
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.decoding import Decoder

BLOCK_BYTES = 1 << 17
_FEW_BYTES = 2_000  # up to here, reading line by line is as quick as reading in bulk


class OutputReader:
    """Call `feed` with each piece of output, then `finish`, or `abandon` if it was cut off.

    The boards go to `sink` in batches, unchecked: `SolutionSet.add` is the usual one. Output that
    cannot be read raises `UnreadableOutput`.
    """

    def __init__(
        self,
        board: Board,
        sink: Callable[[Batch], None],
        hints: Hints | None = None,
        label_sink: LabelSink | None = None,
    ) -> None:
        self._n, self._hints = board.n, hints or Hints()
        self._choose = partial(reader_for, board, self._hints, sink, label_sink)
        self._decoder, self._unread = Decoder(), bytearray()  # UTF-8, with LF line ends
        # The opening is held, past one board, until it shows whose format it is.
        self._opening = BLOCK_BYTES + min(16 * self._n**2, 32 << 20)
        self._bytes = self._line = 0

    def read(self, pieces: Iterable[bytes]) -> Answer:
        """Feed every piece, and finish."""
        for piece in pieces:
            self.feed(piece)
        return self.finish()

    def feed(self, data: bytes) -> None:
        self._bytes += len(data)
        if self._bytes > MAX_OUTPUT_BYTES:
            self._refuse(f"the output is longer than the limit of {MAX_OUTPUT_BYTES >> 30} GiB")
        for start in range(0, len(data), BLOCK_BYTES):
            searched = max(len(self._unread), self._opening)
            self._unread += self._decoder.decode(data[start : start + BLOCK_BYTES]).encode()
            if end := self._unread.rfind(b"\n", searched) + 1:
                self._read_up_to(end)
            limit = max_line_bytes(self._n)
            if len(self._unread) > limit and b"\n" not in self._unread[-limit - 1 :]:
                self._refuse(f"it is longer than the limit of {limit >> 20} MiB")

    def finish(self) -> Answer:
        self._unread += self._decoder.decode(b"", last=True).encode()
        self._read_up_to(len(self._unread))
        return self._format.finish()

    def abandon(self) -> int:
        """Hand over the whole boards of output that was cut off, and say how many there were."""
        with suppress(UnreadableOutput):
            self._read_up_to(self._unread.rfind(b"\n") + 1)
        return self._format.abandon()

    def _read_up_to(self, end: int) -> None:
        block, self._unread = bytes(self._unread[:end]), self._unread[end:]
        if self._opening:
            lines = (self._kept(clean(line)) for line in block.split(b"\n"))
            self._format = self._choose("\n".join((line or "").strip() for line in lines))
            self._opening = 0
        whole = block.rfind(b"\n") + 1
        self._read_block(block[:whole])
        if block[whole:]:
            self._read_line(block[whole:], ended=False)

    def _read_block(self, block: bytes) -> None:
        """Read it in bulk if its lines are alike. If not, halve it, to isolate the odd ones."""
        free, is_short = self._format, len(block) <= _FEW_BYTES
        if is_short or not 2 < self._n < 100 or not isinstance(free, FreeFormReader):
            for line in block.split(b"\n")[:-1]:
                self._read_line(line)
            return
        end = block.index(b"\n") + 1
        model, rest = block[:end], block[end:]
        self._read_line(model[:-1])
        if not rest:
            return
        ignored = (any(map(p.search, rest.decode().split("\n"))) for p in self._hints.ignore)
        if not any(ignored) and (lines := free.read_like(model, rest, self._line)):
            self._line += lines
            return
        middle = rest.index(b"\n", len(rest) // 2) + 1
        self._read_block(rest[:middle])
        self._read_block(rest[middle:])

    def _read_line(self, line: bytes, ended: bool = True) -> None:
        if self._line - self._format.last_board_line >= MAX_IDLE_LINES + self._n:
            self._refuse(f"there was no board in the last {MAX_IDLE_LINES:,} lines, the limit")
        self._line += 1
        if (text := self._kept(clean(line))) is not None:
            self._format.read(text, self._line, ended)

    def _kept(self, text: str) -> str | None:
        for pattern in self._hints.ignore:
            for match in reversed(list(pattern.finditer(text))):
                if match.groupdict().get("part") is None:
                    return None
                text = text[: match.start("part")] + text[match.end("part") :]
        return text

    def _refuse(self, problem: str) -> None:
        raise UnreadableOutput(self._line + 1, problem)
