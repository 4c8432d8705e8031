"""Enumerates the parts of a search on several threads."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from queue import Queue

from nqsolve.board import Board, Placement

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
