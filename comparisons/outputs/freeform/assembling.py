"""From records to boards: rows become grids, cells become placements, and all count from 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nqsolve.board import Cell, Placement
from nqsolve.checking.array_rules import Placements
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.outputs.answer import Hints, Layout, UnreadableOutput
from nqsolve.comparisons.outputs.freeform.guessing import Conventions, could_be_grid_row, is_axis
from nqsolve.comparisons.outputs.freeform.pieces import (
    SAT,
    Cells,
    Count,
    End,
    Marks,
    Numbers,
    Record,
)
from nqsolve.comparisons.outputs.freeform.totals import Totals
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.notation import cell_name

LabelSink = Callable[[Placement, Sequence[int]], None]
"""Takes a placement and the number, from 1, of each row's queen."""

_BATCH_QUEENS = 1 << 16
_NAMES = {
    Layout.COLUMNS: "a list of columns",
    Layout.GRID: "a grid",
    Layout.CELLS: "a list of cells",
    Layout.SAT: "a SAT solver's v lines",
    Layout.COUNT: "a count",
}


@dataclass
class _Unfinished:
    """A board that comes a row, or a queen, at a time."""

    layout: Layout
    line: int
    queens: list[Cell] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    parts: int = 0
    gaps: list[int] = field(default_factory=list)  # how many parts came before each gap


class Assembler:
    def __init__(
        self,
        n: int,
        hints: Hints,
        conventions: Conventions,
        sink: Callable[[Batch], None],
        label_sink: LabelSink | None,
    ) -> None:
        self.boards = 0
        self.totals = Totals()
        self.style = ""  # how the first board was written
        self.labelled = False
        self.shown_twice = False
        self._n, self._hints, self._conventions = n, hints, conventions
        self._sink, self._label_sink = sink, label_sink
        self._layout = hints.layout
        self._line = 0
        self._waiting: list[Placement] = []
        self._unfinished: _Unfinished | None = None
        self._torn: _Unfinished | None = None  # the last board, if a gap ran through it
        self._last: Placement | Witness | None = None

    @property
    def takes_plain_lists(self) -> bool:
        """Whether `add_lists` would do just what `add` does with each list."""
        special = self._conventions.numeric_grid or self._conventions.numbered or self.shown_twice
        return self._layout is Layout.COLUMNS and not (special or self._hints.transposed)

    @property
    def counts_from_one(self) -> bool:
        return bool(self._conventions.base or any(self._conventions.cell_bases))

    def add_lists(self, lists: Placements) -> None:
        self.flush()
        self.boards += len(lists)
        columns = lists.astype(np.int8) - np.int8(self._conventions.base)
        self._last = tuple(columns[-1].tolist())
        self._sink(columns)

    def add(self, record: Record, line: int, after_gap: bool) -> None:
        self._line = line
        match record:
            case Count():
                self.totals.add(record, line, self.boards)
            case End():
                self.require_whole()
            case Marks(marks):
                self._add_marks(marks, after_gap)
            case Numbers(values) if self._conventions.numeric_grid and (
                self._hints.layout or could_be_grid_row(values)
            ):
                self._add_row([bool(value) for value in values], [], "grids of 1 and 0", after_gap)
            case Numbers(values) if self._conventions.axes and is_axis(values, self._n):
                pass
            case Numbers():
                self._add_list(record)
            case Cells():
                self._add_cells(record, after_gap)

    def require_whole(self) -> None:
        if board := self._unfinished:
            raise self._cut_short(self._torn or board)

    def flush(self) -> None:
        if self._waiting:
            waiting, self._waiting = self._waiting, []
            self._sink(waiting)

    def _add_list(self, record: Numbers) -> None:
        self.require_whole()
        base, numbered = self._conventions.base, self._conventions.numbered
        values = record.values[1:] if numbered else record.values
        columns = tuple(value - base for value in values) if base else tuple(values)
        style = "strings of digits" if record.run_together else "lists of columns"
        style += f", counted from {base}" + ", each after one other number" * numbered
        if self._hints.transposed or record.labels is not None:
            self._add_queens(list(enumerate(columns)), record.labels, Layout.COLUMNS, style)
        else:
            self._add_board(columns, Layout.COLUMNS, style)

    def _add_marks(self, marks: Sequence[str], after_gap: bool) -> None:
        queen_marks = self._conventions.queen_marks
        holds = [mark[0] in queen_marks for mark in marks]
        labels = [int(mark[1:]) for mark in marks if len(mark) > 1]
        queen = marks[holds.index(True)][0].upper() if True in holds else "Q"
        self._add_row(holds, labels, f"grids with {queen} for a queen", after_gap)

    def _add_row(self, holds: list[bool], labels: list[int], style: str, after_gap: bool) -> None:
        if len(holds) != self._n:
            problem = f"expected a row of {self._n} squares, found {len(holds)}"
            raise UnreadableOutput(self._line, problem)
        row = self._unfinished.parts if self._unfinished else 0
        queens = [(row, column) for column, held in enumerate(holds) if held]
        del queens[2:]  # two are enough to show the fault
        self._add_part(queens, labels, Layout.GRID, style, after_gap)

    def _add_cells(self, record: Cells, after_gap: bool) -> None:
        top, left = (0, 0) if record.notation else self._conventions.cell_bases
        queens = [(row - top, column - left) for row, column in record.values]
        bases = f"{top}" if top == left else f"{top} and {left}"
        style = record.notation or f"(row, column) pairs, counted from {bases}"
        if len(queens) == 1 < self._n and not record.notation:
            self._add_part(queens, [], Layout.CELLS, style, after_gap)
        else:
            self.require_whole()
            layout = Layout.SAT if record.notation == SAT else Layout.CELLS
            self._add_queens(queens, record.labels, layout, style)

    def _add_part(
        self, queens: list[Cell], labels: list[int], layout: Layout, style: str, after_gap: bool
    ) -> None:
        if self._unfinished and self._unfinished.layout is not layout:
            self.require_whole()
        if not (board := self._unfinished):
            if self._torn and not after_gap:  # it borrowed rows from the board after it
                raise self._cut_short(self._torn)
            board = self._unfinished = _Unfinished(layout, self._line)
            self._torn = None
        elif after_gap:
            board.gaps.append(board.parts)
        board.queens += queens
        board.labels += labels
        board.parts += 1
        if board.parts == self._n:
            self._unfinished = None
            self._torn = board if 0 < len(board.gaps) < self._n - 1 else None
            self._add_queens(board.queens, board.labels or None, layout, style)

    def _cut_short(self, board: _Unfinished) -> UnreadableOutput:
        parts = "rows" if board.layout is Layout.GRID else "queens"
        found = board.gaps[0] if board is self._torn else board.parts
        problem = f"expected {self._n} {parts} in the board that starts here, found {found}"
        return UnreadableOutput(board.line, problem)

    def _add_queens(
        self, queens: list[Cell], labels: Sequence[int] | None, layout: Layout, style: str
    ) -> None:
        if self._hints.transposed:
            queens = [(column, row) for row, column in queens]
        board = _placement(queens, self._n)
        if labels is not None and not isinstance(board, Witness):
            self.labelled = True
            first = 0 if 0 in labels else 1
            if sorted(labels) != list(range(first, self._n + first)):
                board = Witness(board, f"its queens are not labelled 1 to {self._n}, once each")
            elif self._label_sink and self._is_main(layout):
                by_row = sorted(zip(queens, labels, strict=True))
                self._label_sink(board, [label + 1 - first for _, label in by_row])
        self._add_board(board, layout, style)

    def _is_main(self, layout: Layout) -> bool:
        return self._layout in (None, layout)

    def _add_board(self, board: Placement | Witness, layout: Layout, style: str) -> None:
        if not self._is_main(layout):
            return self._add_other_view(board, layout)
        self._layout, self.style, self._last = layout, self.style or style, board
        self.boards += 1
        if isinstance(board, Witness):
            self.flush()
            return self._sink(board)
        self._waiting.append(board)
        if len(self._waiting) * max(1, len(board)) >= _BATCH_QUEENS:
            self.flush()
        return None

    def _add_other_view(self, board: Placement | Witness, layout: Layout) -> None:
        """Many programs print a list and then draw it, by rows or by columns."""
        assert self._layout
        last, self._last = self._last, None
        if last is None or not _same_queens(last, board):
            problem = f"expected {_NAMES[self._layout]}, found {_NAMES[layout]}"
            if last is not None:
                problem += " that differs from the board before it"
            raise UnreadableOutput(self._line, problem)
        self.shown_twice = True


def _placement(queens: list[Cell], n: int) -> Placement | Witness:
    """The column of each row, if each row has exactly one queen."""
    columns: dict[int, int] = {}
    note, marked = "", tuple[Cell, ...]()
    for row, column in queens:
        if not 0 <= row < n:
            note = note or f"the queen at {cell_name((row, column))} is off the board"
        elif row not in columns:
            columns[row] = column
        elif not note:
            marked = (row, columns[row]), (row, column)
            note = f"the queens at {' and '.join(map(cell_name, marked))} share a row"
    if not note and len(queens) != n:
        note = f"it has {len(queens)} queens, not {n}"
    placement = tuple(columns.get(row, -1) for row in range(n))
    return Witness(placement, note, marked) if note else placement


def _same_queens(one: Placement | Witness, other: Placement | Witness) -> bool:
    if isinstance(one, Witness) or isinstance(other, Witness):
        # Two queens in a row are, seen by columns, two in a column. Either way it is invalid.
        return all(isinstance(b, Witness) or len(set(b)) < len(b) for b in (one, other))
    return one == other or set(enumerate(one)) == {(c, r) for r, c in enumerate(other)}
