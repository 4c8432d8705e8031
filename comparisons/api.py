"""The public function that cross-checks backends."""

import math
from collections.abc import Iterable
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import SupportsIndex

from nqsolve.board import Board, as_board
from nqsolve.comparisons.crosscheck.loop import MAX_BOARDS, Session
from nqsolve.comparisons.crosscheck.solvers import DEFAULT_BACKENDS, convene
from nqsolve.comparisons.records.header import header_for
from nqsolve.comparisons.records.writer import recording
from nqsolve.comparisons.results import Comparison, Job, Settings
from nqsolve.errors import InputError
from nqsolve.packed_board import pack
from nqsolve.solvers.interface import BackendInfo, Task
from nqsolve.solvers.registry import split_names
from nqsolve.solvers.running.search import MAX_JOBS
from nqsolve.wording import printable, quoted

MAX_REPEAT = 10_000


def compare(
    boards: Board | int | Iterable[Board | int],
    backends: str | Iterable[str | BackendInfo] = DEFAULT_BACKENDS,
    *,
    task: str = "all",
    external: str | Iterable[str] = (),
    repeat: int = 1,
    timeout: float | None = None,
    memory: int | None = None,
    jobs: int = 1,
    save: str | PathLike[str] | None = None,
) -> Comparison:
    """Run each backend on each board, in worker processes, and cross-check their answers.

    `timeout` is in seconds and `memory` in bytes, for each run. `save` names a record to write,
    or to carry on from. A disagreement is a result, not an exception.
    """
    settings = settings_for(task, repeat, timeout, memory, jobs)
    given = [boards] if isinstance(boards, Board | SupportsIndex | str | float) else boards
    todo = [_job(as_board(board), i) for i, board in enumerate(islice(given, MAX_BOARDS + 1), 1)]
    if not 0 < len(todo) <= MAX_BOARDS:
        raise InputError(f"a comparison takes from 1 to {MAX_BOARDS:,} boards")
    chosen: list[str | BackendInfo] = []
    for backend in [backends] if isinstance(backends, str) else backends:
        if not isinstance(backend, str | BackendInfo):
            raise InputError(f"a backend is a name or a BackendInfo, not {quoted(backend)}")
        chosen += split_names([backend]) if isinstance(backend, str) else [backend]
    commands = [external] if isinstance(external, str) else list(external)
    with convene(chosen, commands, settings) as panel:
        names = list(panel.contenders)[: len(panel.contenders) - len(set(commands))]
        call = (
            f"nqsolve.compare({_source(boards)}, {names}, task={settings.task.value!r}, "
            f"external={commands}, {repeat=}, {timeout=}, {memory=}, {jobs=})"
        )
        with recording(None if save is None else Path(save), header_for(panel, call)) as recorder:
            session = Session(panel, recorder)
            for job in dict.fromkeys(todo):
                session.run(job)
            return session.comparison


def settings_for(
    task: str,
    repeat: int,
    timeout: float | None,
    memory: int | None,
    jobs: int,
    skip_after: int | None = None,
) -> Settings:
    if task not in list(Task):
        raise InputError(f"the task must be all, count or first, not {quoted(task)}")
    for name, value, most in ("repeat", repeat, MAX_REPEAT), ("jobs", jobs, MAX_JOBS):
        if not (isinstance(value, int) and 1 <= value <= most):
            raise InputError(f"{name} must be a whole number from 1 to {most:,}, not {value!r}")
    for name, limit in ("timeout", timeout), ("memory", memory):
        if limit is not None and not (isinstance(limit, int | float) and 0 < limit < math.inf):
            raise InputError(f"{name} must be a positive number, not {quoted(limit)}")
    if skip_after is None:  # one solution can be much easier to find on a larger board
        skip_after = 0 if task == Task.FIRST else 2
    timeout = timeout and min(timeout, 1e9)
    return Settings(Task(task), repeat, timeout, memory and int(memory), jobs, skip_after)


def _job(board: Board, position: int) -> Job:
    return Job(str(board.n) if board.is_empty else f"board {position}", pack(board))


def _source(boards: object) -> str:
    """The argument as Python, if that is short."""
    if isinstance(boards, Board | int | range) or (
        isinstance(boards, list | tuple) and len(boards) <= 100
    ):
        return printable(repr(boards), 2_000)
    return "boards"
