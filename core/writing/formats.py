"""The text formats of solutions. Each one streams, so no format holds them all."""

import json
from enum import StrEnum

from nqsolve.board import Board, Placement
from nqsolve.errors import InputError
from nqsolve.notation import cell_name, chess_name
from nqsolve.outcome import Outcome, outcome_to_json
from nqsolve.writing.labels import Labels, cells_by_label

JSON_VERSION = 1
MAX_GRID_SIZE = 5_000
MAX_PEPCODING_SIZE = 12  # its order needs every solution before the first can be written

_JOINED_AT_ONCE = 65_536


class Format(StrEnum):
    GRID = "grid"
    COLUMNS = "columns"
    CHESS = "chess"
    JSON = "json"
    CSV = "csv"
    LEETCODE = "leetcode"
    PEPCODING = "pepcoding"
    FEN = "fen"


class Writer:
    """The text of a document: its head, then one entry for each solution, then its tail."""

    max_size: int | None = None
    separator: str | None = None  # set if an entry is only a line of columns, joined by this

    def __init__(self, board: Board, labelled: bool) -> None:
        self.board = board
        self.labelled = labelled

    def head(self) -> str:
        return ""

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        raise NotImplementedError

    def tail(self, outcome: Outcome) -> str:
        return ""


def grid_rows(board: Board, placement: Placement = ()) -> list[str]:
    """A board as a grid file holds it, with `placement` or else its givens as the queens."""
    rows = [bytearray(b"." * board.n) for _ in range(board.n)]
    for row, column in board.blocked:
        rows[row][column] = ord("*")
    for row, column in enumerate(placement) if placement else board.queens:
        rows[row][column] = ord("Q")
    return [row.decode() for row in rows]


class _Grid(Writer):
    max_size = MAX_GRID_SIZE

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        rows = grid_rows(self.board, placement)
        if labels:
            width = len(f"q{self.board.n}")
            rows = [
                " ".join((f"q{label}" if mark == "Q" else mark).ljust(width) for mark in row)
                for row, label in zip(rows, labels, strict=True)
            ]
        return ("\n" if index else "") + "\n".join(row.rstrip() for row in rows) + "\n"


class _Columns(Writer):
    separator = " "

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        if labels:
            cells = enumerate(cells_by_label(placement, labels), 1)
            return " ".join(f"q{label}={cell_name(cell)}" for label, cell in cells) + "\n"
        return _joined(placement, " ") + "\n"


class _Chess(Writer):
    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        n = self.board.n
        if labels:
            cells = enumerate(cells_by_label(placement, labels), 1)
            return " ".join(f"q{label}={chess_name(cell, n)}" for label, cell in cells) + "\n"
        by_file = sorted(range(n), key=placement.__getitem__)
        return " ".join(chess_name((row, placement[row]), n) for row in by_file) + "\n"


class _Json(Writer):
    def head(self) -> str:
        fields = {
            "format": "nqsolve-solutions",
            "version": JSON_VERSION,
            "n": self.board.n,
            "queens": sorted(self.board.queens),
            "blocked": sorted(self.board.blocked),
        }
        return json.dumps(fields).removesuffix("}") + ', "solutions": ['

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        text = f"[{_joined(placement, ', ')}]"
        if labels is not None:
            text = f'{{"columns": {text}, "labels": [{_joined(labels, ", ")}]}}'
        return (",\n" if index else "\n") + text

    def tail(self, outcome: Outcome) -> str:
        return f'\n], "outcome": {json.dumps(outcome_to_json(outcome))}}}\n'


class _Csv(Writer):
    separator = ","

    def head(self) -> str:
        kinds = ("row", "label") if self.labelled else ("row",)
        return ",".join(f"{kind}{row}" for kind in kinds for row in range(self.board.n)) + "\n"

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        return _joined(placement + (labels or ()), ",") + "\n"


class _LeetCode(Writer):
    max_size = MAX_GRID_SIZE

    def head(self) -> str:
        return "["

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        n = self.board.n
        rows = ",".join(f'"{"." * column}Q{"." * (n - 1 - column)}"' for column in placement)
        return (",\n" if index else "") + f"[{rows}]"

    def tail(self, outcome: Outcome) -> str:
        return "]\n"


class _Pepcoding(Writer):
    max_size = MAX_PEPCODING_SIZE

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        n = self.board.n
        queens = zip(placement, labels or (), strict=True)
        rows = ("-\t" * c + f"q{label}\t" + "-\t" * (n - 1 - c) + "\n" for c, label in queens)
        return "".join(rows) + "\n"


class _Fen(Writer):
    max_size = MAX_GRID_SIZE

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        last = self.board.n - 1
        ranks = "/".join(f"{c or ''}Q{last - c or ''}" for c in placement)
        return f"{ranks} w - - 0 1\n" if ranks else "\n"


_WRITERS: dict[Format, type[Writer]] = {
    Format.GRID: _Grid,
    Format.COLUMNS: _Columns,
    Format.CHESS: _Chess,
    Format.JSON: _Json,
    Format.CSV: _Csv,
    Format.LEETCODE: _LeetCode,
    Format.PEPCODING: _Pepcoding,
    Format.FEN: _Fen,
}


def writer_for(format: Format, board: Board, labelled: bool = False) -> Writer:
    kind = _WRITERS[format]
    if kind.max_size is not None and board.n > kind.max_size:
        raise InputError(f"the {format} format stops at n = {kind.max_size:,}: try columns")
    if labelled and format in (Format.LEETCODE, Format.FEN):
        raise InputError(f"the {format} format has no place for labels: try pepcoding or json")
    return kind(board, labelled)


def _joined(numbers: tuple[int, ...], separator: str) -> str:
    if len(numbers) <= _JOINED_AT_ONCE:
        return separator.join(map(str, numbers))
    # Ten million short strings at once would take more memory than the solver did.
    pieces = (numbers[at : at + _JOINED_AT_ONCE] for at in range(0, len(numbers), _JOINED_AT_ONCE))
    return separator.join(_joined(piece, separator) for piece in pieces)
