"""A child process on Windows, where a job object does what a process group does elsewhere."""

import ctypes
import math
import subprocess
import sys
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

assert sys.platform == "win32"

_CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_ACCOUNTING, _EXTENDED_LIMITS = 1, 9  # classes of information about a job
_ACTIVE_PROCESSES, _LIMIT_FLAGS = 10, 4  # the fields' places in them, in 32-bit words
_POLL_SECONDS = 0.05
_DYING_SECONDS = 2

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateJobObjectW.restype = ctypes.c_void_p


class ProcessInJob(subprocess.Popen[bytes]):
    """Its descendants stay in its job, orphans too, and all of them die when nqsolve does."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        self._job = ctypes.c_void_p(_checked(_kernel.CreateJobObjectW(None, None)))
        weakref.finalize(self, _kernel.CloseHandle, self._job).atexit = False
        limits = (ctypes.c_uint32 * 36)()
        limits[_LIMIT_FLAGS] = _KILL_ON_JOB_CLOSE
        size = ctypes.sizeof(limits)
        _checked(_kernel.SetInformationJobObject(self._job, _EXTENDED_LIMITS, limits, size))
        # Suspended, it starts nothing outside the job. In a new group, it does not get our Ctrl-C.
        flags = _CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
        super().__init__(command, creationflags=flags, **options)
        try:
            _checked(_kernel.AssignProcessToJobObject(self._job, ctypes.c_void_p(self._handle)))
            psutil.Process(self.pid).resume()
        except BaseException:
            super().kill()
            raise

    def kill(self) -> None:
        """Kill the whole job, and wait for it: files cannot be removed while it has them open."""
        _kernel.TerminateJobObject(self._job, 1)
        end = time.monotonic() + _DYING_SECONDS
        while self._members() and time.monotonic() < end:
            time.sleep(0.002)

    def wait(self, timeout: float | None = None) -> int:
        """In steps, because Ctrl-C does not end a wait on Windows."""
        end = time.monotonic() + (math.inf if timeout is None else timeout)
        while end - time.monotonic() > _POLL_SECONDS:
            with suppress(subprocess.TimeoutExpired):
                return super().wait(_POLL_SECONDS)
        return super().wait(_POLL_SECONDS)

    def _members(self) -> int:
        counts = (ctypes.c_uint32 * 12)()
        size = ctypes.sizeof(counts)
        _kernel.QueryInformationJobObject(self._job, _ACCOUNTING, counts, size, None)
        return counts[_ACTIVE_PROCESSES]


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result
