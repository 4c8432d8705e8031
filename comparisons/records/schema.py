"""Results as JSON values, and back. Decoding raises ValueError, TypeError or KeyError."""

import math
import re
from dataclasses import asdict
from typing import Any, TypeVar

from nqsolve.board import MAX_SIZE
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.results import (
    Basis,
    BoardResult,
    Comparison,
    Entrant,
    Gallery,
    Header,
    Job,
    Run,
    Settings,
    Status,
    Verdict,
)
from nqsolve.outcome import outcome_from_json, outcome_to_json
from nqsolve.packed_board import Cells, PackedBoard
from nqsolve.solvers.interface import Task

Json = dict[str, Any]
Value = TypeVar("Value")

VERSION = 1
RECORD_FORMAT = "nqsolve-record"
_TIMES = tuple(f"{part}seconds" for part in ("", "cpu_", "first_", "build_", "startup_", "check_"))
_MASK = re.compile("[1-9a-f][0-9a-f]*")


def comparison_to_json(comparison: Comparison) -> Json:
    """What `compare --json` prints."""
    return header_to_json(comparison.header) | {
        "format": "nqsolve-comparison",
        "status": comparison.status,
        "boards": [_result_to_json(result) for result in comparison.boards],
    }


def _result_to_json(result: BoardResult) -> Json:
    queens, blocked = result.packed.cells()
    return board_to_json(result.name, result.packed, result.diagonals, result.expected) | {
        "queens": queens,
        "blocked": blocked,
        "runs": [run_to_json(run) | {"sound": run.sound} for run in result.runs],
        "verdict": verdict_to_json(result.verdict),
    }


def header_to_json(header: Header) -> Json:
    return {"format": RECORD_FORMAT, "version": VERSION, **asdict(header)}


def header_from_json(fields: Json) -> Header:
    given = fields["settings"]
    settings = Settings(
        Task(given["task"]),
        typed(given["repeat"], int),
        _measure(given.get("timeout")),
        optional(given.get("memory"), int),
        typed(given["jobs"], int),
        typed(given["skip_after"], int),
    )
    machine, versions = (
        {key: typed(text, str) for key, text in typed(fields[part], dict).items()}
        for part in ("machine", "versions")
    )
    backends = tuple(
        Entrant(*(typed(entry[key], str) for key in ("name", "family", "model")))
        for entry in fields["backends"]
    )
    command, started = typed(fields["command"], str), typed(fields["started"], str)
    return Header(command, started, machine, versions, backends, settings, unreadable_in(fields))


def unreadable_in(fields: Json) -> tuple[str, ...]:
    return tuple(typed(message, str) for message in typed(fields.get("unreadable", []), list))


def board_to_json(
    name: str, packed: PackedBoard, diagonals: int | None, expected: bool | None
) -> Json:
    cells = {"queens": packed.queens or None, "blocked": packed.blocked or None}
    facts = {"diagonals": diagonals, "expected": expected}
    return _present({"name": name, "n": packed.n} | cells | facts)


def job_from_json(fields: Json) -> Job:
    n = typed(fields["n"], int)
    if not 0 <= n <= MAX_SIZE:
        raise ValueError("not a board's size")
    return Job(
        typed(fields["name"], str),
        PackedBoard(n, _cells(fields.get("queens", ()), n), _cells(fields.get("blocked", ()), n)),
        optional(fields.get("diagonals"), int),
        optional(fields.get("expected"), bool),
    )


def _cells(cells: Any, n: int) -> Cells:
    if isinstance(cells, str):
        if _MASK.fullmatch(cells) and int(cells, 16).bit_length() <= n * n:
            return cells
    elif all(0 <= typed(number, int) < n * n for number in cells):
        return tuple(cells)
    raise ValueError("a cell is off the board")


def run_to_json(run: Run) -> Json:
    fields: Json = {"backend": run.backend, **outcome_to_json(run.outcome)}
    for name in _TIMES:
        fields[name] = getattr(run, name)
    fields["peak_bytes"], fields["statistics"] = run.peak_bytes, dict(run.statistics) or None
    fields["valid"] = None if run.valid is None else str(run.valid)
    texts = {"fingerprint": run.fingerprint, "chosen": run.chosen, "detail": run.detail}
    return _present(fields | texts)


def run_from_json(fields: Json) -> Run:
    statistics = typed(fields.get("statistics", {}), dict)
    if not all(map(math.isfinite, statistics.values())):
        raise ValueError("a statistic is not a number")
    wall, cpu, first, build, startup, check = map(_measure, map(fields.get, _TIMES))
    run = Run(
        typed(fields["backend"], str),
        outcome_from_json(fields),
        wall,
        cpu,
        optional(_measure(fields.get("peak_bytes")), int),
        first,
        build,
        startup,
        check,
        statistics,
        optional(fields.get("fingerprint"), str),
        optional(fields.get("chosen"), str),
        int(typed(fields["valid"], str)) if "valid" in fields else None,
        optional(fields.get("detail"), str),
    )
    if wall is None and run.finished:
        raise ValueError("a finished run has no time")
    return run


def verdict_to_json(verdict: Verdict) -> Json:
    findings = [asdict(finding) | {"total": str(finding.total)} for finding in verdict.findings]
    return _present(
        {
            "status": verdict.status,
            "basis": verdict.basis,
            "message": verdict.message,
            "between": verdict.between,
            "count": None if verdict.count is None else str(verdict.count),
            "solvable": verdict.solvable,
            "findings": findings or None,
        }
    )


def verdict_from_json(fields: Json) -> Verdict:
    return Verdict(
        Status(fields["status"]),
        Basis(fields["basis"]),
        typed(fields["message"], str),
        tuple(typed(name, str) for name in fields["between"]),
        int(typed(fields["count"], str)) if "count" in fields else None,
        optional(fields.get("solvable"), bool),
        tuple(map(_finding, fields.get("findings", ()))),
    )


def _finding(fields: Json) -> Finding:
    witnesses = tuple(
        Witness(
            _numbers(witness["placement"]),
            typed(witness["note"], str),
            tuple((row, column) for row, column in map(_numbers, witness["marked"])),
        )
        for witness in fields["witnesses"]
    )
    backend, message = typed(fields["backend"], str), typed(fields["message"], str)
    total = int(typed(fields["total"], str))
    return Finding(Fault(fields["fault"]), backend, total, message, witnesses)


def gallery_from_json(fields: Json, n: int) -> Gallery:
    distinct, heat = (tuple(map(_numbers, fields[part])) for part in ("distinct", "heat"))
    if len(heat) != n or any(len(row) != n for row in distinct + heat):
        raise ValueError("the gallery does not fit the board")
    return Gallery(typed(fields["classes"], int), distinct, heat)


def typed(value: object, kind: type[Value]) -> Value:
    if type(value) is not kind:
        raise TypeError(f"expected {kind.__name__}")
    return value


def optional(value: object, kind: type[Value]) -> Value | None:
    return None if value is None else typed(value, kind)


def _measure(value: float | None) -> float | None:
    if value is not None and not (isinstance(value, (float, int)) and 0 <= value < 1e18):
        raise ValueError("a time or a size is not a number from 0 up")
    return value


def _numbers(values: list[object]) -> tuple[int, ...]:
    return tuple(typed(value, int) for value in values)


def _present(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None}
