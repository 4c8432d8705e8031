"""PyCSP3's JSON data files: `{"n": 4, "blocks": [[0, 1]]}`, counted from 0.

Collections of region puzzles hold each as the text of a grid, under "grid", "problem" or "regions".
"""

import json
import re
from itertools import islice
from typing import Any

from nqsolve.board import Board, Cell
from nqsolve.errors import InputError
from nqsolve.reading.formats.regions import parse_regions
from nqsolve.reading.puzzle import check_board_count, check_cell_count
from nqsolve.reading.sizes import parse_whole
from nqsolve.reading.text import Malformed, NotABoard, line_at
from nqsolve.wording import quoted

_KEYS = ("n", "blocks")


def parse_json(text: str) -> list[Board]:
    """One object, a list of them, or one after another as in JSON Lines."""
    if re.match(r"\s*+\[\s*+\{", text):
        if not all(isinstance(item, dict) for item in _load(text)):
            raise NotABoard("it is a JSON list, but not of boards")
    elif not re.search(r"\}\s*+\{", text):
        return [_board(text)]
    # A board has no object inside it, so each runs from one brace to the next.
    boards: list[Board] = []
    check_cell_count(text.count("[") - text.count("{"))
    for piece in re.finditer(r"\{[^}]*+\}?|[^\s,\[\]]", text):
        try:
            boards.append(_board(piece[0]))
        except Malformed as error:
            line = line_at(text, piece.start()) + (error.line or 1) - 1
            in_another_file = not boards and not re.match(r'(?i)\{\s*"(?:n|blocks)"', piece[0])
            raise (NotABoard if in_another_file else Malformed)(str(error), line) from None
        check_board_count(len(boards))
    return boards


def _board(text: str) -> Board:
    fields = _load(text)
    if isinstance(fields, dict) and (boards := _regions(fields)):
        return boards[0]
    if not isinstance(fields, dict) or "format" in fields or fields.keys().isdisjoint(_KEYS):
        raise NotABoard('it is JSON, but not a board such as {"n": 4, "blocks": [[0, 1]]}')
    for key in fields:
        if key not in _KEYS:
            raise Malformed(f"the key {quoted(key)} is not n or blocks", _line_of(key, text))
    if "n" not in fields:
        raise Malformed("it does not give n, the board's size")
    try:
        n = parse_whole(json.dumps(fields["n"]).strip('"').removesuffix(".0"))
    except InputError as error:
        raise Malformed(str(error), _line_of("n", text)) from None
    blocks = fields.get("blocks")
    if not isinstance(blocks, list | None):
        raise Malformed("blocks must be a list of pairs", _line_of("blocks", text))
    return Board(n, blocked=[_cell(pair, i, n, text) for i, pair in enumerate(blocks or ())])


def _regions(fields: dict[str, Any]) -> list[Board] | None:
    grid = fields.get("grid", fields.get("problem", fields.get("regions")))
    if grid is None or "format" in fields:
        return None
    lines = []
    for key, value in fields.items():
        if key in ("n", "size", "stars") and _whole(value) in range(100):
            lines.append(f"{key} = {_whole(value)}")
        elif value is not grid and key not in ("id", "name", "solution", "solutions"):
            raise Malformed(f"the key {quoted(key)} beside the grid could change the puzzle")
    try:
        return parse_regions(
            "\n".join(map(str, lines + (grid if isinstance(grid, list) else [grid])))
        )
    except Malformed as error:
        raise Malformed(error) from None  # its line is not the file's


def _load(text: str) -> Any:
    check_cell_count(text.count("[") + text.count("{") - 2)
    if deep := re.search(r"(?:[\[{][^\[\]{}]*+){20}", text):
        raise Malformed("it is nested too deeply", line_at(text, deep.start()))
    try:
        return json.loads(text, object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        raise Malformed(f"it is not valid JSON: {error.msg.lower()}", error.lineno) from None
    except RecursionError:
        raise Malformed("it is nested too deeply") from None
    except Malformed:
        raise
    except ValueError:  # Python refuses integers of thousands of digits
        raise Malformed("a number in it is far too long") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if (name := key.strip().lower()) in fields and name in _KEYS:
            raise Malformed(f"{name} is given twice")
        fields[name] = value
    return fields


def _cell(pair: object, index: int, n: int, text: str) -> Cell:
    match list(map(_whole, pair)) if isinstance(pair, list) else None:
        case [int(row), int(column)]:
            if 0 <= row < n and 0 <= column < n:
                return row, column
            cause = f"is off the {n}x{n} board (JSON counts from 0)"
        case _:
            cause = "is not a pair of whole numbers"
    # Every pair before this one has exactly one bracket, and so has the list.
    skipped = index + 1 if isinstance(pair, list) else index
    bracket = next(islice(re.finditer(r"\[", text), skipped, None), None)
    line = line_at(text, bracket.start()) if bracket else None
    raise Malformed(f"{quoted(json.dumps(pair))} {cause}", line)


def _whole(value: object) -> int | None:
    """Some programs write every number as a float, or as a string."""
    if type(value) is int:
        return value
    match = re.fullmatch(r"(-?[0-9]{1,18})(?:\.0)?", str(value))
    return int(match[1]) if match else None


def _line_of(key: str, text: str) -> int:
    return line_at(text, max(0, text.lower().find(f'"{key}"')))
