"""Numba compilation with a cache that is safe to rely on.

Whatever is wrong with the cache, the cost is one more compilation.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from llvmlite.binding import get_host_cpu_name
from numba import config, njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.codegen import get_host_cpu_features
from numba.core.serialize import dumps

from nqsolve.progress import FIRST_RUN

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on the first call, release the GIL while running, and cache the machine code."""
    return _cached(function)


def kernel(function: Function) -> Function:
    """As `compiled`, for a function that allocates no arrays and so need not count references."""
    return _cached(function, _nrt=False)


def helper(function: Function) -> Function:
    """Compile a function that only compiled code calls. It allocates no arrays."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(function, error_model="numpy", **options))


def _cached(function: Function, **options: bool) -> Function:
    # The name goes into the names of the cache files.
    function.__qualname__ += "_" + _digest(Path(function.__code__.co_filename).parent)
    dispatcher = njit(function, nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)
    with suppress(RuntimeError):  # no folder for a cache is writable
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


@cache
def _digest(folder: Path) -> str:
    """Of the CPU, and of the folder: Numba watches a function's file, but not those it inlines."""
    cpu = config.CPU_NAME, config.CPU_FEATURES, get_host_cpu_name(), get_host_cpu_features()
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))
    return hashlib.sha256(repr(cpu).encode() + sources).hexdigest()[:12]


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _CheckedFiles(self._cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: object, context: object) -> object:
        with suppress(Exception):  # a damaged pickle can raise anything
            if (code := super().load_overload(signature, context)) is not None:
                return code
        FIRST_RUN.announce()
        return None

    def save_overload(self, signature: object, code: object) -> None:
        with suppress(OSError):
            super().save_overload(signature, code)


class _CheckedFiles(IndexDataCacheFile):  # type: ignore[misc]
    """Stores code with a checksum and its key, which names the CPU and the argument types.

    Numba numbers its files without a lock, so the index may point at another process's code.
    """

    def save(self, key: object, code: object) -> None:
        content = dumps((key, code))
        super().save(key, (hashlib.sha256(content).digest(), content))

    def load(self, key: object) -> object:
        checksum, content = super().load(key) or (b"", b"")
        if checksum != hashlib.sha256(content).digest():
            return None
        stored_key, code = pickle.loads(content)
        return code if stored_key == key else None

    def _load_index(self) -> object:
        try:
            return dict(super()._load_index())
        except Exception:  # so that saving replaces it
            return {}
