"""A small process that cleans up after nqsolve, even when nqsolve is killed outright.

It reads `+PID` and `-PID` lines. When its input ends, it kills the processes that are still
listed and removes the scratch folder. A thread inside a worker could not do this, because a
backend that hangs in native code may never release the GIL.
"""

import os
import shutil
import signal
import sys
import time
from collections.abc import Iterable
from contextlib import suppress


def kill_group(leader: int) -> None:
    """Kill all that remains in the process group of one of our children."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)


def kill_trees(roots: Iterable[int]) -> None:
    """Kill processes and their descendants, also those that have left the process group."""
    for root in roots:
        import psutil  # the guardian seldom needs it, and should start at once

        members = []
        with suppress(psutil.Error):
            process = psutil.Process(root)
            members = [process, *process.children(recursive=True)]
        kill_group(root)
        for member in members:
            with suppress(psutil.Error):
                member.kill()


def main(folder: str) -> None:
    for name in "SIGINT", "SIGTERM", "SIGHUP":
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_IGN)
    alive: set[int] = set()
    for line in sys.stdin:
        pid = int(line)
        (alive.add if pid > 0 else alive.discard)(abs(pid))
    kill_trees(alive)
    for _ in range(20):  # Windows keeps a file until the processes that have it open are gone
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.exists(folder):  # noqa: PTH110
            break
        time.sleep(0.05)


if __name__ == "__main__":
    main(sys.argv[1])
