"""Numba compilation with a cache that is safe to rely on."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on the first call, release the GIL while running, and cache the machine code."""
    # Numba's cache watches only the function's own file, not the files that it inlines from.
    function.__qualname__ += "_" + _digest(Path(function.__code__.co_filename).parent)
    try:
        return cast(Function, njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # neither the install folder nor the user's cache folder is writable
        return cast(Function, njit(function, nogil=True, error_model="numpy"))


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls. It allocates no arrays."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(function, error_model="numpy", **options))


@cache
def _digest(folder: Path) -> str:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]
