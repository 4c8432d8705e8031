"""The arguments and options that several commands share, and the board that they stand for."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from nqsolve.board import ATTACKS, Board
from nqsolve.cli.output.console import END_OF_INPUT, Exit, tell
from nqsolve.files import check_output
from nqsolve.reading.sizes import is_size
from nqsolve.reading.sources import Additions, read_board
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import AUTO, choose, is_auto, split_names
from nqsolve.solvers.choosing.sweeps import expand
from nqsolve.solvers.running.deadline import Deadline, TimeLimit, checked_timeout, time_limit
from nqsolve.solvers.running.execute import interruption_behind
from nqsolve.solvers.running.search import MAX_JOBS


def examples(*commands: str) -> str:
    """The end of a command's help."""
    return "\b\nExamples:\n" + "\n".join(f"  {command}" for command in commands)


def _backend_names(incomplete: str) -> list[str]:
    names = [AUTO, *(info.name for info in BUILT_IN)]
    return [name for name in names if name.startswith(incomplete)]


BoardArgument = Annotated[
    str,
    typer.Argument(
        metavar="BOARD", help="A size such as 8 or 6x8, a file, or - for standard input."
    ),
]
NO_ADDITIONS = Additions()
BOARD_AND_RULES = "The board and its rules"


def _addition(kind: object, metavar: str | None, help: str, *names: str, **more: Any) -> object:
    option = typer.Option(
        *names, metavar=metavar, help=help, rich_help_panel=BOARD_AND_RULES, **more
    )
    return Annotated[kind, option]


_ADDITIONS = {
    "place": _addition(list[str] | None, "CELLS", "Given queens, as b4,d5 or ROW:COLUMN from 0."),
    "block": _addition(list[str] | None, "CELLS", "Cells where no queen may stand."),
    "queens": _addition(str | None, "K|max", "How many queens: K, or as many as can be placed."),
    "walls": _addition(bool, None, "Blocked cells stop attacks.", "--walls"),
    "weights": _addition(
        Path | None, "FILE", "A number for each cell: find the heaviest placement."
    ),
    "stars": _addition(int | None, "K", "K queens in each row, column and region.", min=1),
    "attack": _addition(str | None, "NAME", f"{', '.join(ATTACKS)}. Regions and stars mean touch."),
}
Diagonals = Annotated[
    int | None,
    typer.Option(
        metavar="D",
        min=0,
        help="Use the first D diagonals of a .param file.",
        rich_help_panel=BOARD_AND_RULES,
    ),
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


def with_additions(command: Callable[..., object]) -> Callable[..., object]:
    """A command's parameter `additions` stands for an option for each of its fields."""
    own = list(signature(command).parameters.values())
    if "additions" not in (names := [parameter.name for parameter in own]):
        return command

    @wraps(command)
    def gathering(**given: Any) -> object:
        return command(additions=Additions(**{key: given.pop(key) for key in _ADDITIONS}), **given)

    at = names.index("additions")
    own[at : at + 1] = (
        Parameter(key, own[at].kind, default=getattr(Additions, key), annotation=annotation)
        for key, annotation in _ADDITIONS.items()
    )
    vars(gathering)["__signature__"] = signature(command).replace(parameters=own)
    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in own}
    return gathering


def one_backend(backends: list[str] | None) -> str:
    """The backend of a command that takes one. Several are refused when it is looked up."""
    return ",".join(dict.fromkeys(backends or [AUTO]))


def files_behind(additions: Additions, *sources: str) -> list[str]:
    """The files that these BOARD arguments are read from, which no output may replace."""
    files = ["/dev/stdin" if name == "-" else name for name in sources if not is_size(name)]
    return [*files, str(additions.weights)] if additions.weights else files


def checked_output(
    output: Path | None, source: str, additions: Additions, backends: list[str] | None = None
) -> Path | None:
    """The file to write, or None for standard output."""
    if output is None or output == Path("-"):
        return None
    check_output(output, inputs_of(output, files_behind(additions, source), backends))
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


def load_board(source: str, additions: Additions, diagonals: int | None) -> Board:
    return additions.applied(read_board(source, diagonals, additions.walls))


@contextmanager
def within(deadline: Deadline, doing: str) -> Iterator[None]:
    """If time runs out in this step, the command ends."""
    try:
        with time_limit(deadline.left):
            yield
    except (KeyboardInterrupt, ImportError) as error:
        if not isinstance(interruption := interruption_behind(error), TimeLimit):
            raise interruption or error from None
        tell(f"Timed out while {doing}.")
        raise typer.Exit(Exit.NO_ANSWER) from None


def load_within(
    deadline: Deadline,
    source: str,
    additions: Additions,
    diagonals: int | None,
) -> Board:
    """The time limit covers reading too, since standard input may never end."""
    if source == "-" and sys.stdin and sys.stdin.isatty():
        tell(f"Type or paste a board, then press {END_OF_INPUT}.")
    with within(deadline, "waiting for the board" if source == "-" else "reading the board"):
        return load_board(source, additions, diagonals)
