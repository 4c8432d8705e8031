"""The public function that judges an answer: text, a file, or what a function returned."""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from io import IOBase
from itertools import chain, islice
from numbers import Integral
from pathlib import Path
from typing import IO, Any

from nqsolve.board import Board, as_board
from nqsolve.comparisons.judging.checks import check
from nqsolve.comparisons.judging.judgement import Assignment, Judgement
from nqsolve.comparisons.outputs.answer import (
    MAX_OUTPUT_BYTES,
    Hints,
    Layout,
    OutputProtocol,
    Template,
    format_named,
    patterns_of,
)
from nqsolve.errors import InputError, Setting
from nqsolve.solvers.interface import Task
from nqsolve.wording import printable, quoted

Output = str | bytes | os.PathLike[str] | IO[bytes] | IO[str] | int | Iterable[Any] | None

_PIECE_BYTES = 1 << 20
_PIECE_BOARDS = 1 << 12


def judge(
    board: Board | int,
    output: Output,
    *,
    task: str | None = None,
    unique: bool = False,
    cover: bool = False,
    labelled: bool = False,
    format: str | None = None,
    base: int | None = None,
    transposed: bool = False,
    ignore: str | Iterable[str] = (),
    timeout: float | None = None,
) -> Judgement:
    """Check another program's answer, and name its mistake.

    `output` is what it printed (text, bytes, a `Path` or an open file), or what it returned:
    boards, one placement, a count, or None for "no solution".
    """
    if task is not None and task not in list(Task):
        raise InputError(Setting("task"), f" is all, count or first, not {quoted(task)}")
    if base not in (None, 0, 1):
        raise InputError(Setting("base"), f" is 0 or 1, not {quoted(base)}")
    if cover and (unique or labelled or task not in (None, Task.ALL)):
        other = (
            Setting("unique" if unique else "labelled")
            if unique or labelled
            else Setting("task", task)
        )
        raise InputError(Setting("cover"), " cannot be combined with ", other)
    board = as_board(board)
    if board.optimises and not (task or unique or cover):
        task = Task.FIRST  # a number beside the board is more likely its value than a count
    if labelled and not board.is_classic:
        raise InputError(Setting("labelled"), " is only for the classic rules")
    assignment = Assignment(board, Task(task) if task else None, unique, labelled, cover)
    named = format_named(format) if format else None
    hints = Hints(
        layout=named if isinstance(named, Layout) else None,
        protocol=named if isinstance(named, OutputProtocol) else None,
        base=base,
        transposed=transposed,
        counting=task == Task.COUNT,
        first=task == Task.FIRST,
        unique=unique,
        ignore=patterns_of(ignore),
        template=Template(lists=task == Task.ALL or cover),
    )
    with ExitStack() as files:
        is_text, pieces = _opened(output, files, as_text=bool(named or base or transposed))
        return check(assignment, pieces, hints if is_text else None, timeout)


def _opened(output: Output, files: ExitStack, as_text: bool) -> tuple[bool, Iterator[Any]]:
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
        raise InputError(
            f"expected text, a file, a count or solutions, not {type(output).__name__}"
        )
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
