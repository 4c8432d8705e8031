"""A time limit that stops the main thread as Ctrl-C does."""

import _thread
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Some library code swallows exceptions, in callbacks and finalisers, so the alarm rings again.
_REPEAT_SECONDS = 0.6


class TimeLimit(KeyboardInterrupt):
    """The time is up. Whatever cleans up after Ctrl-C cleans up after this too."""


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise TimeLimit inside the block once `seconds` have passed. For the main thread only."""
    if seconds is None:
        yield
        return
    over, expired = threading.Event(), threading.Event()
    main_thread = threading.get_ident()

    def ring() -> None:
        wait = min(seconds, threading.TIMEOUT_MAX)
        while not over.wait(wait):
            expired.set()
            if hasattr(signal, "pthread_kill"):  # a real signal also ends a blocked read or write
                signal.pthread_kill(main_thread, signal.SIGINT)
            else:
                _thread.interrupt_main()
            wait = _REPEAT_SECONDS

    def on_interrupt(*_: object) -> None:
        if not expired.is_set():
            raise KeyboardInterrupt
        if not over.is_set():
            raise TimeLimit

    alarm = threading.Thread(target=ring, daemon=True)
    previous = signal.signal(signal.SIGINT, on_interrupt)
    try:
        alarm.start()
        yield
    finally:
        over.set()
        alarm.join()
        signal.signal(signal.SIGINT, previous)
