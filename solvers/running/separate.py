"""Searches in a child process, for libraries that nothing can stop except a kill."""

import os
import pickle
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import takewhile
from pathlib import Path
from typing import Any, TypeVar

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.interface import Backend, closing_search
from nqsolve.solvers.running.background import streamed
from nqsolve.solvers.running.isolation.channel import (
    Child,
    ChildLost,
    IdleProcesses,
    Send,
    open_channel,
)
from nqsolve.solvers.running.isolation.supervisor import describe_exit
from nqsolve.wording import describe_error

Item = TypeVar("Item")

_idle = IdleProcesses[Child](seconds=1)
_scratch: Path | None = None  # set only in a process that will be killed if its search must stop


class SeparateBackend(Backend):
    """A backend whose `search` runs in another process. The object must pickle."""

    @abstractmethod
    def search(self, board: Board, every: bool) -> Iterator[Placement]:
        """Yield every solution, or else at most one."""

    def solutions(self, board: Board) -> Iterator[Placement]:
        return separately(self, self.search, board, True)

    def first(self, board: Board) -> Placement | None:
        found = list(separately(self, self.search, board, False))
        return found[0] if found else None


def run_here(scratch: Path) -> None:
    """Say that this process is killed when its search must stop, and `scratch` then removed."""
    global _scratch
    _scratch = scratch


def scratch_folder() -> Path | None:
    """Where a separate search keeps its files, so that a kill leaves none behind."""
    return _scratch


def separately(
    backend: Backend, method: Callable[..., Iterator[Item]], *arguments: object
) -> Iterator[Item]:
    """Yield what a backend's method yields, keeping the backend's statistics up to date."""
    if _scratch:
        yield from method(*arguments)
        return
    place = os.getpid(), Path.cwd()  # a fork, or a change of folder, needs a new child
    child = _idle.take(place) or Child(__name__)
    with ExitStack() as unless_finished:
        unless_finished.callback(child.close)

        def work(emit: Callable[[Item], None]) -> None:
            for items, state in _replies(child, (backend, method, arguments)):
                backend.statistics, backend.build_seconds = state
                if isinstance(items, BaseException):
                    raise items
                for item in items:
                    emit(item)

        yield from streamed(work, child.kill)
        unless_finished.pop_all()
    _idle.keep(place, child)


def _replies(child: Child, request: object) -> Iterator[Any]:
    try:
        yield from takewhile(bool, child.ask(request))
    except ChildLost:
        how = describe_exit(child.process.wait())
        raise RuntimeError(f"its process {how} before it had finished") from None


def main() -> None:
    """The child's program."""
    run_here(Path(os.environ["TMPDIR"]))
    requests, reply = open_channel()
    while requests.peek(1):
        _answer(reply, *pickle.load(requests))
    os._exit(0)


def _answer(
    reply: Send, backend: Backend, method: Callable[..., Iterator[object]], arguments: Any
) -> None:
    def send(items: list[object] | BaseException) -> None:
        reply((items, (backend.statistics, backend.build_seconds)))

    try:
        with closing_search(method(*arguments)) as items:
            for item in items:
                send([item])
        send([])
    except (GaveUp, InputError, MemoryError) as error:
        send(error)
    except BaseException as error:  # a library's own exception may not pickle
        send(RuntimeError(describe_error(error)))
    reply(None)
