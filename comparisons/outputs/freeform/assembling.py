"""From records to boards: rows become grids, cells become placements, and all count from 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nqsolve.board import Cell, Placement
from nqsolve.checking.array_rules import Placements
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.outputs.answer import SKIP_IT, Hints, Layout, UnreadableOutput
from nqsolve.comparisons.outputs.boards import placement_of
from nqsolve.comparisons.outputs.freeform import prose
from nqsolve.comparisons.outputs.freeform.guessing import (
    Conventions,
    could_be_grid_row,
    empty_square,
    is_aside,
)
from nqsolve.comparisons.outputs.freeform.pieces import Break, Cells, Marks, Numbers, Record, Text
from nqsolve.comparisons.outputs.freeform.selecting import Selector

LabelSink = Callable[[Placement, Sequence[int]], None]
"""Takes a placement and the number, from 1, of each row's queen."""

_LARGEST_DRAWN = 100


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
        self, n: int, hints: Hints, guess: Conventions, selector: Selector, labels: LabelSink | None
    ) -> None:
        self._n, self._hints, self._conventions = n, hints, guess
        self._selector, self._label_sink = selector, labels
        selector.starts_empty = guess.starts_empty
        self.from_one = bool(guess.base or any(guess.cell_bases))
        self.labelled = self.has_list = self._after_gap = self._is_given = False
        self.plain_line = 0  # the last with a list that `add_lists` would have read the same
        self._line = self._short_line = 0  # that of a first list that is too short
        self._unfinished: _Unfinished | None = None
        self._torn: _Unfinished | None = None  # the last board, if a gap ran through it

    def add_lists(self, lists: Placements) -> None:
        columns = lists.astype(np.int8) - np.int8(self._conventions.base)
        self._selector.last = tuple(columns[-1].tolist())
        self._selector.boards.add_all(columns)

    def add(self, record: Record, line: int) -> None:
        self._line, conventions, n = line, self._conventions, self._n
        match record:
            case Text():
                self._selector.read(record, line)
                self._after_gap |= not record.is_heading
                self._is_given = record.is_heading and prose.introduces_givens(record.words.lower())
            case Cells() if self._is_given:
                self._is_given = False
            case Numbers(as_text=number) if number:
                self._selector.claims.read(Text(number), line, self._selector.boards.count)
            case Break.END:
                self.has_list = True
                self._selector.claims.unread = self._selector.claims.unread or (line, "[]")
                self._require_whole()
            case Marks(marks, bare) if not bare or marks[0] in conventions.bare_marks:
                holds = [mark[0] in conventions.queen_marks for mark in marks]
                labels = [int(mark[1:]) for mark in marks if len(mark) > 1]
                queen = marks[holds.index(True)][0].upper() if True in holds else "Q"
                self._add_row(holds, labels, f"grids with {queen} for a queen")
            case Numbers([mark, *rest]) if str(mark) in conventions.bare_marks and {*rest} == {
                mark
            }:
                self.add(Marks([str(mark), *map(str, rest)]), line)
            case Break.GAP | Marks():
                self._after_gap = True
            case Numbers(values) if conventions.asides and is_aside(values, n):
                pass
            case Numbers(()) if n == 0 and self._hints.layout in (Layout.GRID, Layout.CELLS):
                self._selector.add((), self._hints.layout, "lists of no queens", line)
            case Numbers([row, column]) if conventions.pairs:
                self._add_cells(Cells([(row, column)]))
            case Numbers(values) if conventions.numeric_grid and (
                self._hints.layout or could_be_grid_row(values[-n:])
            ):
                row = self._unfinished.parts if self._unfinished else 0
                ranked = len(values) == n + 1 and values[0] in (row, row + 1, n - row)
                empty = empty_square(squares := values[ranked:])
                self._add_row([each != empty for each in squares], [], f"grids of 1 and {empty}")
            case Numbers():
                self._add_list(record)
            case Cells():
                self._add_cells(record)

    def finish(self, unended_line: int) -> None:
        self._require_whole()
        if self._short_line == unended_line > 0 and self._selector.boards.count == 1:
            raise UnreadableOutput(unended_line, "the output stops in the middle of a board")

    def _require_whole(self) -> None:
        if board := self._unfinished:
            raise self._cut_short(self._torn or board)

    def _add_list(self, record: Numbers) -> None:
        self._require_whole()
        base, numbered = self._conventions.base, self._conventions.numbered
        values = record.values[1:] if numbered else record.values
        columns = tuple(value - base for value in values) if base else tuple(values)
        if 0 < len(columns) < self._n and not self._selector.boards.count:
            self._short_line = self._line
        style = "strings of digits" if record.run_together else "lists of columns"
        style += f", counted from {base}" + (", each after one other number" if numbered else "")
        if self._hints.transposed or record.labels is not None:
            self._add_queens(list(enumerate(columns)), record.labels, Layout.COLUMNS, style)
        else:
            self._selector.add(columns, Layout.COLUMNS, style, self._line)
            special = self._conventions.numeric_grid or numbered
            self.plain_line = 0 if special or self._selector.shown_twice else self._line

    def _add_row(self, holds: list[bool], labels: list[int], style: str) -> None:
        if len(holds) != self._n:
            problem = f"expected a row of {self._n} squares, found {len(holds)}"
            raise UnreadableOutput(self._line, problem)
        row = self._unfinished.parts if self._unfinished else 0
        queens = [(row, column) for column, held in enumerate(holds) if held]
        if self._n > _LARGEST_DRAWN:
            del queens[2:]  # two are enough to show the fault
        self._add_part(queens, labels, Layout.GRID, style)

    def _add_cells(self, record: Cells) -> None:
        top, left = (0, 0) if record.is_chess else self._conventions.cell_bases
        queens = [(row - top, column - left) for row, column in record.values]
        bases = f"{top}" if top == left else f"{top} and {left}"
        style = f"(row, column) pairs, counted from {bases}"
        style = "chess notation" if record.is_chess else style
        if len(queens) > self._n + 1 and self._hints.counting:
            raise UnreadableOutput(self._line, "these cells may be a board, or a trace", *SKIP_IT)
        if len(queens) == 1 < self._n:
            self._add_part(queens, [], Layout.CELLS, style)
        else:
            self._require_whole()
            self._add_queens(queens, record.labels, Layout.CELLS, style)

    def _add_part(self, queens: list[Cell], labels: list[int], layout: Layout, style: str) -> None:
        if self._unfinished and self._unfinished.layout is not layout:
            self._require_whole()
        after_gap, self._after_gap = self._after_gap, False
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
        board = placement_of(queens, self._n)
        if labels is not None and not isinstance(board, Witness):
            self.labelled = True
            first = 0 if 0 in labels else 1
            if sorted(labels) != list(range(first, self._n + first)):
                board = Witness(board, f"its queens are not labelled 1 to {self._n}, once each")
            elif self._label_sink and self._selector.layout in (None, layout):
                by_row = sorted(zip(queens, labels, strict=True))
                self._label_sink(board, [label + 1 - first for _, label in by_row])
        self._selector.add(board, layout, style, self._line)
