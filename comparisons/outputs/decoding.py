"""From a program's bytes, in pieces of any size, to clean lines."""

import codecs
import re
import unicodedata

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")
_PLAIN = {
    **dict.fromkeys(range(0x2500, 0x2580), "-"),  # box drawing
    **dict.fromkeys(map(ord, "│┃║"), "|"),
    **dict.fromkeys(map(ord, "−–—"), "-"),
    **dict.fromkeys(map(ord, "\N{LEFT DOUBLE QUOTATION MARK}\N{RIGHT DOUBLE QUOTATION MARK}"), '"'),
    **dict.fromkeys([0xFEFF, 0xFE0E, 0xFE0F, 0x200B]),  # invisible
    ord("→"): "->",
}


class Blocks:
    """Gathers bytes into blocks of whole lines, in UTF-8 or a legacy code, that end in LF."""

    def __init__(self) -> None:
        self._opening: bytes | None = b""  # held until it shows the encoding
        self._wide: codecs.IncrementalDecoder | None = None
        self._after_return = False
        self._unended = bytearray()

    @property
    def waiting(self) -> int:
        """The length of the line that has not ended yet."""
        return len(self._unended)

    def take(self, data: bytes, last: bool = False) -> bytes:
        if self._opening is not None:
            data = self._opening = self._opening + data
            if len(data) < 4 and not last:
                return b""
            self._opening, self._wide = None, _wide_decoder(data)
        if self._wide:
            data = self._wide.decode(data, last).encode()
        if data:
            ends_in_return = data.endswith(b"\r")
            data = data.removeprefix(b"\n") if self._after_return else data
            self._after_return = ends_in_return
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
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
    try:
        text = line.decode()
    except UnicodeDecodeError:
        text = line.decode("cp1252", "replace")
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    if "\x1b" in text:
        text = _TERMINAL_CODES.sub("", text)
    return text.strip(" \f\x1a")


def _wide_decoder(opening: bytes) -> codecs.IncrementalDecoder | None:
    name = next((name for mark, name in _MARKS if opening.startswith(mark)), None)
    zeros = [byte == 0 for byte in opening[:4]]
    if not name and zeros in ([False, True] * 2, [True, False] * 2):
        name = "utf-16-be" if zeros[0] else "utf-16-le"
    return codecs.getincrementaldecoder(name)("replace") if name else None
