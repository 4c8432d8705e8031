"""Where an answer comes from: text, a file, or values that a Python function returned."""

import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from io import IOBase
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import IO, Any

from nqsolve.comparisons.outputs.answer import MAX_OUTPUT_BYTES, Answer, SearchEnd
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.errors import InputError
from nqsolve.wording import plural, printable

Output = str | bytes | os.PathLike[str] | IO[bytes] | IO[str] | int | Iterable[Any] | None

_PIECE_BYTES = 1 << 20
_PIECE_BOARDS = 1 << 12


class PlacementReader:
    """Takes batches of placements where `OutputReader` takes bytes. Nothing is guessed."""

    def __init__(self, sink: Callable[[Batch], None]) -> None:
        self._sink, self._boards = sink, 0

    def read(self, batches: Iterable[list[Any]]) -> Answer:
        for batch in batches:
            self._sink(batch)
            self._boards += len(batch)
        return Answer(self._boards, None, SearchEnd.COMPLETE, plural(self._boards, "placement"))

    def abandon(self) -> int:
        return self._boards


def opened(output: Output, files: ExitStack, as_text: bool) -> tuple[bool, Iterator[Any]]:
    """Whether the output is text, and its pieces: bytes if so, and else lists of placements.

    With `as_text`, even placements are written out, for the reader's hints to apply to them.
    """
    if isinstance(output, os.PathLike):
        output = _open(Path(output), files)
    if isinstance(output, IOBase) or hasattr(output, "read"):
        return True, _pieces(output)
    if output is None or isinstance(output, Integral):
        output = "No solution" if output is None else f"Total: {output}"
    if isinstance(output, str | bytes):
        return True, iter([_encoded(output)])
    if not isinstance(output, Iterable):
        raise InputError(f"expected text, a file, a count or boards, found {type(output).__name__}")
    items: Iterator[Any] = iter(output)
    first = list(islice(items, 1))
    items = chain(first, items)
    if first and isinstance(first[0], str):  # lines, or the rows of one grid
        return True, (_encoded(f"{line}".rstrip("\n") + "\n") for line in items)
    if first and not isinstance(first[0], Iterable):  # one placement
        items = iter([list(items)])
    # A program may yield the same list each time, so each board is copied as it comes.
    boards = (tuple(item) if isinstance(item, Iterable) else (item,) for item in items)
    if first := list(islice(boards, 1)):
        as_text |= any(isinstance(part, Iterable) for part in first[0])  # grids, or cells
    boards = chain(first, boards)  # type: ignore[assignment]
    if as_text:
        return True, (f"{json.dumps(board, default=_plain)}\n".encode() for board in boards)
    return False, iter(lambda: list(islice(boards, _PIECE_BOARDS)), [])


def _open(path: Path, files: ExitStack) -> IO[bytes]:
    name = printable(str(path))
    try:
        stream = files.enter_context(path.open("rb"))
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from None
    if os.fstat(stream.fileno()).st_size > MAX_OUTPUT_BYTES:
        raise InputError(f"{name} is larger than the limit of {MAX_OUTPUT_BYTES >> 30} GiB")
    return stream


def _pieces(stream: Any) -> Iterator[bytes]:
    read = getattr(stream, "read1", stream.read)  # read1 does not wait for a pipe to fill
    while piece := read(_PIECE_BYTES):
        yield _encoded(piece)


def _encoded(text: str | bytes) -> bytes:
    return text.encode(errors="replace") if isinstance(text, str) else text


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else repr(value)
