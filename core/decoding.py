"""Bytes as text, for every reader: boards, verdicts, records and programs' output."""

import codecs
import io
from collections.abc import Iterable, Iterator

# A byte that is not UTF-8 is escaped as a surrogate, and then read as Windows-1252.
_STRAY_BYTES = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}


class Decoder:
    """Takes bytes in pieces of any size, and gives text with LF line ends and no byte-order mark.

    Broken UTF-16 or UTF-32 becomes U+FFFD.
    """

    def __init__(self) -> None:
        self._opening = b""
        self._codec: io.IncrementalNewlineDecoder | None = None

    def decode(self, data: bytes, last: bool = False) -> str:
        if self._codec is None:
            data = self._opening = self._opening + data
            if len(data) < 4 and not last:
                return ""
            self._codec = io.IncrementalNewlineDecoder(_codec(data[:4]), translate=True)
        text = self._codec.decode(data, last)
        return text if text.isascii() else text.translate(_STRAY_BYTES).replace("\ufeff", "")


def decoded_lines(pieces: Iterable[bytes], longest: int) -> Iterator[str]:
    """Each line with its LF, if it has one. Raises OverflowError at a line past `longest`.

    No piece may be longer than that itself.
    """
    decoder, unended = Decoder(), ""
    for piece in pieces:
        *ended, rest = parts = decoder.decode(piece).split("\n")
        if len(unended) + len(parts[0]) > longest:
            raise OverflowError(f"it has a line of over {longest:,} characters")
        for line in ended:
            yield f"{unended}{line}\n"
            unended = ""
        unended += rest
    yield from io.StringIO(unended + decoder.decode(b"", last=True))


def _codec(opening: bytes) -> codecs.IncrementalDecoder:
    even, odd = 0 in opening[0::2], 0 in opening[1::2]
    if opening in (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE):
        name = "utf-32"
    elif opening[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        name = "utf-16"
    elif even != odd:  # with no mark, UTF-16 shows as a zero beside each plain character
        name = "utf-16-be" if even else "utf-16-le"
    else:
        return codecs.getincrementaldecoder("utf-8")("surrogateescape")
    return codecs.getincrementaldecoder(name)("replace")
