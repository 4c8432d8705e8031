"""A trace as JSON. Fields may be added; any other change needs a new version."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from nqsolve.board import Board
from nqsolve.solvers.tracing.steps import SearchStep, SearchTrace, StepKind, TraceStatus

VERSION = 1


@dataclass(slots=True)
class _Event:
    """A trace may have millions, so each becomes a dictionary only while it is being written."""

    search: SearchTrace
    step: SearchStep


def as_json(board: Board, first: bool, status: TraceStatus, searches: Sequence[SearchTrace]) -> str:
    document = {
        "format": "nqsolve-trace",
        "version": VERSION,
        "board": {"n": board.n, "queens": sorted(board.queens), "blocked": sorted(board.blocked)},
        "task": "first" if first else "all",
        "status": status,
        "searches": [_search(search) for search in searches],
    }
    return json.dumps(document, separators=(",", ":"), default=_fields) + "\n"


def _search(search: SearchTrace) -> dict[str, object]:
    short_name = {} if search.name == search.backend else {"name": search.name}
    return {
        **short_name,
        "backend": search.backend,
        "status": search.status,
        "reason": search.reason,
        "statistics": search.statistics,
        "solutions": search.solutions,
        "events": [_Event(search, step) for step in search.steps],
    }


def _fields(event: _Event) -> dict[str, object]:
    search, step = event.search, event.step
    fields: dict[str, object] = {"event": step.kind, "node": step.node, "cells": step.cells}
    if step.kind is StepKind.PLACE:
        fields["parent"] = search.nodes[step.node].parent
    if why := step.why:
        fields["why"] = {"rule": why.rule, "lines": why.lines, "cells": why.cells}
    return fields
