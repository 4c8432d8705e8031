"""The files that give a program its board."""

from collections.abc import Iterable
from pathlib import Path

from nqsolve.board import Board
from nqsolve.comparisons.crosscheck.programs.commands import Program
from nqsolve.comparisons.crosscheck.programs.placeholders import Placeholder
from nqsolve.comparisons.outputs.answer import OutputProtocol
from nqsolve.solvers.exporting.api import LARGEST_UNIQUE, SIZES, ModelFormat, model_lines
from nqsolve.writing.formats import MAX_GRID_SIZE, board_text, fits_one_file

_FORMATS = {
    Placeholder.CNF: ModelFormat.DIMACS,
    Placeholder.MZN: ModelFormat.MINIZINC,
    Placeholder.LP: ModelFormat.LP,
    Placeholder.ASP: ModelFormat.ASP,
    Placeholder.XCSP3: ModelFormat.XCSP3,
}
# Solvers tell a format by its suffix.
_SUFFIXES = {Placeholder.FILE: "txt", Placeholder.XCSP3: "xml", Placeholder.OUTFILE: "sol"}
_PROTOCOLS = {
    Placeholder.CNF: OutputProtocol.SAT,
    Placeholder.ASP: OutputProtocol.CLINGO,
    Placeholder.XCSP3: OutputProtocol.XCSP3,
}


def takes_model(program: Program) -> bool:
    return any(p in _FORMATS or p is Placeholder.DZN for p in program.placeholders)


def likely_protocols(program: Program) -> list[OutputProtocol]:
    return [_PROTOCOLS[p] for p in program.placeholders if p in _PROTOCOLS]


def refusal(program: Program, board: Board, unique: bool) -> str | None:
    """Why the program cannot be told all about this board."""
    placeholders = program.placeholders
    # Rules such as walls are the program's to know. What differs between boards must reach it.
    shaped = board.rules.variations & {"rectangle", "regions", "weights"}
    if not program.sees_whole_board:
        if Placeholder.DZN in placeholders and not shaped:
            name = program.parameters.lacking(board)
            if name:
                return f"its model does not declare `array[int, 1..2] of int: {name};`"
        elif shaped or board.queens or board.blocked:
            return "it is given only n, and no {file} with the board"
    has_grid = Placeholder.FILE in placeholders or program.parameters.grids
    if has_grid and not 0 < board.n <= MAX_GRID_SIZE:
        return f"a grid file holds boards from n = 1 to {MAX_GRID_SIZE:,}"
    if Placeholder.FILE in placeholders and board.queens & board.blocked:
        return "a grid file cannot show a given queen on a blocked cell"
    if Placeholder.FILE in placeholders and not fits_one_file(board):
        return "a grid file cannot show weights, or regions with givens or blocked cells"
    if Placeholder.CNF in placeholders and (board.optimises or board.rules.weights):
        return "{cnf} cannot hold an objective or weights"
    for placeholder, format in _FORMATS.items():
        if placeholder in placeholders and board.n not in (sizes := SIZES[format]):
            return f"{{{placeholder}}} holds boards from n = {sizes[0]} to {sizes[-1]:,}"
        if placeholder in placeholders and unique and board.n > LARGEST_UNIQUE:
            return f"a model breaks symmetry on boards up to n = {LARGEST_UNIQUE}"
    return None


def write_inputs(
    program: Program, board: Board, unique: bool, folder: Path
) -> tuple[dict[Placeholder, str], Path]:
    """The value of each placeholder, and the file for standard input."""
    values = {Placeholder.N: str(board.n), Placeholder.EACH: program.each}
    for placeholder in program.placeholders - set(values):
        path = folder / f"board.{_SUFFIXES.get(placeholder, placeholder)}"
        values[placeholder] = str(path)
        if placeholder is not Placeholder.OUTFILE:
            with path.open("wb") as file:
                file.writelines(map(str.encode, _lines(program, placeholder, board, unique)))
    if program.stdin not in (None, Placeholder.N):
        return values, Path(values[program.stdin])
    is_told = program.placeholders - {Placeholder.EACH, Placeholder.OUTFILE}
    stdin = folder / "stdin"
    typed = "{n}\n" if program.stdin or not is_told else ""
    stdin.write_bytes((program.typed or typed).format(n=board.n).encode())
    return values, stdin


def _lines(program: Program, placeholder: Placeholder, board: Board, unique: bool) -> Iterable[str]:
    if placeholder is Placeholder.FILE:
        return [board_text(board)]
    if placeholder is Placeholder.DZN:
        return program.parameters.lines(board)
    return model_lines(board, _FORMATS[placeholder], unique)
