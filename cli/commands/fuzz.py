"""`nqsolve fuzz`: hunt for a disagreement on random boards, and shrink it."""

import sys
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nqsolve.board import Board
from nqsolve.cli import options
from nqsolve.cli.compare_options import External, Memory, command_line, parse_memory, repeated
from nqsolve.cli.output.console import Exit, look_of, tell
from nqsolve.errors import InputError
from nqsolve.files import check_output, writing_whole
from nqsolve.reading.sources import read_board
from nqsolve.solvers.registry import choose, is_auto, split_names
from nqsolve.wording import plural, printable

if TYPE_CHECKING:
    from nqsolve.comparisons.fuzzing.hunt import Hunt
    from nqsolve.comparisons.fuzzing.laws import Breach

EXAMPLES = options.examples(
    "nqsolve fuzz",
    "nqsolve fuzz --runs 10000 --seed 1",
    "nqsolve fuzz -b backtrack --external './queens {file}'",
)

MAX_SIZE = 14
DEFAULT_TIMEOUT = 10.0


def fuzz(
    backend: options.Backends = None,
    external: External = None,
    runs: Annotated[
        int, typer.Option(metavar="K", min=1, max=10**9, help="How many boards to try.")
    ] = 200,
    seed: Annotated[
        int | None, typer.Option(metavar="K", min=0, help="The same seed gives the same boards.")
    ] = None,
    max_size: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_SIZE, help="The largest board.")
    ] = 7,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Where to save a failing board."),
    ] = None,
    replay: Annotated[
        str | None, typer.Option(metavar="BOARD", help="Check every law on this one board.")
    ] = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    jobs: options.Jobs = None,
) -> Exit:
    """Hunt for a fault on random boards, and shrink it to a minimal one.

    Backends must agree, turning a board must turn its solutions, and a count must split on any
    cell. By default it runs one complete backend of each family.
    """
    from random import Random, randrange

    from nqsolve.comparisons.api import settings_for
    from nqsolve.comparisons.crosscheck.programs import takes_file
    from nqsolve.comparisons.crosscheck.solvers import convene
    from nqsolve.comparisons.fuzzing.hunt import Hunt

    settings = settings_for("all", 1, timeout, parse_memory(memory), jobs or 1)
    # A program that takes only n is skipped on most boards, so it is no second family.
    names = _backends(backend, sum(map(takes_file, set(external or ()))))
    board = None if replay is None else read_board(replay)
    if board and not 0 < board.n <= MAX_SIZE:
        raise InputError(f"fuzz replays boards from n = 1 to {MAX_SIZE}: try compare")
    if output:
        check_output(output, [replay] if replay else [])
    seed = randrange(10**6) if seed is None else seed
    with convene(names, external or (), settings) as panel:
        hunt = Hunt(panel, Random(f"laws {seed}"))
        if board:
            return _replay(hunt, board)
        tell(f"Fuzzing {', '.join(panel.contenders)} with --seed {seed}.")
        breach, interrupted = _search(hunt, seed, runs, max_size)
    if breach is None:
        return _summarise(hunt, interrupted)
    _print_breach(breach)
    words = ["-b", ",".join(names), *repeated("--external", external)]
    words += repeated("--jobs", [jobs] if jobs else [])
    print(printable(f"Replay it: {_save(breach, output, seed, words)}"))
    return Exit.WRONG


def _backends(backend: list[str] | None, programs: int) -> list[str]:
    from nqsolve.comparisons.fuzzing.hunt import REFERENCE, complete_backends

    if not backend:
        return complete_backends()
    names = split_names(backend)
    infos = [choose(name).info for name in names if not is_auto(name)]
    for info in infos:
        if not info.exhaustive:
            raise InputError(f"fuzz needs backends that list every solution: {info.name} does not")
    families = {info.family for info in infos}
    if len(families) + programs < 2:  # alone, a backend can only contradict itself
        names.append("constraint" if REFERENCE in families or not infos else REFERENCE)
    return names


def _search(hunt: "Hunt", seed: int, runs: int, largest: int) -> tuple["Breach | None", bool]:
    """The smallest breach found, if any, and whether the search was interrupted."""
    from random import Random

    from nqsolve.cli.output.progress import ProgressBar
    from nqsolve.comparisons.fuzzing.boards import random_boards

    breach = None
    try:
        with ProgressBar() as bar:
            bar.start(runs, "boards")
            for board in islice(random_boards(Random(seed), largest), runs):
                if not hunt.active:
                    break
                if breach := hunt.check(board):
                    bar.show(f"shrinking a fault in {breach.culprit}")
                    return hunt.shrunk(breach), False
                bar.advance()
    except KeyboardInterrupt:
        if breach:
            tell("Interrupted while shrinking, so this board may not be minimal.")
        return breach, True
    return None, False


def _replay(hunt: "Hunt", board: Board) -> Exit:
    if breach := hunt.check_fully(board, hunt.active, hunt.active):
        _print_breach(breach)
        return Exit.WRONG
    print("No fault, but some runs did not finish." if hunt.unconfirmed else "Every law holds.")
    return Exit.NO_ANSWER if hunt.unconfirmed else Exit.OK


def _summarise(hunt: "Hunt", interrupted: bool) -> Exit:
    print(f"No fault in {plural(hunt.boards, 'board')}, {hunt.solvable:,} of them solvable.")
    for name, boards in hunt.skipped.items():
        hint = ": only a command with {file} gets givens and blocks" * name.startswith("external:")
        tell(f"{name} was skipped on {plural(boards, 'board')}{hint}.")
    for name, how in hunt.unfinished:
        tell(f"{name}{'' if name in hunt.active else ', which was dropped'}: {how}.")
    if hunt.unconfirmed:
        tell(f"{plural(hunt.unconfirmed, 'board')} had no second family to confirm the answer.")
    if interrupted:
        return Exit.INTERRUPTED
    return Exit.NO_ANSWER if hunt.unfinished or hunt.unconfirmed else Exit.OK


def _print_breach(breach: "Breach") -> None:
    from nqsolve.cli.output.findings import print_findings, print_wrapped
    from nqsolve.writing.terminal import draw, side_by_side

    print_wrapped(f"{breach.culprit} breaks the law that {breach.law}, on this board:", sys.stdout)
    print("\n" + side_by_side([draw(breach.board, breach.board.queens, look_of(sys.stdout))]))
    print_findings(breach.shown_on or breach.board, breach.findings)


def _save(breach: "Breach", output: Path | None, seed: int, words: list[str]) -> str:
    """Write the board, and return the command that shows its fault again."""
    from nqsolve.comparisons.fuzzing.laws import Law
    from nqsolve.writing.formats import grid_rows

    names = (Path(f"fuzz-{seed}{f'-{i}' * (i > 1)}.txt") for i in count(1))
    path = output or next(name for name in names if not name.exists())
    with writing_whole(path) as stream:
        stream.write("".join(f"{row}\n" for row in grid_rows(breach.board)).encode())
    print(printable(f"Saved the board as {path}."))
    source = str(path) if path.suffix else str(path.absolute())  # a name such as 8 is a size
    if breach.law is Law.AGREEMENT:
        return command_line("compare", [source], words)
    return command_line("fuzz", [], ["--replay", source, *words])
