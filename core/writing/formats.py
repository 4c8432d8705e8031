"""The text formats of solutions. Each one streams, so no format holds them all."""

import heapq
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from itertools import permutations
from math import factorial

from nqsolve.board import Board, Cell, Placement
from nqsolve.errors import InputError, Setting
from nqsolve.notation import cell_name, chess_name
from nqsolve.outcome import Complete, Outcome, outcome_to_json

Labels = tuple[int, ...]
"""The number, from 1, of each row's queen."""


def cells_by_label(placement: Placement, labels: Labels) -> list[Cell]:
    return sorted(enumerate(placement), key=lambda cell: labels[cell[0]])


def labellings_of(board: Board) -> int:
    """How many labellings each of its solutions has."""
    if not board.is_classic or board.n > MAX_LABELLED_SIZE:
        limit = f"the classic rules, up to n = {MAX_LABELLED_SIZE:,}"
        raise InputError(Setting("labelled"), f" counts are for {limit}")
    return factorial(board.n)


def labellings(placement: Placement) -> Iterator[tuple[Placement, Labels]]:
    """Every labelling, ordered by the cell of q1, then of q2, and so on."""
    n = len(placement)
    for rows in permutations(range(n)):
        yield placement, tuple(queen + 1 for queen in sorted(range(n), key=rows.__getitem__))


def merged_labellings(placements: Iterable[Placement]) -> Iterator[tuple[Placement, Labels]]:
    """The labellings of all the placements in that one order, which is Pepcoding's."""
    yield from heapq.merge(*map(labellings, placements), key=lambda pair: cells_by_label(*pair))


JSON_VERSION = 1  # for the classic rules
MAX_LABELLED_SIZE = 1_000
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
    LIZARDS = "lizards"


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

    def unproved(self, placement: Placement, bound: int) -> str:
        """The best placement of a search that was stopped, which may be no solution."""
        return self.entry(0, placement, None)

    def tail(self, outcome: Outcome) -> str:
        return ""


def grid_rows(board: Board, placement: Placement = ()) -> list[str]:
    """A board as a grid file holds it, with `placement` or else its givens as the queens."""
    rows = [bytearray(b"." * board.width) for _ in range(board.n)]
    for row, column in board.blocked:
        rows[row][column] = ord("*")
    for row, column in board.cells_of(placement) if placement else board.queens:
        rows[row][column] = ord("Q")
    return [row.decode() for row in rows]


def fits_one_file(board: Board) -> bool:
    """Whether `board_text` shows all of its cells."""
    return not (board.rules.weights or (board.rules.regions and (board.queens or board.blocked)))


def board_text(board: Board) -> str:
    """A board as its file holds it: its regions, or else its givens and blocked cells."""
    if not (regions := board.rules.regions):
        return "".join(f"{row}\n" for row in grid_rows(board))
    is_plain = board.rules.stars == 1 and board.width == board.n
    names = [list(map(str, row)) for row in regions]
    between = (
        "" if is_plain and all(len(n) == 1 and n.isalpha() for row in names for n in row) else " "
    )
    head = "" if is_plain else f"{board.n} {board.width} {board.rules.stars}\n"
    return head + "".join(between.join(row) + "\n" for row in names)


def placement_text(board: Board, placement: Sequence[int]) -> Iterator[str]:
    """Each queen's column, or where the rules have no queen for each row, her cell."""
    return map(str, placement) if board.by_rows else map(cell_name, board.cells_of(placement))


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
        if not self.board.by_rows:
            return " ".join(placement_text(self.board, placement)) + "\n"
        return _joined(placement, " ") + "\n"


class _Chess(Writer):
    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        n = self.board.n
        if labels:
            cells = enumerate(cells_by_label(placement, labels), 1)
            return " ".join(f"q{label}={chess_name(cell, n)}" for label, cell in cells) + "\n"
        by_file = sorted(self.board.cells_of(placement), key=lambda cell: cell[1])
        return " ".join(chess_name(cell, n) for cell in by_file) + "\n"


class _Json(Writer):
    """Version 2 adds the rules, which a reader of version 1 would take to be the classic ones."""

    _findings = ""

    def head(self) -> str:
        fields = {
            "format": "nqsolve-solutions",
            "version": JSON_VERSION if self.board.is_classic else 2,
            "n": self.board.n,
            "queens": sorted(self.board.queens),
            "blocked": sorted(self.board.blocked),
        } | ({} if self.board.is_classic else {"rules": self.board.rules.stated()})
        return json.dumps(fields).removesuffix("}") + ', "solutions": ['

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        text = self._listed(placement)
        if labels is not None:
            text = f'{{"columns": {text}, "labels": [{_joined(labels, ", ")}]}}'
        if self.board.optimises:
            self._findings = f', "value": {self.board.value_of(placement)}'
        return (",\n" if index else "\n") + text

    def unproved(self, placement: Placement, bound: int) -> str:
        value, queens = self.board.value_of(placement), self._listed(placement)
        self._findings = f', "best_so_far": {queens}, "value": {value}, "bound": {bound}'
        return ""

    def tail(self, outcome: Outcome) -> str:
        return f'\n]{self._findings}, "outcome": {json.dumps(outcome_to_json(outcome))}}}\n'

    def _listed(self, placement: Placement) -> str:
        if self.board.by_rows:
            return f"[{_joined(placement, ', ')}]"
        return json.dumps(self.board.cells_of(placement))


class _Csv(Writer):
    separator = ","

    def head(self) -> str:
        if not self.board.by_rows:
            return "solution,row,column\n"
        kinds = ("row", "label") if self.labelled else ("row",)
        return ",".join(f"{kind}{row}" for kind in kinds for row in range(self.board.n)) + "\n"

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        if not self.board.by_rows:
            return "".join(f"{index + 1},{r},{c}\n" for r, c in self.board.cells_of(placement))
        return _joined(placement + (labels or ()), ",") + "\n"


class _LeetCode(Writer):
    max_size = MAX_GRID_SIZE

    def head(self) -> str:
        return "["

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        rows = ",".join(f'"{row}"' for row in grid_rows(self.board, placement)).replace("*", ".")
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
        grid = "/".join(grid_rows(self.board, placement))
        ranks = re.sub(
            r"\.+" if self.board.rules.walls else "[.*]+", lambda m: str(len(m[0])), grid
        )
        return f"{ranks} w - - 0 1\n" if ranks else "\n"


class _Lizards(Writer):
    """As the walls assignment of AI courses wants it."""

    max_size = MAX_GRID_SIZE

    def entry(self, index: int, placement: Placement, labels: Labels | None) -> str:
        grid = "\n".join(grid_rows(self.board, placement)).translate(str.maketrans(".Q*", "012"))
        return ("\n" if index else "OK\n") + grid + "\n"

    def tail(self, outcome: Outcome) -> str:
        return "FAIL\n" if outcome == Complete(0) else ""


_WRITERS: dict[Format, type[Writer]] = {
    Format.GRID: _Grid,
    Format.COLUMNS: _Columns,
    Format.CHESS: _Chess,
    Format.JSON: _Json,
    Format.CSV: _Csv,
    Format.LEETCODE: _LeetCode,
    Format.PEPCODING: _Pepcoding,
    Format.FEN: _Fen,
    Format.LIZARDS: _Lizards,
}


def writer_for(format: Format, board: Board, labelled: bool = False) -> Writer:
    kind = _WRITERS[format]
    if kind.max_size is not None and board.n > kind.max_size:
        raise InputError(f"the {format} format stops at n = {kind.max_size:,}: try columns")
    if labelled and not board.is_classic:
        raise InputError("queens are labelled only under the classic rules")
    if labelled and format in (Format.LEETCODE, Format.FEN, Format.LIZARDS):
        raise InputError(f"the {format} format has no place for labels: try pepcoding or json")
    return kind(board, labelled)


def _joined(numbers: tuple[int, ...], separator: str) -> str:
    if len(numbers) <= _JOINED_AT_ONCE:
        return separator.join(map(str, numbers))
    # Ten million short strings at once would take more memory than the solver did.
    pieces = (numbers[at : at + _JOINED_AT_ONCE] for at in range(0, len(numbers), _JOINED_AT_ONCE))
    return separator.join(_joined(piece, separator) for piece in pieces)
