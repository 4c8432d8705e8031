"""From a program's bytes, in pieces of any size, to clean lines."""

import re
import unicodedata

from nqsolve.decoding import Decoder

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_PLAIN = {
    **dict.fromkeys(range(0x2500, 0x2580), "-"),  # box drawing
    **dict.fromkeys(map(ord, "│┃║"), "|"),
    **dict.fromkeys(map(ord, "−–—"), "-"),
    **dict.fromkeys(map(ord, "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"), '"'),
    **dict.fromkeys([0xFEFF, 0xFE0E, 0xFE0F, 0x200B]),  # invisible
    **dict.fromkeys(map(ord, "✓✔✅"), " ok"),
    ord("→"): "->",
}


class Blocks:
    """Gathers bytes into blocks of whole lines, in UTF-8, that end in LF."""

    def __init__(self) -> None:
        self._decoder = Decoder()
        self._unended = bytearray()

    @property
    def waiting(self) -> int:
        """The length of the line that has not ended yet."""
        return len(self._unended)

    def take(self, data: bytes, last: bool = False) -> bytes:
        data = self._decoder.decode(data, last).encode()
        end = data.rfind(b"\n") + 1
        block = b""
        if end:
            block, self._unended = b"".join([self._unended, data[:end]]), bytearray()
        self._unended += data[end:]
        return block

    def rest(self) -> bytes:
        """The last line, if it has no line end."""
        return bytes(self._unended)


def clean(line: bytes) -> str:
    """A line without colour codes, and with look-alike characters made plain."""
    text = line.decode()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    if "\x1b" in text:
        text = _TERMINAL_CODES.sub("", text)
    return text.strip("\f\x1a")
