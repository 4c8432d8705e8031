"""A time limit that stops a thread as Ctrl-C does."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from numbers import Real

from nqsolve.errors import InputError, Setting
from nqsolve.wording import quoted

# Some library code swallows exceptions, in callbacks and finalisers, so the alarm rings again.
_REPEAT_SECONDS = 0.6


class TimeLimit(KeyboardInterrupt):
    """The time is up. Whatever cleans up after Ctrl-C cleans up after this too."""


class Deadline:
    """One time limit, shared by the steps of a job."""

    def __init__(self, timeout: float | None) -> None:
        timeout = checked_timeout(timeout)
        self._end = None if timeout is None else time.monotonic() + timeout

    @property
    def left(self) -> float | None:
        return None if self._end is None else max(0.0, self._end - time.monotonic())


def checked_timeout(seconds: object) -> float | None:
    if seconds is None:
        return None
    if not (isinstance(seconds, Real) and 0 < float(seconds) < math.inf):
        given = quoted(seconds)
        raise InputError(Setting("timeout"), f" must be a positive number of seconds, not {given}")
    return float(seconds)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """Raise TimeLimit inside the block once `seconds` have passed."""
    if seconds is None:
        yield
        return
    over, on_main = threading.Event(), threading.current_thread() is threading.main_thread()
    with (_by_signal if on_main else _by_exception)(over) as interrupt:

        def ring() -> None:
            wait = min(seconds, threading.TIMEOUT_MAX)
            while not over.wait(wait):
                interrupt()
                wait = _REPEAT_SECONDS

        alarm = threading.Thread(target=ring, daemon=True)
        try:
            alarm.start()
            yield
        finally:
            over.set()
            with suppress(TimeLimit):
                alarm.join()


@contextmanager
def _by_signal(over: threading.Event) -> Iterator[Callable[[], None]]:
    main_thread, rung = threading.get_ident(), threading.Event()

    def interrupt() -> None:
        rung.set()
        _signal_thread(main_thread)

    def on_signal(number: int, _: object) -> None:
        if not rung.is_set():  # Ctrl-C, or an outer time limit
            (previous if callable(previous) else signal.default_int_handler)(number, None)
        elif not over.is_set():
            raise TimeLimit

    previous = signal.signal(signal.SIGINT, on_signal)
    try:
        yield interrupt
    finally:
        signal.signal(signal.SIGINT, previous)


def _signal_thread(thread: int) -> None:
    """Send SIGINT to the main thread, and end any read or write that it is blocked in."""
    if sys.platform == "win32":
        import ctypes

        kernel, right_to_cancel = ctypes.WinDLL("kernel32"), 0x1
        kernel.OpenThread.restype = ctypes.c_void_p
        handle = ctypes.c_void_p(kernel.OpenThread(right_to_cancel, False, thread))
        signal.raise_signal(signal.SIGINT)
        kernel.CancelSynchronousIo(handle)
        kernel.CloseHandle(handle)
    else:
        signal.pthread_kill(thread, signal.SIGINT)


@contextmanager
def _by_exception(over: threading.Event) -> Iterator[Callable[[], None]]:
    """Only the main thread gets signals. Another meets the exception at its next Python step."""
    import ctypes

    raise_in, thread = ctypes.pythonapi.PyThreadState_SetAsyncExc, threading.get_ident()

    def interrupt() -> None:
        if not over.is_set():
            raise_in(ctypes.c_ulong(thread), ctypes.py_object(TimeLimit))

    yield interrupt
