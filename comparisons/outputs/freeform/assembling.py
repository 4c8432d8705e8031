"""From records to boards: rows become grids, cells become placements, and all count from 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.array_rules import Placements
from nqsolve.checking.rules import violation
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.outputs.answer import Hints, Layout, Remark, UnreadableOutput
from nqsolve.comparisons.outputs.boards import Batcher, placement_of
from nqsolve.comparisons.outputs.freeform.guessing import Conventions, could_be_grid_row, is_ruler
from nqsolve.comparisons.outputs.freeform.pieces import (
    Cells,
    Count,
    End,
    Marks,
    Numbers,
    Record,
    Step,
)
from nqsolve.comparisons.outputs.freeform.totals import Totals
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.errors import Setting

LabelSink = Callable[[Placement, Sequence[int]], None]
"""Takes a placement and the number, from 1, of each row's queen."""

_LARGEST_DRAWN = 100
_NAMES = {
    Layout.COLUMNS: "a list of columns",
    Layout.GRID: "a grid",
    Layout.CELLS: "a list of cells",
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
    bare_rows_above: int = 0
    gaps: list[int] = field(default_factory=list)  # how many parts came before each gap


class Assembler:
    def __init__(
        self,
        board: Board,
        hints: Hints,
        conventions: Conventions,
        sink: Callable[[Batch], None],
        label_sink: LabelSink | None,
    ) -> None:
        self.boards = Batcher(sink)
        self.totals = Totals(board, hints)
        self.style = ""  # how the first board was written
        self.labelled = self._shown_twice = self._is_step = self._after_separator = False
        self._board, self._n, self._hints, self._conventions = board, board.n, hints, conventions
        self._label_sink, self.layout = label_sink, hints.layout
        self._line = self._bare_rows = self._steps = 0
        self._last_step = 0  # the line of an invalid step, until a board comes after it
        self._unfinished: _Unfinished | None = None
        self._torn: _Unfinished | None = None  # the last board, if a gap ran through it
        self._last: Placement | Witness | None = None

    @property
    def takes_plain_lists(self) -> bool:
        """Whether `add_lists` would do just what `add` does with each list."""
        special = self._conventions.numeric_grid or self._conventions.numbered or self._shown_twice
        return self.layout is Layout.COLUMNS and not (
            special or self._last_step or self._hints.transposed
        )

    @property
    def counts_from_one(self) -> bool:
        return bool(self._conventions.base or any(self._conventions.cell_bases))

    @property
    def notes(self) -> list[Remark]:
        notes = ["boards that are shown in two ways were counted once"] if self._shown_twice else []
        notes += (
            [f"steps of the search that were passed over: {self._steps:,}"] if self._steps else []
        )
        return list(map(Remark, notes))

    def add_lists(self, lists: Placements) -> None:
        self.boards.flush()
        self.boards.count += len(lists)
        columns = lists.astype(np.int8) - np.int8(self._conventions.base)
        self._last = tuple(columns[-1].tolist())
        self.boards.sink(columns)

    def add(self, record: Record, line: int, after_gap: bool) -> None:
        self._line, conventions, n = line, self._conventions, self._n
        match record:
            case Count():
                self.totals.add(record, line, self.boards.count)
            case Step(follows):
                self._is_step = follows
            case End():
                self._require_whole()
            case Marks():
                self._add_marks(record, after_gap)
            case Numbers(values) if conventions.rulers and is_ruler(values, n):
                pass
            case Numbers([row, column]) if conventions.pairs:
                self._add_cells(Cells([(row, column)]), after_gap)
            case Numbers(values) if conventions.numeric_grid and (
                self._hints.layout or could_be_grid_row(values[-n:])
            ):
                rank = self._unfinished.parts if self._unfinished else 0
                ranked = (
                    conventions.rulers
                    and len(values) == n + 1
                    and values[0] in (rank, rank + 1, n - rank)
                )
                self._add_row(list(map(bool, values[ranked:])), [], "grids of 1 and 0", after_gap)
            case Numbers():
                self._add_list(record)
            case Cells():
                self._add_cells(record, after_gap)

    def finish(self) -> None:
        self._require_whole()
        self.boards.flush()
        if self._last_step:
            problem = "this invalid board may be an answer, or only a step; skip steps with "
            raise UnreadableOutput(self._last_step, problem, Setting("ignore"))

    def _require_whole(self) -> None:
        if (board := self._unfinished) and not self._complete_from_above(board):
            raise self._cut_short(self._torn or board)

    def _complete_from_above(self, board: _Unfinished) -> bool:
        """A grid that ends short shows that the separators above it were its empty rows."""
        lacking = self._n - board.parts
        if board.gaps or lacking > board.bare_rows_above:
            return False
        self._unfinished = None
        queens = [(row + lacking, column) for row, column in board.queens]
        self._add_queens(queens, None, board.layout, self.style or "grids")
        return True

    def _add_list(self, record: Numbers) -> None:
        self._require_whole()
        base, numbered = self._conventions.base, self._conventions.numbered
        values = record.values[1:] if numbered else record.values
        columns = tuple(value - base for value in values) if base else tuple(values)
        style = "strings of digits" if record.run_together else "lists of columns"
        style += f", counted from {base}" + ", each after one other number" * numbered
        if self._hints.transposed or record.labels is not None:
            self._add_queens(list(enumerate(columns)), record.labels, Layout.COLUMNS, style)
        else:
            self._add_board(columns, Layout.COLUMNS, style)

    def _add_marks(self, row: Marks, after_gap: bool) -> None:
        marks, used = row.values, self._conventions.grid_marks
        if row.bare and (not self._unfinished or (used and marks[0] not in used)):
            self._bare_rows = 1 + (0 if after_gap else self._bare_rows)
            if used and marks[0] not in used:
                self._bare_rows = 0
            elif self._bare_rows == self._n:  # so many separators are a grid with no queen
                self._bare_rows = 0
                self._add_queens([], None, Layout.GRID, "grids")
            self._after_separator = True
            return
        after_gap, self._after_separator = after_gap or self._after_separator, False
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
        if self._n > _LARGEST_DRAWN:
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
            self._require_whole()
            self._add_queens(queens, record.labels, Layout.CELLS, style)

    def _add_part(
        self, queens: list[Cell], labels: list[int], layout: Layout, style: str, after_gap: bool
    ) -> None:
        if self._unfinished and self._unfinished.layout is not layout:
            self._require_whole()
        if self._unfinished and after_gap and self._unfinished.parts > 1:
            self._complete_from_above(self._unfinished)
        if not (board := self._unfinished):
            if self._torn and not after_gap:  # it borrowed rows from the board after it
                raise self._cut_short(self._torn)
            board = self._unfinished = _Unfinished(layout, self._line)
            self._torn, board.bare_rows_above, self._bare_rows = None, self._bare_rows, 0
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
        board = placement_of(queens, self._n)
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
        return self.layout in (None, layout)

    def _add_board(self, board: Placement | Witness, layout: Layout, style: str) -> None:
        is_step, self._is_step = self._is_step, False
        if is_step and (isinstance(board, Witness) or violation(self._board, board)):
            self._steps, self._last_step = self._steps + 1, self._line
        elif self._is_main(layout):
            self.layout, self.style, self._last = layout, self.style or style, board
            self.boards.add(board)
            if self._hints.first:
                self._last_step = 0
        else:
            self._add_other_view(board, layout)

    def _add_other_view(self, board: Placement | Witness, layout: Layout) -> None:
        """Many programs print a list and then draw it, by rows or by columns."""
        assert self.layout
        last, self._last = self._last, None
        if last is None or not _same_queens(last, board):
            problem = f"expected {_NAMES[self.layout]}, found {_NAMES[layout]}"
            if last is not None:
                problem += " that differs from the board before it"
            raise UnreadableOutput(self._line, problem)
        self._shown_twice = True


def _same_queens(one: Placement | Witness, other: Placement | Witness) -> bool:
    if isinstance(one, Witness) or isinstance(other, Witness):
        # Two queens in a row are, seen by columns, two in a column. Either way it is invalid.
        return all(isinstance(b, Witness) or len(set(b)) < len(b) for b in (one, other))
    return other in (one, one[::-1]) or set(enumerate(one)) == {(c, r) for r, c in enumerate(other)}
