"""Reads whatever a program prints about a board, as it arrives."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import numpy as np
from numpy.typing import NDArray

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import (
    MAX_IDLE_LINES,
    MAX_OUTPUT_BYTES,
    Answer,
    Hints,
    LabelSink,
    OutputProtocol,
    UnreadableOutput,
    max_line_bytes,
)
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols import own_json
from nqsolve.comparisons.outputs.protocols.clingo import ClingoReader
from nqsolve.comparisons.outputs.protocols.minizinc import (
    CUT_MARK,
    SOLUTION_END,
    DashedReader,
    MiniZincReader,
)
from nqsolve.comparisons.outputs.protocols.mip import CbcReader, GlpkReader
from nqsolve.comparisons.outputs.protocols.sat import SatReader
from nqsolve.comparisons.outputs.protocols.strict import StrictReader
from nqsolve.comparisons.outputs.protocols.xcsp3 import Xcsp3Reader
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.decoding import Decoder

BLOCK_BYTES = 1 << 17
_FEW_BYTES = 2_000  # up to here, reading line by line is as quick as reading in bulk
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_PLAIN = {
    **dict.fromkeys(range(0x2500, 0x2580), "-"),  # box drawing
    **dict.fromkeys(map(ord, "│┃║"), "|"),
    **dict.fromkeys(map(ord, "−–—"), "-"),
    **dict.fromkeys(map(ord, "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"), '"'),
    **dict.fromkeys([0xFEFF, 0xFE0E, 0xFE0F, 0x200B, 0xE000, 0xE001]),  # invisible
    **dict.fromkeys(map(ord, "✓✔✅"), " ok"),
    ord("\N{RIGHT SINGLE QUOTATION MARK}"): "'",
    ord("→"): "->",
}
_WHOLE_LIST = re.compile(rb"[ \t]*+([\[({]*+)[0-9,;| \t]++([\])}]*+)[,; \t]*+\n")
_NUMBER = 128  # added to a number's value, to set it apart from punctuation
_SPACE, _ZERO = b" 0"
# SAT comes late, because GLPK and XCSP3 have lines that start with c, s and v as well.
_READERS: dict[OutputProtocol, type[StrictReader]] = {
    reader.protocol: reader
    for reader in (GlpkReader, CbcReader, Xcsp3Reader, SatReader, ClingoReader, MiniZincReader)
}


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
        self._n, self._hints, self._longest = board.n, hints or Hints(), max_line_bytes(board)
        self._choose = partial(_reader_for, board, self._hints, sink, label_sink)
        self._decoder, self._unread = Decoder(), bytearray()  # UTF-8, with LF line ends
        # The opening is held, past one board, until it shows whose format it is.
        self._opening = BLOCK_BYTES + min(16 * self._n**2, 32 << 20)
        self._bytes = self._line = 0
        self.free: FreeFormReader | None = None  # unless the output is in a solver's format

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
            limit = self._longest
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
            lines = (
                self._kept(clean(line))
                for line in block[: 2 * self._opening].decode(errors="ignore").encode().split(b"\n")
            )
            self._format = self._choose("\n".join((line or "").strip() for line in lines))
            self._opening = 0
            if not isinstance(chosen := self._format, StrictReader):
                self.free = chosen if isinstance(chosen, FreeFormReader) else chosen.free
        whole = block.rfind(b"\n") + 1
        self._read_block(block[:whole])
        if block[whole:]:
            self._read_line(block[whole:], ended=False)

    def _read_block(self, block: bytes) -> None:
        """Read it in bulk if its lines are alike. If not, halve it, to isolate the odd ones."""
        start, free = 0, self.free if 2 < self._n < 100 else None
        while start < len(block) and not (
            free and len(block) - start > _FEW_BYTES and free.takes_lists
        ):
            end = block.index(b"\n", start)
            self._read_line(block[start:end])
            start = end + 1
        if not (free and (block := block[start:])):
            return
        end = block.index(b"\n") + 1
        model, rest = block[:end], block[end:]
        self._read_line(model[:-1])
        if not rest:
            return
        ignored = (any(map(p.search, rest.decode().split("\n"))) for p in self._hints.ignore)
        lists = None if any(ignored) else lines_like(model, rest)
        if lists is not None and lists.shape[1] == self._n:
            self._line += len(lists)
            free.add_lists(lists, self._line)
            return
        middle = rest.index(b"\n", len(rest) // 2) + 1
        self._read_block(rest[:middle])
        self._read_block(rest[middle:])

    def _read_line(self, line: bytes, ended: bool = True) -> None:
        if self._line - self._format.last_board_line >= MAX_IDLE_LINES + self._n:
            self._refuse(f"there was no solution in the last {MAX_IDLE_LINES:,} lines, the limit")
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


def _reader_for(
    board: Board,
    hints: Hints,
    sink: Callable[[Batch], None],
    labels: LabelSink | None,
    opening: str,
) -> StrictReader | DashedReader | own_json.OwnJsonReader | FreeFormReader:
    """The reader for output that starts with the lines of `opening`."""
    if own_json.SIGN.search(opening) and not hints.protocol:
        return own_json.OwnJsonReader(board, hints, sink, labels)
    free = FreeFormReader(board, hints, sink, labels)
    if hints.protocol:
        return _READERS[hints.protocol](free)
    for reader in _READERS.values():
        if reader.recognises(opening):
            return reader(free)
    lines = opening.split("\n")
    is_dashed = SOLUTION_END in lines or CUT_MARK.fullmatch(lines[-1])
    return DashedReader(free) if is_dashed and not hints.layout else free


def normal_exits(protocol: OutputProtocol | None) -> frozenset[int]:
    """The exit statuses with which such a solver ends when nothing has gone wrong."""
    return _READERS[protocol].normal_exits if protocol else StrictReader.normal_exits


def clean(line: bytes) -> str:
    """A line without colour codes, and with look-alike characters made plain."""
    text = line.decode()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
        text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text)  # other scripts'
    if "\x1b" in text:
        text = _TERMINAL_CODES.sub("", text)
    return text.strip("\f\x1a").replace("\v", " ")


def lines_like(model: bytes, block: bytes) -> NDArray[np.uint8] | None:
    """The numbers of each line of `block`, if every line has the punctuation of `model`.

    Spaces may vary. A number with more than two digits makes it decline.
    """
    whole = _WHOLE_LIST.fullmatch(model)
    if not whole or len(whole[1]) != len(whole[2]) or not block.isascii():
        return None
    shape, symbols = _symbols(model), _symbols(block)
    if shape is None or symbols is None or len(symbols) % len(shape):
        return None
    lines = symbols.reshape(-1, len(shape))
    ceiling = np.uint8(_NUMBER)
    if not (np.minimum(lines, ceiling) == np.minimum(shape, ceiling)).all():
        return None
    return lines.take(np.flatnonzero(shape >= _NUMBER), axis=1) - ceiling


def _symbols(text: bytes) -> NDArray[np.uint8] | None:
    """Lines without their spaces, and with each number as one byte."""
    characters = np.frombuffer(text, np.uint8)
    digits = characters - np.uint8(_ZERO)
    is_digit = digits < 10
    is_tens = is_digit[:-1] & is_digit[1:]
    if (is_tens[:-1] & is_tens[1:]).any():
        return None
    symbols: NDArray[np.uint8] = characters + is_digit * np.uint8(_NUMBER - _ZERO)
    symbols[1:] += is_tens * digits[:-1] * np.uint8(10)
    kept = characters != _SPACE
    kept[:-1] &= ~is_tens
    return symbols.take(np.flatnonzero(kept))
