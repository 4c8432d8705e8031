"""Arrays that a thread reuses from one unit to the next, since fresh memory is slow to touch."""

import threading

import numpy as np

from nqsolve.solvers.backends.simd.masks import Numbers

_arrays = threading.local()


def scratch(purpose: str, size: int) -> Numbers:
    """At least `size` words, starting on a cache line so that no vector straddles two."""
    array: Numbers | None = getattr(_arrays, purpose, None)
    if array is None or len(array) < size:
        memory = np.empty(size + size // 4 + 8, np.int64)  # the next unit may need a little more
        array = memory[-memory.ctypes.data % 64 // 8 :]
        setattr(_arrays, purpose, array)
    return array
