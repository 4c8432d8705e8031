"""`nqsolve.trace`: record the searches of one or more backends on one board, and save them."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from nqsolve.board import Board, as_board, whole
from nqsolve.errors import InputError, Setting
from nqsolve.files import writing_whole
from nqsolve.progress import SILENT, Progress
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import Choice, choose, is_auto, split_names
from nqsolve.solvers.choosing.sweeps import expand, shown_names
from nqsolve.solvers.interface import Task
from nqsolve.solvers.tracing import (
    DEFAULT_BACKEND,
    DEFAULT_NODES,
    LARGEST_WALKED,
    MOST_NODES,
    MOST_SEARCHES,
    text,
)
from nqsolve.solvers.tracing.interface import LocalBackend, TracedBackend
from nqsolve.solvers.tracing.layout import arrivals
from nqsolve.solvers.tracing.picture import picture_of
from nqsolve.solvers.tracing.recording import (
    SearchStep,
    SearchTrace,
    StepKind,
    StepRecorder,
    TraceStatus,
    record_walk,
)
from nqsolve.solvers.tracing.text import summary
from nqsolve.wording import listed, quoted
from nqsolve.writing.pictures.canvas import write_pages
from nqsolve.writing.terminal import Look

JSON_VERSION = 2
# The backends that can be traced, for those that cannot and make much the same search.
_READABLE_TWINS = {
    "backtrack": "propagate:none",
    "propagate": "propagate:forward",
    "local": "local:conflicts",
}
_SUFFIXES = (".html", ".svg", ".pdf", ".png", ".json", ".txt")


def suffix_of(path: Path) -> str:
    """The extension, if a trace can be written in that format."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"a trace's file ends in {', '.join(_SUFFIXES)}: not {quoted(path.name)}")
    return path.suffix.lower()


@dataclass(frozen=True)
class Trace:
    """The searches of one board, in the order in which their backends were named."""

    board: Board
    first: bool
    searches: tuple[SearchTrace, ...]

    @property
    def status(self) -> TraceStatus:
        """That of the least complete search."""
        return max((search.status for search in self.searches), key=list(TraceStatus).index)

    def to_json(self) -> str:
        return _as_json(self)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the format that the extension names, whole or not at all."""
        suffix = suffix_of(Path(path))
        with writing_whole(Path(path)) as stream:
            if suffix in (".png", ".pdf"):
                write_pages(stream, [picture_of(self.board, self.searches)], suffix)
            else:
                stream.write(self._document(suffix).encode())

    def _document(self, suffix: str) -> str:
        if suffix == ".html":
            from nqsolve.solvers.tracing.page import as_page

            return as_page(self.board, self.searches)
        if suffix == ".txt":
            return "".join(
                line for search in self.searches for line in text.lines(self.board, search, Look())
            )
        return self.to_json() if suffix == ".json" else self._repr_svg_()

    def __str__(self) -> str:
        return "\n".join(map(summary, self.searches))

    def _repr_svg_(self) -> str:
        return picture_of(self.board, self.searches).svg()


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
    if board.optimises:
        how = "give a number of queens" if board.rules.weights is None else "leave out the weights"
        raise InputError(f"a trace cannot show that a placement is the best: {how}")
    chosen = dict(_create(name, board) for name in _names(backends))
    local = [isinstance(backend, LocalBackend) for backend in chosen.values()]
    if any(local) and not all(local):
        raise InputError("a trace shows tree searches or local searches: make one for each kind")
    if any(local) and board.n > LARGEST_WALKED:
        raise InputError(f"a local search can be traced up to n = {LARGEST_WALKED}")
    names = shown_names(list(chosen))
    if shared := [name for name in names if names.count(name) > 1]:
        raise InputError(f"two searches are named {quoted(shared[0])}: give each its own name")
    searches = []
    for name, (choice, backend) in zip(names, chosen.items(), strict=True):
        progress.start(None, "nodes")
        progress.show(name)
        if isinstance(backend, LocalBackend):
            searches.append(record_walk(name, choice.name, backend, board, max_nodes, timeout))
        else:
            recorder = StepRecorder(backend, max_nodes, timeout, progress)
            searches.append(recorder.record(name, choice.name, board, first))
    return Trace(board, first or any(local), tuple(searches))


def _names(backends: str | Iterable[str]) -> list[str]:
    texts = list(backends) if isinstance(backends, Iterable) else [backends]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"a backend is given by its name, not as {quoted(backends)}")
    given = split_names([backends] if isinstance(backends, str) else texts)
    names = [name for text in given for name in expand(text)]
    if not 1 <= len(names) <= MOST_SEARCHES:
        raise InputError(f"a trace takes from 1 to {MOST_SEARCHES} backends, not {len(names):,}")
    return names


def _create(name: str, board: Board) -> tuple[Choice, TracedBackend | LocalBackend]:
    if not is_auto(name) and (choice := choose(name)).info.traced:
        if refusal := choice.info.refusal(board, Task.FIRST):
            raise InputError(refusal)
        if isinstance(backend := choice.create(), TracedBackend | LocalBackend):
            return choice, backend
    if not is_auto(name) and (twin := _READABLE_TWINS.get(choice.info.family)):
        why = f"{quoted(name)} cannot be traced, but its readable form can: use "
        raise InputError(why, Setting("backend", twin))
    able = listed(info.name for info in BUILT_IN if info.traced)
    raise InputError(f"{quoted(name)} cannot be traced: the backends that can are {able}")


@dataclass(slots=True)
class _Event:
    """A trace may have millions, so each becomes a dictionary only while it is being written."""

    search: SearchTrace
    step: SearchStep


def _as_json(trace: Trace) -> str:
    """Fields may be added. Any other change needs a new version."""
    board = trace.board
    cells = {"queens": sorted(board.queens), "blocked": sorted(board.blocked)}
    rules = {} if board.is_classic else {"rules": board.rules.stated()}
    document = {
        "format": "nqsolve-trace",
        "version": JSON_VERSION,
        "board": {"n": board.n, **cells, **rules},
        "task": "first" if trace.first else "all",
        "status": trace.status,
        "searches": [_search(board, search) for search in trace.searches],
    }
    return json.dumps(document, separators=(",", ":"), default=_fields) + "\n"


def _search(board: Board, search: SearchTrace) -> dict[str, object]:
    events: list[object] = [_Event(search, step) for step in search.steps]
    for visit, kind in zip(search.visits, arrivals(search), strict=False):
        events.append({"event": kind, "columns": visit.columns, "conflicts": visit.conflicts})
    solutions = [each if board.by_rows else board.cells_of(each) for each in search.solutions]
    short_name = {} if search.name == search.backend else {"name": search.name}
    return {
        **short_name,
        "backend": search.backend,
        "status": search.status,
        "reason": search.reason,
        "statistics": search.statistics,
        "solutions": solutions,
        "events": events,
    }


def _fields(event: _Event) -> dict[str, object]:
    search, step = event.search, event.step
    fields: dict[str, object] = {"event": step.kind, "node": step.node, "cells": step.cells}
    if step.kind is StepKind.PLACE:
        fields["parent"] = search.nodes[step.node].parent
    if step.kind is StepKind.JUMP and (jump := search.nodes[step.node].jump):
        fields["to"] = jump[0]
    if why := step.why:
        shared = {"shared": [line[:2] for line in why.shared]} if why.shared else {}
        lines = [line[:2] for line in why.lines]
        fields["why"] = {"rule": why.rule, "lines": lines, "cells": why.cells, **shared}
    return fields
