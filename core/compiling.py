"""Kernels: Python functions that run as machine code, without the GIL.

The first call has Numba compile one (`compiler.py`), and keeps the machine code. Later processes
load that with llvmlite alone, which takes a tenth of the time that importing Numba does.
Whatever is wrong with the cache, the cost is one more compilation.
"""

import ctypes
import hashlib
import json
import os
import sys
import threading
from array import array
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from nqsolve.progress import FIRST_RUN

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Make a kernel, for Python or other kernels to call. It may not allocate or recurse.

    From Python it takes arrays, numbers and tuples of them, and returns whole numbers, truth
    values and tuples of them. Any kernel or constant that it uses must be from its own folder.
    """
    return cast(Function, Kernel(function, "compiled"))


def guarded(function: Function) -> Function:
    """As `compiled`, but an index that is out of bounds raises an IndexError."""
    return cast(Function, Kernel(function, "guarded"))


def operation(emit: Callable[..., Any]) -> Callable[..., Any]:
    """An operation for kernels. `emit` takes a `compiler.Code` and the arguments as LLVM values."""
    return Kernel(emit, "operation")


def _host_features() -> str:
    with suppress(RuntimeError):  # LLVM cannot tell on every system
        return str(llvm.get_host_cpu_features().flatten())
    return ""


CPU = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
FEATURES = os.environ.get("NUMBA_CPU_FEATURES", "" if CPU == "generic" else _host_features())

_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p)
_ROOM = array("q", [0] * 16)  # for more results than arguments
_loading = threading.Lock()


class Kernel:
    """The machine code takes a word for each array and number, and writes its results over them."""

    def __init__(self, function: Callable[..., Any], style: str) -> None:
        self.function, self.style = function, style
        self._file = Path(function.__code__.co_filename)
        self._sources = _digest(self._file.parent) + _digest(Path(__file__).parent, "compil*.py")
        self._loaded: dict[object, tuple[Callable[..., int], Any]] = {}

    def __call__(self, *arguments: Any) -> Any:
        words: list[int] = []
        kinds = _flatten(arguments, words)
        entry, pattern = self._loaded.get(kinds) or self._load(kinds)
        memory = array("q", words) + _ROOM
        if entry(memory.buffer_info()[0]):
            raise IndexError(f"out of bounds in {self.function.__name__}")
        return _like(pattern, iter(memory))

    def _load(self, kinds: Any) -> tuple[Callable[..., int], Any]:
        with _loading:
            if kinds not in self._loaded:
                pattern, _, code = self._code(kinds).partition(b"\n")
                engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target_machine())
                engine.add_object_file(llvm.ObjectFileRef.from_data(code))
                engine.finalize_object()
                entry = _Entry(engine.get_function_address("entry"))
                engine.detach()  # never freed, since a thread may be in the code as Python exits
                self._loaded[kinds] = entry, json.loads(pattern)
            return self._loaded[kinds]

    def _code(self, kinds: Any) -> bytes:
        """A line of JSON in the shape of the result, and then an object file."""
        system = llvm.get_process_triple(), CPU, FEATURES, sys.implementation.cache_tag
        purpose = repr((str(self._file), self.function.__qualname__, kinds, system)).encode()
        name = f"{self.function.__name__}.{hashlib.sha256(purpose).hexdigest()[:16]}.kernel"
        key = purpose + self._sources + llvmlite.__version__.encode()
        paths = [folder / name for folder in _cache_folders(self._file.parent)]
        for path in paths:
            with suppress(OSError):
                stored = path.read_bytes()
                if stored[:32] == hashlib.sha256(key + stored[32:]).digest():
                    return stored[32:]
        FIRST_RUN.announce()
        from nqsolve.compiler import machine_code

        pattern, code = machine_code(self, kinds, _target_machine())
        content = json.dumps(pattern).encode() + b"\n" + code
        for path in paths:
            with suppress(OSError):  # the checksum also catches a write that is cut or shared
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(hashlib.sha256(key + content).digest() + content)
                break
        return content


def _target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    reloc = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(CPU, FEATURES, opt=3, reloc=reloc, jit=True)


def _flatten(values: tuple[Any, ...], words: list[int]) -> tuple[Any, ...]:
    """Append the values' words. Returns the tuple's class, and then the kind of each value."""
    kinds: list[Any] = [type(values)]
    for value in values:
        kind: Any = type(value)
        if kind is np.ndarray:
            flags = value.flags
            kind = kind, value.dtype, value.ndim, flags.c_contiguous, flags.writeable
            words.append(id(value))  # the code reads the array's own header
        elif kind is int or kind is bool:
            words.append(value)
        elif isinstance(value, tuple):
            kind = _flatten(value, words)
        elif isinstance(value, float):
            kind = float
            words += array("q", array("d", [value]).tobytes())
        else:  # one of NumPy's whole numbers
            kind = int
            words.append(value)
        kinds.append(kind)
    return tuple(kinds)


def _like(pattern: Any, words: Iterator[int]) -> Any:
    if isinstance(pattern, list):
        return tuple([_like(each, words) for each in pattern])
    return None if pattern is None else type(pattern)(next(words))


def _cache_folders(source: Path) -> list[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen)]
    users = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return [source / "__pycache__", Path(users, "nqsolve")]


@cache
def _digest(folder: Path, files: str = "*.py") -> bytes:
    sources = b"".join(path.read_bytes() for path in sorted(folder.glob(files)))
    return hashlib.sha256(sources).digest()
