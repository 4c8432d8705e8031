"""A worker's peak memory during one run, apart from the runs that came before it."""

import gc
import os
import re
import sys
from contextlib import suppress

_TOLERANCE = 16 << 20
_STATUS = re.compile(rb"VmHWM:\s*(\d+) kB.*?VmRSS:\s*(\d+) kB", re.DOTALL)


class Footprint:
    def __init__(self) -> None:
        self._kept = 0  # what earlier runs took, and the allocator has not given back
        self._high = self._resident = 0
        self._status: int | None = None
        self._reset: int | None = None
        if sys.platform == "linux":  # no other system can reset a process's high-water mark
            with suppress(OSError):
                self._status = os.open("/proc/self/status", os.O_RDONLY)
                self._reset = os.open("/proc/self/clear_refs", os.O_WRONLY)

    def start(self) -> None:
        if self._reset is not None:
            with suppress(OSError):
                os.write(self._reset, b"5")
        self._high, self._resident = self._measure()

    def peak(self) -> int:
        """A high-water mark counts only if this run raised it."""
        high, resident = self._measure()
        self._kept += resident - self._resident
        peak = high if high > self._high else max(resident, self._resident)
        self._resident = resident
        return peak

    def is_bloated(self) -> bool:
        """Whether memory kept from earlier runs would inflate the next run's peak."""
        allowance = max(_TOLERANCE, (self._resident - self._kept) // 5)
        if self._kept > allowance:
            _release_free_memory()
            self.peak()
        return self._kept > allowance

    def _measure(self) -> tuple[int, int]:
        """The high-water mark and the resident size, in bytes."""
        if self._status is not None and (found := _STATUS.search(os.pread(self._status, 8192, 0))):
            return int(found[1]) << 10, int(found[2]) << 10
        import psutil

        usage = psutil.Process().memory_info()
        if sys.platform == "darwin":
            import resource

            return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, usage.rss
        return getattr(usage, "peak_wset", 0), usage.rss


def _release_free_memory() -> None:
    gc.collect()
    if sys.platform == "linux":
        import ctypes

        # glibc holds on to large blocks that were freed. Other C libraries lack this call.
        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
