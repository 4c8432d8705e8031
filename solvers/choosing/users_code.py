"""A plain function or a class as a backend, even one that a worker process cannot import."""

import hashlib
import inspect
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from functools import cache, partial
from importlib.machinery import PathFinder
from itertools import chain
from numbers import Integral
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from nqsolve.board import MAX_SIZE, Board, Placement
from nqsolve.errors import InputError
from nqsolve.solvers.interface import Backend, BackendInfo
from nqsolve.wording import describe_error, printable, quoted


class FunctionBackend(Backend):
    """The function returns or yields placements, or returns one placement, a count or None."""

    def __init__(
        self, function: Callable[[Any], Any], takes_n: bool, options: Mapping[str, str], jobs: int
    ) -> None:
        super().__init__(options, jobs)
        self._call: Callable[[Board], Any] = lambda board: function(board.n if takes_n else board)

    def solutions(self, board: Board) -> Iterator[Placement]:
        if isinstance(answer := self._call(board), Integral):
            raise TypeError("it returned a count, which only the task 'count' takes")
        return _placements(answer)

    def count(self, board: Board) -> int:
        if isinstance(answer := self._call(board), bool):
            raise TypeError(f"it returned {answer}, which is not a count")
        return int(answer) if isinstance(answer, Integral) else sum(1 for _ in _placements(answer))


def _placements(answer: Any) -> Iterator[Placement]:
    items = iter(() if answer is None else answer)
    for head in items:
        every = chain([head], items)
        yield from [tuple(every)] if isinstance(head, Integral) else map(tuple, every)


def packaged(source: Callable[..., Any]) -> tuple[BackendInfo, bytes]:
    """The entry of a Backend class or a function, and what makes the backend, pickled."""
    name = printable(getattr(source, "__name__", type(source).__name__).strip("<>"), 60)
    is_class = _is_backend(source)
    takes_n = not is_class and _takes_n(source, name)
    pickled = _pickled(source if is_class else partial(FunctionBackend, source, takes_n), source)
    return _entry(source, name, takes_n, _digest(source, pickled)), pickled


def _entry(source: object, name: str, takes_n: bool, digest: str) -> BackendInfo:
    model = f"Python code (SHA-256 {digest}). {' '.join((source.__doc__ or '').split())}".strip()
    return BackendInfo(name, "", model, MAX_SIZE, constrained=not takes_n, family=name)


def from_file(path: str, names: list[str]) -> tuple[BackendInfo, bytes]:
    """The same for a name in a Python file, or for its only Backend class if none is given."""
    if not Path(path).is_file():
        raise InputError(f"there is no file {quoted(path)} to take a backend from")
    found = vars(module := _loaded(Path(path).resolve()))
    classes = [k for k, v in found.items() if _is_backend(v) and v.__module__ == module.__name__]
    if len(names := names or classes) != 1 or names[0] not in found:
        example = f"{printable(path)}:{classes[0] if classes else 'NAME'}"
        raise InputError(f"name one class or function of {printable(path)}, as in {example}")
    source = found[names[0]]
    entries = (v for v in found.values() if isinstance(v, BackendInfo))
    own = next((e for e in entries if e is source or e.target.endswith(f":{names[0]}")), None)
    name = own.target.rpartition(":")[2] if own else names[0]
    source = found.get(name)
    if not callable(source):
        raise InputError(f"{quoted(names[0])} is not a Backend class, a function or a BackendInfo")
    takes_n = not _is_backend(source) and _takes_n(source, names[0])
    info = _entry(
        source, names[0], takes_n, hashlib.sha256(Path(path).read_bytes()).hexdigest()[:12]
    )
    maker = partial(_made_from_file, Path(path).resolve(), name)
    info = replace(own, model=info.model) if own else info
    return replace(info, name=f"{printable(path)}:{names[0]}"), pickle.dumps(maker)


def _made_from_file(path: Path, name: str, options: Mapping[str, str], jobs: int) -> Backend:
    source = getattr(_loaded(path), name)
    maker = (
        source if _is_backend(source) else partial(FunctionBackend, source, _takes_n(source, name))
    )
    backend: Backend = maker(options, jobs)
    return backend


@cache
def _loaded(path: Path) -> ModuleType:
    """As Python runs a script, it can import the files beside it. Its prints go to stderr."""
    sys.path.append(str(path.parent))
    module = ModuleType(f"_backend_{hashlib.sha256(bytes(path)).hexdigest()[:8]}")
    module.__file__, sys.modules[module.__name__] = str(path), module
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(
            f"{printable(path.name)} cannot be loaded: {describe_error(error)}"
        ) from None
    return module


def _is_backend(source: object) -> bool:
    return isinstance(source, type) and issubclass(source, Backend)


def _digest(source: Callable[..., Any], pickled: bytes) -> str:
    """With it, a record cannot be carried on by code that has changed."""
    code = pickled
    with suppress(OSError, TypeError):
        if file := _file_of(getattr(source, "__module__", None) or ""):
            code += Path(file).read_bytes()  # the pickle holds only its name
        elif isinstance(source, type):  # a class pickles differently each time
            code = inspect.getsource(source).encode()
    return hashlib.sha256(code).hexdigest()[:12]


def _file_of(module: str) -> str | None:
    """A loaded module's file, if importing its name would find that file."""
    file, parts = getattr(sys.modules.get(module), "__file__", None), module.split(".")
    spec, folders = None, None
    for part in parts:
        if (spec := PathFinder.find_spec(part, folders)) is None:
            return None
        folders = list(spec.submodule_search_locations or ())
    return file if spec and spec.origin == file and module != "__main__" else None


def _takes_n(function: Callable[..., Any], name: str) -> bool:
    """It is given the Board, unless its parameter is called n or size, or is an int."""
    try:
        signature = inspect.signature(function)
        parameter = signature.parameters[next(iter(signature.bind(None).arguments))]
    except (TypeError, ValueError):
        raise InputError(f"{name} must take one argument: the board, or n") from None
    return parameter.name.lower() in ("n", "size") or parameter.annotation in (int, "int")


def _pickled(factory: object, source: object) -> bytes:
    home = getattr(source, "__module__", None) or ""
    # A worker could not import a module that was loaded from a path, so its code travels too.
    by_value = home in sys.modules and not (home.startswith("nqsolve.") or _file_of(home))
    if by_value:
        cloudpickle.register_pickle_by_value(sys.modules[home])
    try:
        pickled: bytes = cloudpickle.dumps(factory)
    except Exception as error:
        raise InputError(f"this cannot go to a worker process: {describe_error(error)}") from None
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(sys.modules[home])
    return pickled
