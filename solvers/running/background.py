"""Work in the background, so that Ctrl-C and time limits still reach the caller."""

import atexit
import itertools
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Generic, TypeVar

Item = TypeVar("Item")
Batch = TypeVar("Batch")

Delivery = Callable[[Callable[[], Item]], None]
"""Takes what gives a finished batch's result or raises its error, from any thread."""

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 0.3
_BACKLOG = 256


class _Job(Generic[Item]):
    def __init__(self, work: Callable[[Callable[[Item], None]], None], stop: Callable[[], object]):
        self.items: queue.Queue[tuple[Item] | BaseException | None] = queue.Queue(_BACKLOG)
        self.thread = threading.Thread(target=self._run, args=(work,), daemon=True)
        self.heard = threading.Event()  # the caller has taken a message, or has left
        self._stop = stop
        self._abandoned = False

    def abandon(self, patience: float) -> None:
        self._abandoned = True
        self.heard.set()
        deadline = time.monotonic() + patience
        while self.thread.is_alive() and time.monotonic() < deadline:
            self._stop()  # repeated, because a solver forgets a stop that comes before its start
            with suppress(queue.Empty):
                self.items.get_nowait()
            self.thread.join(0.002)

    def _run(self, work: Callable[[Callable[[Item], None]], None]) -> None:
        try:
            work(self._emit)
            self._put(None)
        except BaseException as error:
            self._put(error)
        finally:
            _running.discard(self)

    def _emit(self, item: Item) -> None:
        self._put((item,))
        if not self.heard.is_set():  # a solver that holds the GIL would delay its first solution
            self.heard.wait()

    def _put(self, message: tuple[Item] | BaseException | None) -> None:
        while not self._abandoned:
            with suppress(queue.Full):
                return self.items.put(message, timeout=_POLL_SECONDS)
        self._stop()
        return None


_running: set[_Job] = set()  # type: ignore[type-arg]


def streamed(
    work: Callable[[Callable[[Item], None]], None], stop: Callable[[], object]
) -> Iterator[Item]:
    """Yield what `work(emit)` emits. If the caller leaves early, `stop` is called."""
    job = _Job(work, stop)
    _running.add(job)
    try:
        job.thread.start()
        while True:
            try:
                message = job.items.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if not job.heard.is_set():
                job.heard.set()
            if message is None:
                return job.thread.join()
            if isinstance(message, BaseException):
                raise message
            yield message[0]
    finally:
        job.abandon(_GRACE_SECONDS)


def awaited(work: Callable[[], Item], stop: Callable[[], object] = lambda: None) -> Item:
    """The result of `work()`. If the wait is interrupted, `stop` is called."""

    def emit_result(emit: Callable[[Item], None]) -> None:
        emit(work())

    (result,) = streamed(emit_result, stop)
    return result


def any_running() -> bool:
    """Whether native code is still at work, which would delay or abort an ordinary exit."""
    return any(job.thread.is_alive() for job in list(_running))


@atexit.register
def _stop_all() -> None:
    # A solver that calls back into a finalising interpreter aborts the process.
    for job in list(_running):
        job.abandon(patience=10)


def in_batches(
    next_batch: Callable[[], Batch | None],
    submit: Callable[[Batch, Delivery[Item]], None],
    capacity: Callable[[], int],
    waiting: Callable[[], object] = lambda: None,
) -> Iterator[tuple[Batch, Callable[[], Item]]]:
    """Keep a pool busy with only a few batches under way, and yield each once, as it finishes.

    With it comes what gives its result, or raises its error.
    """
    finished = queue.SimpleQueue[tuple[int, Callable[[], Item]]]()
    under_way, tickets = dict[int, Batch](), itertools.count()

    def deliver(ticket: int, result: Callable[[], Item]) -> None:
        finished.put((ticket, result))

    while True:
        while len(under_way) <= 2 * capacity() and (batch := next_batch()):
            under_way[ticket := next(tickets)] = batch
            submit(batch, partial(deliver, ticket))
        if not under_way:
            return
        with suppress(queue.Empty):  # the pool may grow meanwhile
            ticket, result = finished.get(timeout=0.1)
            if ticket in under_way:  # a cluster may deliver a batch twice
                yield under_way.pop(ticket), result
        waiting()
