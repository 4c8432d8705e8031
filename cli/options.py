"""The arguments and options that several commands share, so that they mean the same in each."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.board import Board
from nqsolve.files import check_output
from nqsolve.notation import parse_cells
from nqsolve.reading.sizes import is_size
from nqsolve.reading.sources import read_board
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import AUTO, choose, is_auto, split_names
from nqsolve.solvers.choosing.sweeps import expand
from nqsolve.solvers.running.deadline import checked_timeout
from nqsolve.solvers.running.search import MAX_JOBS


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  {command}" for command in commands)


def _backend_names(incomplete: str) -> list[str]:
    names = [AUTO, *(info.name for info in BUILT_IN)]
    return [name for name in names if name.startswith(incomplete)]


BoardArgument = Annotated[
    str, typer.Argument(metavar="BOARD", help="A size, a board file, or - for standard input.")
]
Place = Annotated[
    list[str] | None,
    typer.Option("--place", metavar="CELLS", help="Given queens, as b4,d5 or ROW:COLUMN from 0."),
]
Block = Annotated[
    list[str] | None,
    typer.Option("--block", metavar="CELLS", help="Cells where no queen may stand."),
]
Diagonals = Annotated[
    int | None,
    typer.Option(metavar="D", min=0, help="Use the first D diagonals of a .param file."),
]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", callback=checked_timeout, help="Stop a run after this long."),
]
Backends = Annotated[
    list[str] | None,
    typer.Option(
        "--backend",
        "-b",
        metavar="NAME",
        autocompletion=_backend_names,
        help="NAME[:VARIANT][:KEY=VALUE]; see `nqsolve backends`.",
    ),
]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", metavar="K", min=1, max=MAX_JOBS, help="Threads for a backend."),
]
Unique = Annotated[
    bool, typer.Option("--unique", help="One solution of each class under the board's symmetries.")
]
Labelled = Annotated[
    bool, typer.Option("--labelled", help="Tell the queens apart: n! labellings of each solution.")
]
Stats = Annotated[bool, typer.Option("--stats", help="Show the backend's search statistics.")]


def one_backend(backends: list[str] | None) -> str:
    """The backend of a command that takes one. Several are refused when it is looked up."""
    return ",".join(dict.fromkeys(backends or [AUTO]))


def files_behind(*sources: str) -> list[str]:
    """The files that these BOARD arguments are read from, which no output may replace."""
    return ["/dev/stdin" if source == "-" else source for source in sources if not is_size(source)]


def checked_output(
    output: Path | None, source: str, backends: list[str] | None = None
) -> Path | None:
    """The file to write, or None for standard output."""
    if output is None or output == Path("-"):
        return None
    check_output(output, inputs_of(output, files_behind(source), backends))
    return output


def inputs_of(
    output: Path,
    files: Iterable[str | Path],
    backends: list[str] | None,
    commands: Iterable[str] = (),
) -> Iterator[Path]:
    """For `check_output`, which asks for them only if `output` exists."""
    from nqsolve.comparisons.crosscheck.digests import files_named, inputs_at_risk

    names = (name for text in split_names(backends or ()) for name in expand(text))
    choices = [choose(name) for name in names if not is_auto(name)]
    yield from inputs_at_risk(output, [*files, *files_named(choices, commands)])


def with_cells(board: Board, place: Iterable[str] | None, block: Iterable[str] | None) -> Board:
    if not place and not block:
        return board
    queens, blocked = (parse_cells(",".join(texts or ()), board.n) for texts in (place, block))
    return board.adding(queens, blocked)


def load_board(
    source: str, place: list[str] | None, block: list[str] | None, diagonals: int | None
) -> Board:
    return with_cells(read_board(source, diagonals), place, block)
