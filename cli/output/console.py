"""The standard streams, what a terminal can show, and the exit statuses."""

import errno
import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import Any, TextIO

from nqsolve.errors import Setting
from nqsolve.wording import printable
from nqsolve.writing.terminal import Look

END_OF_INPUT = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"


class Exit(IntEnum):
    OK = 0
    WRONG = 1  # a disagreement, or a rejected answer
    BAD_INPUT = 2
    NO_ANSWER = 3
    INTERRUPTED = 130


def tell(message: str) -> None:
    """One line on standard error. Users' text in it stays text."""
    with suppress(BrokenPipeError):  # a message that nobody reads must not change the exit status
        print(printable(message), file=sys.stderr, flush=True)


as_flag = Setting.as_flag


def look_of(stream: TextIO) -> Look:
    """What `stream` can show. A pipe gets plain ASCII."""
    if not stream.isatty():
        return Look()
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    unicode = (stream.encoding or "").lower().startswith("utf")
    return Look(shutil.get_terminal_size().columns, colour, unicode)


def quieten_dask() -> None:
    """Dask logs a traceback for each error that it also raises."""
    import logging

    logging.disable()


_ESCAPE_SEQUENCES = 0x4  # the console mode ENABLE_VIRTUAL_TERMINAL_PROCESSING


def prepare_streams() -> None:
    # Python makes a closed stream None. `print` then drops results, or mixes messages in with them.
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")  # every write fails
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w", errors="replace")
    if sys.platform == "win32":
        sys.stdout, sys.stderr = _as_on_posix(sys.stdout), _as_on_posix(sys.stderr)
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")


def discard_failed_output() -> None:
    """Keep the interpreter from failing again when it flushes a failed stream at exit."""
    for stream in sys.stdout, sys.stderr:
        try:
            stream.flush()
        except OSError:
            _discard(stream)


@contextmanager
def printing_verdict() -> Iterator[None]:
    """If the reader leaves early, as `head` does, the command still exits with its verdict."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        _discard(sys.stdout)


def _discard(stream: TextIO) -> None:
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


if sys.platform == "win32":

    class _Redirected(io.FileIO):
        """A pipe, a file or NUL."""

        def isatty(self) -> bool:
            return False  # Windows says that NUL is a terminal

        def write(self, data: Any, /) -> int:
            try:
                return super().write(data)
            except OSError as error:
                if error.errno == errno.EINVAL:  # how Windows says that the reader has left
                    raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
                raise

    def _as_on_posix(stream: TextIO) -> TextIO:
        """A console shows colours. Anything else gets UTF-8 and LF, as our files do."""
        import ctypes
        import msvcrt

        kernel, mode = ctypes.WinDLL("kernel32"), ctypes.c_uint32()
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        if kernel.GetConsoleMode(handle, ctypes.byref(mode)):
            if not kernel.SetConsoleMode(handle, mode.value | _ESCAPE_SEQUENCES):
                os.environ["NO_COLOR"] = "1"  # an old console would print the sequences
            return stream
        encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
        buffer = io.BufferedWriter(_Redirected(stream.fileno(), "w", closefd=False))
        by_line = bool(stream.line_buffering)
        return io.TextIOWrapper(buffer, encoding, "backslashreplace", "\n", by_line)
