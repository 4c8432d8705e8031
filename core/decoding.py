"""Bytes as text, for every reader: boards, verdicts, records and programs' output."""

import codecs
import io
from collections.abc import Iterable, Iterator


def decoded(data: bytes) -> str:
    """A whole file's text, with LF line ends and no byte-order mark."""
    if data.isascii():  # the library takes longer to import than most boards take to solve
        text = data.decode()
    else:
        from bs4.dammit import UnicodeDammit

        # Any bytes are Latin-1, so it never turns to guessing.
        encodings = ["utf-8", "cp1252", "latin-1"]
        text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    return io.StringIO(text.replace("\ufeff", ""), newline=None).read()


class Decoder:
    """The same for a stream, which is in UTF-8 unless it starts with a byte-order mark."""

    def __init__(self) -> None:
        self._opening = b""
        self._codec: io.IncrementalNewlineDecoder | None = None

    def decode(self, data: bytes, last: bool = False) -> str:
        if self._codec is None:
            data = self._opening = self._opening + data
            if len(data) < 4 and not last:
                return ""
            encoding = None
            if not data[:4].isascii():
                from bs4.dammit import EncodingDetector

                data, encoding = EncodingDetector.strip_byte_order_mark(data)
            codec = codecs.getincrementaldecoder(encoding or "utf-8")("replace")
            self._codec = io.IncrementalNewlineDecoder(codec, translate=True)
        return self._codec.decode(data, last).replace("\ufeff", "")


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
