"""The public function that exports a board's model, its formats, and the sizes that each takes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import TypeVar

from nqsolve.board import Board, as_board
from nqsolve.errors import InputError, Setting
from nqsolve.files import writing_whole
from nqsolve.wording import quoted


class ModelFormat(StrEnum):
    """Each is written by the function of its name."""

    DIMACS = "dimacs"
    OPB = "opb"
    LP = "lp"
    SMTLIB = "smtlib"
    MINIZINC = "minizinc"
    XCSP3 = "xcsp3"
    ASP = "asp"


class AtMostOne(StrEnum):
    """How DIMACS says that a line has at most one queen. Each names a function of `sat`."""

    PAIRWISE = "pairwise"
    SEQUENTIAL = "sequential"
    LADDER = "ladder"
    BITWISE = "bitwise"
    COMMANDER = "commander"
    PRODUCT = "product"


FORMAT_OF_SUFFIX = {  # not .lp, which both integer programs and logic programs use
    ".cnf": ModelFormat.DIMACS,
    ".dimacs": ModelFormat.DIMACS,
    ".opb": ModelFormat.OPB,
    ".smt2": ModelFormat.SMTLIB,
    ".mzn": ModelFormat.MINIZINC,
    ".xml": ModelFormat.XCSP3,
    ".asp": ModelFormat.ASP,
}

SIZES = {
    ModelFormat.DIMACS: range(501),
    ModelFormat.OPB: range(1, 1_001),  # OPB, LP and XCSP3 cannot have no variables
    ModelFormat.LP: range(1, 1_001),
    ModelFormat.SMTLIB: range(1_000_001),
    ModelFormat.MINIZINC: range(1_000_001),
    ModelFormat.XCSP3: range(1, 1_000_001),
    ModelFormat.ASP: range(1_000_001),
}
LARGEST_UNIQUE = 200  # symmetry breaking takes about 35 n² clauses
LARGEST_PAIRWISE = 150  # this encoding takes about 5 n³ / 3


def model_lines(
    board: Board, format: ModelFormat, unique: bool = False, encoding: AtMostOne | None = None
) -> Iterator[str]:
    """The model, line by line. A request that cannot be met is refused before the first."""
    if board.n not in (sizes := SIZES[format]):
        raise InputError(f"the {format} format takes boards from n = {sizes[0]} to {sizes[-1]:,}")
    if unique and board.n > LARGEST_UNIQUE:
        raise InputError(Setting("unique"), f" exports boards up to n = {LARGEST_UNIQUE}")
    if encoding and format is not ModelFormat.DIMACS:
        raise InputError(Setting("encoding"), f" is for the dimacs format, not {format}")
    if encoding is AtMostOne.PAIRWISE and board.n > LARGEST_PAIRWISE:
        raise InputError(f"the pairwise encoding takes boards up to n = {LARGEST_PAIRWISE}")
    if format is ModelFormat.DIMACS and (board.optimises or board.rules.weights):
        raise InputError("the dimacs format has no objective or weights: try opb or lp")
    from nqsolve.solvers.exporting import booleans, classic

    short = board.is_classic and hasattr(classic, format)
    write: Callable[..., Iterator[str]] = getattr(classic if short else booleans, format)
    lines = write(board, unique, encoding) if encoding else write(board, unique)
    return (f"{line}\n" for line in lines)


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
