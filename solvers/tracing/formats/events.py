"""A trace as JSON. Fields may be added; any other change needs a new version."""

import json
from collections.abc import Sequence

from nqsolve.board import Board
from nqsolve.solvers.tracing.steps import SearchStep, SearchTrace, StepKind, TraceStatus

VERSION = 1


def as_json(board: Board, first: bool, status: TraceStatus, searches: Sequence[SearchTrace]) -> str:
    document = {
        "format": "nqsolve-trace",
        "version": VERSION,
        "board": {"n": board.n, "queens": sorted(board.queens), "blocked": sorted(board.blocked)},
        "task": "first" if first else "all",
        "status": status,
        "searches": [
            {
                "backend": search.backend,
                "status": search.status,
                "reason": search.reason,
                "statistics": search.statistics,
                "solutions": search.solutions,
                "events": [_event(search, step) for step in search.steps],
            }
            for search in searches
        ],
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def _event(search: SearchTrace, step: SearchStep) -> dict[str, object]:
    event: dict[str, object] = {"event": step.kind, "node": step.node, "cells": step.cells}
    if step.kind is StepKind.PLACE:
        event["parent"] = search.nodes[step.node].parent
    if why := step.why:
        event["why"] = {"rule": why.rule, "lines": why.lines, "cells": why.cells}
    return event
