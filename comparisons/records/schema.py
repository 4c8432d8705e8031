"""Results as JSON values, and back. The classes in `results` are the schema.

A field that is added to one of them with a default is written, read and validated from then on.
"""

import dataclasses
import hashlib
import re
from typing import Any

import msgspec

from nqsolve.board import Board
from nqsolve.comparisons.gate import overall
from nqsolve.comparisons.results import BoardResult, Header, PendingBoard, Results, Run, Verdict
from nqsolve.outcome import Skipped, StopReason, outcome_from_json, outcome_to_json
from nqsolve.packed_board import Cells

Json = dict[str, Any]

VERSION = 3
RECORD_FORMAT = "nqsolve-record"
_COUNTS = ("count", "valid", "total")  # written as strings, which no JSON reader rounds
_MASK = re.compile("[1-9a-f][0-9a-f]*")

# A run's line holds its outcome inline, and whether it is sound follows from the verdict.
_RUN_FIELDS = [f for f in dataclasses.fields(Run) if f.name not in ("outcome", "sound")]
_BLANK = Run("", Skipped(""))  # holds the defaults
_RunLine = msgspec.defstruct(
    "RunLine", [(f.name, f.type, getattr(_BLANK, f.name)) for f in _RUN_FIELDS]
)


def comparison_to_json(results: Results) -> Json:
    return header_to_json(results.header) | {
        "format": "nqsolve-comparison",
        "version": 3
        if any(b.packed.rules.variations for b in results.boards)
        else 2
        if results.header.settings.classes
        else 1,
        "status": results.status,
        "overall": overall(results).grade,
        "boards_left": results.boards_left,
        "boards": [_result_to_json(result) for result in results.boards],
    }


def _result_to_json(result: BoardResult) -> Json:
    queens, blocked = result.packed.cells()
    return board_to_json(result) | {
        "queens": queens,
        "blocked": blocked,
        "runs": [run_to_json(run) | {"sound": run.sound} for run in result.runs],
        "verdict": verdict_to_json(result.verdict),
    }


def header_to_json(header: Header) -> Json:
    return {"format": RECORD_FORMAT, "version": VERSION, **msgspec.to_builtins(header)}


def header_from_json(fields: Json) -> Header:
    # Early records tell a program only by its name.
    infos = [
        {"program": info["name"].startswith("external:")} | info for info in fields["backends"]
    ]
    return msgspec.convert(fields | {"backends": infos}, Header)


def board_to_json(board: PendingBoard | BoardResult) -> Json:
    fields = {field.name: getattr(board, field.name) for field in dataclasses.fields(PendingBoard)}
    packed = fields.pop("packed")
    cells = {
        "queens": packed.queens or None,
        "blocked": packed.blocked or None,
        "rules": packed.rules.stated() or None,
    }
    return _written({"name": board.name, "n": packed.n} | cells | fields)


def board_id(board: PendingBoard | BoardResult) -> str:
    """What stands for a board in the list of those that a command was asked for."""
    fields = board_to_json(PendingBoard(board.name, board.packed))
    return hashlib.sha256(msgspec.json.encode(fields, order="sorted")).hexdigest()[:12]


def board_from_json(fields: Json) -> PendingBoard:
    board = msgspec.convert(fields | {"packed": fields}, PendingBoard)
    packed, empty = board.packed, Board(board.packed.n, rules=board.packed.rules)
    if not all(_fit(cells, empty.n * empty.width) for cells in (packed.queens, packed.blocked)):
        raise ValueError("the size or a cell is out of range")
    return board


def _fit(cells: Cells, area: int) -> bool:
    if isinstance(cells, str):
        return bool(_MASK.fullmatch(cells)) and int(cells, 16).bit_length() <= area
    return all(0 <= number < area for number in cells)


def run_to_json(run: Run) -> Json:
    fields = msgspec.to_builtins({field.name: getattr(run, field.name) for field in _RUN_FIELDS})
    fields["statistics"] = dict(run.statistics) or None
    return _written({"backend": run.backend} | outcome_to_json(run.outcome) | fields)


def run_from_json(fields: Json) -> Run:
    line = msgspec.convert(_read(fields), _RunLine)
    return Run(outcome=outcome_from_json(fields), **msgspec.structs.asdict(line))


def verdict_to_json(verdict: Verdict) -> Json:
    fields = msgspec.to_builtins(verdict)
    fields |= {flag: fields[flag] or None for flag in ("of_classes", "proved", "one_model")}
    return _written(fields | {"findings": list(map(_written, fields["findings"])) or None})


def verdict_from_json(fields: Json) -> Verdict:
    # Early records hold `convicts` and `stopped_by` only in these words.
    findings = [
        {"convicts": not finding["message"].endswith("either may err")} | _read(finding)
        for finding in fields.get("findings", ())
    ]
    stop = StopReason.DISK if fields["message"].startswith("the disk is full") else None
    return msgspec.convert({"stopped_by": stop} | _read(fields) | {"findings": findings}, Verdict)


def _written(fields: Json) -> Json:
    return {key: str(v) if key in _COUNTS else v for key, v in fields.items() if v is not None}


def _read(fields: Json) -> Json:
    return fields | {key: int(fields[key], 10) for key in _COUNTS if key in fields}
