"""From a file's bytes to text, however the file was saved."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

from nqsolve.decoding import decoded, decoded_lines
from nqsolve.errors import InputError
from nqsolve.wording import printable

MAX_FILE_BYTES = 32 << 20
MAX_STREAMED_BYTES = 512 << 20
MAX_STREAMED_LINE = 1_000_000

_DAMAGED_GZIP = "it is a damaged or incomplete gzip file"


class Malformed(InputError):
    """A fault in a file's text. The parser knows the line, and its caller the file's name."""

    def __init__(self, cause: str | InputError, line: int | None = None) -> None:
        super().__init__(cause)
        self.line = line

    def within(self, name: str) -> InputError:
        where = f", line {self.line}" if self.line else ""
        return InputError(f"{printable(name, 200)}{where}: ", self)


class NotABoard(Malformed):
    """The text does not even try to be a board."""


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def decode(data: bytes, name: str) -> str:
    """A whole file's text."""
    text = decoded(data)
    _check_text(text, name)
    return text.rstrip("\x1a")


def read_bytes(path: Path, name: str) -> bytes:
    """A file's contents, expanded if it is gzipped."""
    try:
        with path.open("rb") as stream:
            return expanded(stream.read(MAX_FILE_BYTES + 1), name)
    except OSError as error:
        raise cannot_read(name, error) from None


def read_lines(path: Path, name: str) -> Iterator[str]:
    """The lines of a file, gzipped or not, that may be too large to hold."""
    import gzip
    import zlib

    def pieces(stream: io.BufferedIOBase) -> Iterator[bytes]:
        size = 0
        while piece := stream.read(1 << 16):
            if (size := size + len(piece)) > MAX_STREAMED_BYTES:
                raise too_large(name, MAX_STREAMED_BYTES)
            yield piece

    try:
        with path.open("rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            for line in decoded_lines(pieces(stream), MAX_STREAMED_LINE):
                _check_text(line, name)
                yield line
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise Malformed(_DAMAGED_GZIP).within(name) from None
    except OverflowError as error:
        raise Malformed(str(error)).within(name) from None
    except OSError as error:
        raise cannot_read(name, error) from None


def read_standard_input(name: str) -> bytes:
    if sys.stdin is None:
        raise InputError(f"cannot read {name}: it is closed")
    try:
        return expanded(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), name)
    except OSError as error:
        raise cannot_read(name, error) from None


def expanded(data: bytes, name: str) -> bytes:
    if len(data) <= MAX_FILE_BYTES and data.startswith(b"\x1f\x8b"):
        import gzip
        import zlib

        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise Malformed(_DAMAGED_GZIP).within(name) from None
    if len(data) > MAX_FILE_BYTES:
        raise too_large(name)
    return data


def too_large(name: str, limit: int = MAX_FILE_BYTES) -> InputError:
    return Malformed(f"it is larger than the limit of {limit >> 20} MiB").within(name)


def cannot_read(name: str, error: OSError) -> InputError:
    cause = (error.strerror or str(error)).lower()
    return InputError(f"cannot read {printable(name, 200)}: {cause}")


def _check_text(text: str, name: str) -> None:
    if text.startswith("PK\x03\x04"):
        raise Malformed("it is a workbook or an archive, not text: save it as CSV").within(name)
    if "\0" in text:
        raise Malformed("it is not a text file, or is damaged: save it as UTF-8").within(name)
