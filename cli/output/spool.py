"""Output on a thread of its own, so that Ctrl-C or a time limit never lands inside a write."""

import os
import stat
import threading
import time
from _thread import LockType
from queue import SimpleQueue
from typing import BinaryIO

Text = bytes | memoryview
# Locked until the writer gets there. Unlike an Event, a bare lock survives an interrupted wait.
Mark = LockType

_PIPE_PIECE = 4096  # a pipe takes this much whole or not at all, so a full one ends on a whole line
_FILE_PIECE = 1 << 20
_BACKLOG = 1 << 18
_POLL_SECONDS = 0.05


class Spool:
    """Writes text as soon as it can, and knows how many solutions have really been written."""

    def __init__(self, stream: BinaryIO) -> None:
        stream.flush()
        self.solutions = 0
        # A buffered stream's lock, held by a stalled thread, would abort the interpreter's exit.
        self._stream: BinaryIO = getattr(stream, "raw", stream)
        regular = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
        self._piece = _FILE_PIECE if regular else _PIPE_PIECE
        self._jobs: SimpleQueue[tuple[Text, int] | Mark | None] = SimpleQueue()
        self._backlog = 0
        self._milestone: Mark | None = None
        self._skipping = False
        self._error: Exception | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def add(self, text: Text, solutions: int = 0) -> None:
        """Queue text that is to be written whole."""
        if self._error:
            raise self._error
        self._jobs.put((text, solutions))
        self._backlog += len(text)
        if self._backlog > _BACKLOG:  # keep at most two backlogs ahead of the reader
            earlier, self._milestone, self._backlog = self._milestone, self._mark(), 0
            if earlier:
                self._wait(earlier, None)

    def add_lines(self, text: memoryview, lines: int) -> None:
        """Queue equally long lines, each of them a solution."""
        length = len(text) // max(lines, 1) or 1
        # Pipe-sized pieces would cost more than the search. A stalled reader may get half a line.
        step = max(1, _FILE_PIECE // length)
        for start in range(0, lines, step):
            self.add(text[start * length : (start + step) * length], min(step, lines - start))

    def drain(self, seconds: float | None = None) -> bool:
        """Wait until all is written, and say whether it was in time."""
        return self._wait(self._mark(), seconds)

    def cut(self, seconds: float) -> bool:
        """Drop the solutions not yet begun. False if the reader does not take the current one."""
        self._skipping = True
        done = self.drain(seconds)
        self._skipping = not done
        return done

    def close(self) -> None:
        self._skipping = True
        self._jobs.put(None)

    def _mark(self) -> Mark:
        reached = threading.Lock()
        reached.acquire()
        self._jobs.put(reached)
        return reached

    def _wait(self, reached: Mark, seconds: float | None) -> bool:
        done = reached.acquire(timeout=seconds or _POLL_SECONDS)
        while not done and seconds is None:  # in steps, so that signals are handled
            done = reached.acquire(timeout=_POLL_SECONDS)
        if self._error:
            raise self._error
        return done

    def _run(self) -> None:
        gathered, solutions = bytearray(), 0
        while (job := self._jobs.get()) is not None:
            if not isinstance(job, tuple) or len(gathered) + len(job[0]) > self._piece:
                self._write(gathered, solutions)
                gathered, solutions = bytearray(), 0
            if not isinstance(job, tuple):
                job.release()
            elif len(job[0]) > self._piece:
                self._write(*job)
            else:
                gathered += job[0]
                solutions += job[1]
                if self._jobs.empty():
                    self._write(gathered, solutions)
                    gathered, solutions = bytearray(), 0

    def _write(self, text: Text | bytearray, solutions: int) -> None:
        if self._skipping or self._error:
            return
        rest = memoryview(text)
        try:
            while rest:
                if written := self._stream.write(rest):
                    rest = rest[written:]
                else:  # another program left the stream non-blocking
                    time.sleep(0.001)
        except (OSError, ValueError) as error:
            self._error = error
        else:
            self.solutions += solutions
