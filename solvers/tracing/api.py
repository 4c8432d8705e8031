"""`nqsolve.trace`: record the searches of one or more backends on one board."""

from collections.abc import Iterable

from nqsolve.board import Board, as_board, whole
from nqsolve.errors import InputError, Setting
from nqsolve.progress import SILENT, Progress
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import Choice, choose, is_auto, split_names
from nqsolve.solvers.choosing.sweeps import expand, shown_name
from nqsolve.solvers.interface import Task
from nqsolve.solvers.tracing.interface import TracedBackend
from nqsolve.solvers.tracing.limits import DEFAULT_BACKEND, DEFAULT_NODES, MOST_NODES, MOST_SEARCHES
from nqsolve.solvers.tracing.recording import StepRecorder
from nqsolve.solvers.tracing.result import Trace
from nqsolve.wording import listed, quoted


def trace(
    board: Board | int,
    backends: str | Iterable[str] = DEFAULT_BACKEND,
    *,
    first: bool = False,
    max_nodes: int = DEFAULT_NODES,
    timeout: float | None = None,
) -> Trace:
    """Every step of each backend's search. The limits apply to each search by itself."""
    return record(as_board(board), backends, first, max_nodes, timeout, SILENT)


def record(
    board: Board,
    backends: str | Iterable[str],
    first: bool,
    max_nodes: int,
    timeout: float | None,
    progress: Progress,
) -> Trace:
    if not 1 <= (max_nodes := whole(max_nodes, "max_nodes")) <= MOST_NODES:
        raise InputError(Setting("max_nodes"), f" must be from 1 to {MOST_NODES:,}")
    task = Task.FIRST if first else Task.ALL
    chosen = dict(_create(name, board, task) for name in _names(backends))
    names = [shown_name(choice, list(chosen)) for choice in chosen]
    if shared := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two searches are named {quoted(shared[0])}: give each its own name")
    searches = []
    for name, (choice, backend) in zip(names, chosen.items(), strict=True):
        progress.start(None, "nodes")
        progress.show(name)
        recorder = StepRecorder(backend, max_nodes, timeout, progress)
        searches.append(recorder.record(name, choice.name, board, first))
    return Trace(board, first, tuple(searches))


def _names(backends: str | Iterable[str]) -> list[str]:
    texts = list(backends) if isinstance(backends, Iterable) else [backends]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"a backend is given by its name, not as {quoted(backends)}")
    given = split_names([backends] if isinstance(backends, str) else texts)
    names = [name for text in given for name in expand(text)]
    if not 1 <= len(names) <= MOST_SEARCHES:
        raise InputError(f"a trace takes from 1 to {MOST_SEARCHES} backends, not {len(names):,}")
    return names


def _create(name: str, board: Board, task: Task) -> tuple[Choice, TracedBackend]:
    if not is_auto(name) and (choice := choose(name)).info.traced:
        if refusal := choice.info.refusal(board, task):
            raise InputError(refusal)
        if isinstance(backend := choice.create(), TracedBackend):
            return choice, backend
    able = listed(info.name for info in BUILT_IN if info.traced)
    raise InputError(f"{quoted(name)} cannot be traced: the backends that can are {able}")
