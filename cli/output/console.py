"""Exit statuses, and the messages that go to standard error."""

import os
import shutil
import sys
from contextlib import suppress
from enum import IntEnum
from typing import TextIO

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
