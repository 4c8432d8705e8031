"""How nqsolve starts Python processes of its own, and exchanges pickles with them."""

import os
import pickle
import sys
from collections.abc import Callable
from io import BufferedReader
from typing import IO

Send = Callable[[object], None]

_GREETING = b"nqsolve worker\n"


def running_main_of(module: str, *arguments: str) -> list[str]:
    """Unlike multiprocessing, this never imports the caller's script, which so needs no guard."""
    end = 1 + len(arguments)
    program = (
        f"import sys; sys.path[:] = sys.argv[{end}:];"
        f"from {module} import main; main(*sys.argv[1:{end}])"
    )
    return [sys.executable, "-c", program, *arguments, *map(str, sys.path)]


def await_greeting(replies: IO[bytes]) -> None:
    while (line := replies.readline()) and not line.endswith(_GREETING):
        pass  # something printed while Python was starting


def open_channel() -> tuple[BufferedReader, Send]:
    """In the child. The channel moves to private descriptors, where printing cannot reach it."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    sys.stdout.flush()
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    replies.write(_GREETING)
    replies.flush()

    def send(message: object) -> None:
        replies.write(pickle.dumps(message))
        replies.flush()

    return requests, send
