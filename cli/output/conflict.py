"""`solve --explain`: the few givens and blocked cells that leave a board with no solution."""

import sys
import textwrap
from collections.abc import Collection
from pathlib import Path
from typing import TextIO

from nqsolve.board import Board, Cell
from nqsolve.cli.output.console import Exit, look_of, tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.cli.output.solutions import is_picture
from nqsolve.cli.output.summary import cause_of, status_of
from nqsolve.files import writing_whole
from nqsolve.notation import cell_name, chess_name
from nqsolve.outcome import Complete, Outcome
from nqsolve.solvers.interface import WrongAnswer
from nqsolve.solvers.running.execute import guarded
from nqsolve.wording import plural
from nqsolve.writing.formats import grid_rows
from nqsolve.writing.terminal import Look, boards_per_line, draw, side_by_side

LARGEST_GRID = 200
LARGEST_CHESS_NAMED = 26


def show_conflict(
    board: Board, timeout: float | None, is_result: bool, output: Path | None
) -> Exit:
    """Beside a named format the explanation is a remark, which keeps the document valid."""
    from nqsolve.solvers.explain import minimal_conflict

    found: list[Board] = []
    cells = len(board.queens) + len(board.blocked)

    def work() -> Outcome:
        with bar:
            conflict = minimal_conflict(board, bar)
        if conflict is None:
            raise WrongAnswer("a second search found a solution")
        found.append(conflict)
        return Complete(0)

    bar = ProgressBar()
    ending = guarded(work, timeout=timeout)
    if (status := status_of(ending)) is not Exit.OK:
        tried = f"{bar.done:,.0f} of {cells:,} cells tried"
        tell(f"{cause_of(ending)} before an explanation was found, with {tried}.")
    elif is_result and output:
        _save(found[0], board, output)
    else:
        _print(found[0], board, sys.stdout if is_result else sys.stderr)
    return status


def _print(conflict: Board, board: Board, stream: TextIO) -> None:
    look = look_of(stream) if stream.isatty() else None
    print(_description(conflict, board, look), end="", file=stream, flush=True)


def _save(conflict: Board, board: Board, path: Path) -> None:
    """A picture, or text. Text that has the drawing can be read back as a board."""
    if is_picture(path):
        from nqsolve.writing.pictures.sheets import write_picture

        write_picture(path, conflict, [])
        _print(conflict, board, sys.stdout)
    else:
        with writing_whole(path) as stream:
            stream.write(_description(conflict, board, None).encode())


def _description(conflict: Board, board: Board, look: Look | None) -> str:
    lines = [_headline(conflict, board)]
    for title, cells in ("Given", conflict.queens), ("Blocked", _blocks(conflict)):
        if cells:
            lines.append(f"{title}: {_names(cells, board.n)}")
    drawing = _drawing(conflict, look)
    if not drawing and not conflict.is_empty:
        lines.append("The board is too large to draw here.")
    if look:
        lines = [textwrap.fill(line, max(20, look.width)) for line in lines]
    return "\n".join(lines) + "\n" + (f"\n{drawing}" if drawing else "")


def _headline(conflict: Board, board: Board) -> str:
    if not conflict.queens and not _blocks(conflict):
        if board.is_classic:
            return f"Even the empty {board.n}x{board.n} board has no solution."
        return "The rules leave no solution, whatever the givens and blocked cells."
    kinds = (
        (conflict.queens, board.queens, "given queen"),
        (_blocks(conflict), board.blocked, "blocked cell"),
    )
    amounts = " and ".join(
        f"{len(kept):,} of {plural(len(every), noun)}" if kept != every else plural(len(kept), noun)
        for kept, every, noun in kinds
        if kept
    )
    if len(conflict.queens) + len(_blocks(conflict)) == 1:
        return f"{amounts} is enough to rule out every solution."
    return f"{amounts} rule out every solution, and any fewer of them would not."


def _blocks(conflict: Board) -> frozenset[Cell]:
    """Walls are part of the rules, and are never blamed."""
    return frozenset() if conflict.rules.walls else conflict.blocked


def _names(cells: Collection[Cell], n: int) -> str:
    """As --place and --block take them."""
    if n <= LARGEST_CHESS_NAMED:
        return " ".join(chess_name(cell, n) for cell in sorted(cells))
    return " ".join(map(cell_name, sorted(cells)))


def _drawing(conflict: Board, look: Look | None) -> str:
    if conflict.is_empty:
        return ""
    if look and boards_per_line(conflict, look):
        marked = conflict.queens | _blocks(conflict)
        return side_by_side([draw(conflict, conflict.queens, look, marked=marked)])
    if conflict.n <= (look.width if look else LARGEST_GRID):
        return "\n".join(grid_rows(conflict)) + "\n"
    return ""
