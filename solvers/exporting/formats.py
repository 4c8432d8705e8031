"""The formats that a board can be exported to, and the sizes that each takes."""

from collections.abc import Callable, Iterator
from enum import StrEnum
from pkgutil import resolve_name

from nqsolve.board import Board
from nqsolve.errors import InputError


class ModelFormat(StrEnum):
    """Each is written by the function of its name, in the module of its name."""

    DIMACS = "dimacs"
    LP = "lp"
    MINIZINC = "minizinc"
    XCSP3 = "xcsp3"
    ASP = "asp"


FORMAT_OF_SUFFIX = {  # not .lp, which both integer programs and logic programs use
    ".cnf": ModelFormat.DIMACS,
    ".dimacs": ModelFormat.DIMACS,
    ".mzn": ModelFormat.MINIZINC,
    ".xml": ModelFormat.XCSP3,
    ".asp": ModelFormat.ASP,
}

SIZES = {
    ModelFormat.DIMACS: range(501),
    ModelFormat.LP: range(1, 1_001),  # this format and XCSP3 cannot have no variables
    ModelFormat.MINIZINC: range(1_000_001),
    ModelFormat.XCSP3: range(1, 1_000_001),
    ModelFormat.ASP: range(1_000_001),
}


def model_lines(board: Board, format: ModelFormat) -> Iterator[str]:
    """The model, line by line. A size that the format cannot take is refused before the first."""
    if board.n not in (sizes := SIZES[format]):
        raise InputError(f"the {format} format takes boards from n = {sizes[0]} to {sizes[-1]:,}")
    write: Callable[[Board], Iterator[str]] = resolve_name(f"{__package__}.{format}:{format}")
    return (f"{line}\n" for line in write(board))
