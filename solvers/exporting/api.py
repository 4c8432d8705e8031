"""The public function that exports a board's model."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TypeVar

from nqsolve.board import Board, as_board
from nqsolve.errors import InputError, Setting
from nqsolve.files import writing_whole
from nqsolve.solvers.exporting.formats import FORMAT_OF_SUFFIX, AtMostOne, ModelFormat, model_lines
from nqsolve.wording import quoted

Name = TypeVar("Name", bound=StrEnum)


class ExportStatus(StrEnum):
    READY = "ready"  # no file was asked for
    WRITTEN = "written"


@dataclass(frozen=True)
class Export:
    """A board's model in one format. Its text is made on request, since it can be very long."""

    board: Board
    format: ModelFormat
    unique: bool
    encoding: AtMostOne | None
    path: Path | None = None  # the file that was written

    @property
    def status(self) -> ExportStatus:
        return ExportStatus.WRITTEN if self.path else ExportStatus.READY

    @property
    def text(self) -> str:
        return "".join(self.lines())

    def lines(self) -> Iterator[str]:
        """The text in pieces, each of which ends a line."""
        return model_lines(self.board, self.format, self.unique, self.encoding)


def export(
    board: Board | int,
    to: str | None = None,
    output: str | PathLike[str] | None = None,
    *,
    unique: bool = False,
    encoding: str | None = None,
) -> Export:
    """The board's model for another solver, written to `output` if that is given.

    `to` names the format, unless the file's suffix does. With `unique`, the model has one
    solution of each symmetry class. `encoding` is the at-most-one encoding of DIMACS.
    """
    if not isinstance(output, str | PathLike | None):
        raise InputError(Setting("output"), f" must be a path, not {quoted(output)}")
    path = None if output is None else Path(output)
    if to is None and path:
        to = FORMAT_OF_SUFFIX.get(path.suffix.lower())
    if to is None:
        names = ", ".join(ModelFormat)
        raise InputError("say which format to write with ", Setting("to"), f": {names}")
    at_most_one = None if encoding is None else _named(AtMostOne, encoding, "encoding")
    model = Export(as_board(board), _named(ModelFormat, to, "format"), unique, at_most_one)
    lines = model.lines()  # this refuses a bad request, with or without a file
    if path:
        with writing_whole(path) as stream:
            stream.writelines(map(str.encode, lines))
    return replace(model, path=path)


def _named(names: type[Name], name: str, noun: str) -> Name:
    try:
        return names(str(name).lower())
    except ValueError:
        raise InputError(f"unknown {noun} {quoted(name)}: choose {', '.join(names)}") from None
