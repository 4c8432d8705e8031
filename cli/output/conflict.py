"""`solve --explain`: the few givens and blocked cells that leave a board with no solution."""

import sys
import textwrap
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from nqsolve.board import Board, Cell
from nqsolve.cli.endings import run_to_end
from nqsolve.cli.output.console import Exit, look_of, tell
from nqsolve.cli.output.solutions import is_picture
from nqsolve.files import writing_whole
from nqsolve.notation import cell_name, chess_name
from nqsolve.outcome import Complete, Outcome
from nqsolve.wording import plural
from nqsolve.writing.formats import grid_rows
from nqsolve.writing.terminal import Look, boards_per_line, draw, side_by_side

if TYPE_CHECKING:
    from rich.progress import Progress

LARGEST_GRID = 200
LARGEST_CHESS_NAMED = 26


def find_conflict(board: Board, timeout: float | None) -> Board | Exit:
    """A minimal conflict, or, having said why there is none, the status to exit with."""
    from nqsolve.solvers.explain import minimal_conflict

    found: list[Board] = []
    progress = _progress()
    task = progress.add_task("Explaining", total=len(board.queens) + len(board.blocked))

    def work() -> Outcome:
        with progress:
            found.append(minimal_conflict(board, lambda: progress.advance(task)))
        return Complete(0)

    ending = run_to_end(work, lambda: 0, timeout)
    if ending.status is Exit.OK:
        return found[0]
    tried = f"{progress.tasks[0].completed:,.0f} of {progress.tasks[0].total:,.0f}"
    tell(f"{ending.cause} before an explanation was found, with {tried} cells tried.")
    return ending.status


def _progress() -> "Progress":
    """Each cell costs a search, so a published instance may take minutes."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    return Progress(
        "{task.description}",
        BarColumn(),
        MofNCompleteColumn(),
        "cells",
        console=Console(stderr=True),
        transient=True,
        disable=not sys.stderr.isatty(),
    )


def print_conflict(conflict: Board, board: Board, stream: TextIO) -> None:
    look = look_of(stream) if stream.isatty() else None
    print(_description(conflict, board, look), end="", file=stream, flush=True)


def save_conflict(conflict: Board, board: Board, path: Path) -> None:
    """A picture, or text. Text that has the drawing can be read back as a board."""
    if is_picture(path):
        from nqsolve.writing.pictures.sheets import write_picture

        write_picture(path, conflict, [])
        print_conflict(conflict, board, sys.stdout)
    else:
        with writing_whole(path) as stream:
            stream.write(_description(conflict, board, None).encode())


def _description(conflict: Board, board: Board, look: Look | None) -> str:
    lines = [_headline(conflict, board)]
    for title, cells in ("Given", conflict.queens), ("Blocked", conflict.blocked):
        if cells:
            lines.append(f"{title}: {_names(cells, board.n)}")
    drawing = _drawing(conflict, look)
    if not drawing and not conflict.is_empty:
        lines.append("The board is too large to draw here.")
    if look:
        lines = [textwrap.fill(line, max(20, look.width)) for line in lines]
    return "\n".join(lines) + "\n" + (f"\n{drawing}" if drawing else "")


def _headline(conflict: Board, board: Board) -> str:
    if conflict.is_empty:
        return f"Even the empty {board.n}x{board.n} board has no solution."
    kinds = (
        (conflict.queens, board.queens, "given queen"),
        (conflict.blocked, board.blocked, "blocked cell"),
    )
    amounts = " and ".join(
        f"{len(kept):,} of {plural(len(every), noun)}" if kept != every else plural(len(kept), noun)
        for kept, every, noun in kinds
        if kept
    )
    if len(conflict.queens) + len(conflict.blocked) == 1:
        return f"{amounts} is enough to rule out every solution."
    return f"{amounts} rule out every solution, and any fewer of them would not."


def _names(cells: Collection[Cell], n: int) -> str:
    """As --place and --block take them."""
    if n <= LARGEST_CHESS_NAMED:
        return " ".join(chess_name(cell, n) for cell in sorted(cells))
    return " ".join(map(cell_name, sorted(cells)))


def _drawing(conflict: Board, look: Look | None) -> str:
    if conflict.is_empty:
        return ""
    if look and boards_per_line(conflict.n, look):
        marked = conflict.queens | conflict.blocked
        return side_by_side([draw(conflict, conflict.queens, look, marked=marked)])
    if conflict.n <= (look.width if look else LARGEST_GRID):
        return "\n".join(grid_rows(conflict)) + "\n"
    return ""
