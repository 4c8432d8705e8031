"""Splits a board into smaller boards that have no solution in common, and runs them on threads."""

import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from queue import Queue

from nqsolve.board import Board, Cell, Placement


def outward(n: int) -> list[int]:
    """The rows or columns, from the centre to the edges."""
    return sorted(range(n), key=lambda line: abs(2 * line + 1 - n))


def split(board: Board) -> Iterator[Board]:
    """One part for each place of the most central queen that is not given."""
    if not (rows := _open_rows(board)):
        yield board
        return
    for cell in ((rows[0], column) for column in range(board.n)):
        if cell not in board.blocked:
            yield board.adding(queens=[cell])


def split_by_orbits(board: Board) -> Iterator[Board]:
    """Orbital branching: once a cell has been tried, the later parts block all its images."""
    kinds = [kind for kind in range(8) if _is_symmetry(board, kind)]
    # The middle row of an odd board is its own mirror image, which would leave that unbroken.
    rows = [row for row in _open_rows(board) if 2 * row + 1 != board.n]
    if not rows:
        yield board
        return
    for cell in ((rows[0], column) for column in outward(board.n)):
        if cell not in board.blocked:
            yield board.adding(queens=[cell])
            board = board.adding(blocked=[_image(cell, kind, board.n) for kind in kinds])


def is_symmetric(board: Board) -> bool:
    return any(_is_symmetry(board, kind) for kind in range(1, 8))


def _open_rows(board: Board) -> list[int]:
    given = {row for row, _ in board.queens}
    return [row for row in outward(board.n) if row not in given]


def _image(cell: Cell, kind: int, n: int) -> Cell:
    """Kinds 0 to 3 make that many quarter turns, and 4 to 7 start with a transposition."""
    row, column = cell if kind < 4 else cell[::-1]
    for _ in range(kind % 4):
        row, column = column, n - 1 - row
    return row, column


def _is_symmetry(board: Board, kind: int) -> bool:
    marks = board.queens, board.blocked
    return all(_image(cell, kind, board.n) in cells for cells in marks for cell in cells)


Emit = Callable[[list[Placement] | Exception], None]

_BACKLOG = 1_000  # the lists of solutions that a part may find before its turn comes


def in_parallel(
    solve: Callable[[Board, Emit], None],
    parts: Sequence[Board],
    emit: Emit,
    jobs: int,
    in_order: bool,
) -> None:
    """With `in_order`, solutions come out as from one thread, so that every run prints the same."""
    queues: list[Queue[list[Placement] | Exception | None]] = [Queue(_BACKLOG) for _ in parts]
    waiting = deque(zip(parts, queues, strict=True))

    def work() -> None:
        while True:
            try:
                part, queue = waiting.popleft()
            except IndexError:
                return
            try:
                solve(part, queue.put if in_order else emit)
            except Exception as error:
                emit(error)
            queue.put(None)

    # An executor's threads would hold up the exit of a program that has left a listing open.
    threads = [threading.Thread(target=work, daemon=True) for _ in parts[:jobs]]
    for thread in threads:
        thread.start()
    for queue in queues:
        while (found := queue.get()) is not None:
            emit(found)
    for thread in threads:
        thread.join()
