"""The formats that a board can be exported to, and the sizes that each takes."""

from collections.abc import Callable, Iterator
from enum import StrEnum

from nqsolve.board import Board
from nqsolve.errors import InputError, Setting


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
