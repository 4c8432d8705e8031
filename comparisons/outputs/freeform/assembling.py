"""From records to boards: rows become grids, cells become placements, and all count from 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.array_rules import Placements
from nqsolve.checking.rules import violation
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.outputs.answer import Hints, Layout, UnreadableOutput
from nqsolve.comparisons.outputs.boards import Batcher, placement_of
from nqsolve.comparisons.outputs.freeform.guessing import Conventions, could_be_grid_row, is_aside
from nqsolve.comparisons.outputs.freeform.pieces import Break, Cells, Count, Marks, Numbers, Record
from nqsolve.comparisons.outputs.freeform.totals import Totals
from nqsolve.errors import Setting

LabelSink = Callable[[Placement, Sequence[int]], None]
"""Takes a placement and the number, from 1, of each row's queen."""

_LARGEST_DRAWN = 100
_NAMES = {"columns": "a list of columns", "cells": "a list of cells", "grid": "a grid"}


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
        board: Board,
        hints: Hints,
        guess: Conventions,
        boards: Batcher,
        labels: LabelSink | None,
    ) -> None:
        self.boards, self.totals, self.layout = boards, Totals(board, hints), hints.layout
        self.from_one = bool(guess.base or any(guess.cell_bases))
        self.style = ""  # how the first board was written
        self.labelled = self.shown_twice = self._after_gap = False
        self._board, self._n, self._hints, self._conventions = board, board.n, hints, guess
        self._label_sink, self._is_step, self._line = labels, False, 0
        self.steps = 0
        self._last_step = 0  # the line of an invalid step, until a board comes after it
        self._short_line = 0  # that of a first list that is too short
        self._unfinished: _Unfinished | None = None
        self._torn: _Unfinished | None = None  # the last board, if a gap ran through it
        self._last: Placement | Witness | None = None

    @property
    def takes_plain_lists(self) -> bool:
        """Whether `add_lists` would do just what `add` does with each list."""
        special = self._conventions.numeric_grid or self._conventions.numbered or self.shown_twice
        special = special or self._hints.transposed or self._last_step > 0
        return self.layout is Layout.COLUMNS and not special

    def add_lists(self, lists: Placements) -> None:
        self.boards.flush()
        self.boards.count += len(lists)
        columns = lists.astype(np.int8) - np.int8(self._conventions.base)
        self._last = tuple(columns[-1].tolist())
        self.boards.sink(columns)

    def add(self, record: Record, line: int) -> None:
        self._line, conventions, n = line, self._conventions, self._n
        match record:
            case Count():
                self.totals.add(record, line, self.boards.count)
            case Numbers(total=int(total)):
                self.totals.add(Count(total), line, self.boards.count)
            case Break.END:
                self._require_whole()
            case Break.STEP | Break.ANSWER:
                self._is_step = record is Break.STEP
            case Marks(marks, bare) if not bare or marks[0] in conventions.bare_marks:
                holds = [mark[0] in conventions.queen_marks for mark in marks]
                labels = [int(mark[1:]) for mark in marks if len(mark) > 1]
                queen = marks[holds.index(True)][0].upper() if True in holds else "Q"
                self._add_row(holds, labels, f"grids with {queen} for a queen")
            case Break.GAP | Marks():
                self._after_gap = True
            case Numbers(values) if conventions.asides and is_aside(values, n):
                pass
            case Numbers([row, column]) if conventions.pairs:
                self._add_cells(Cells([(row, column)]))
            case Numbers(values) if conventions.numeric_grid and (
                self._hints.layout or could_be_grid_row(values[-n:])
            ):
                row = self._unfinished.parts if self._unfinished else 0
                ranked = len(values) == n + 1 and values[0] in (row, row + 1, n - row)
                self._add_row(list(map(bool, values[ranked:])), [], "grids of 1 and 0")
            case Numbers():
                self._add_list(record)
            case Cells():
                self._add_cells(record)

    def finish(self, unended_line: int) -> None:
        self._require_whole()
        if self._short_line == unended_line > 0 and self.boards.count == 1:
            raise UnreadableOutput(unended_line, "the output stops in the middle of a board")
        self.boards.flush()
        if self._last_step:
            problem = "this invalid board may be an answer, or only a step; skip steps with "
            raise UnreadableOutput(self._last_step, problem, Setting("ignore"))

    def _require_whole(self) -> None:
        if board := self._unfinished:
            raise self._cut_short(self._torn or board)

    def _add_list(self, record: Numbers) -> None:
        self._require_whole()
        base, numbered = self._conventions.base, self._conventions.numbered
        values = record.values[1:] if numbered else record.values
        columns = tuple(value - base for value in values) if base else tuple(values)
        if 0 < len(columns) < self._n and not self.boards.count:
            self._short_line = self._line
        style = "strings of digits" if record.run_together else "lists of columns"
        style += f", counted from {base}" + (", each after one other number" if numbered else "")
        if self._hints.transposed or record.labels is not None:
            self._add_queens(list(enumerate(columns)), record.labels, Layout.COLUMNS, style)
        else:
            self._add_board(columns, Layout.COLUMNS, style)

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
        top, left = (0, 0) if record.notation else self._conventions.cell_bases
        queens = [(row - top, column - left) for row, column in record.values]
        bases = f"{top}" if top == left else f"{top} and {left}"
        style = record.notation or f"(row, column) pairs, counted from {bases}"
        if len(queens) == 1 < self._n and not record.notation:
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
            elif self._label_sink and self.layout in (None, layout):
                by_row = sorted(zip(queens, labels, strict=True))
                self._label_sink(board, [label + 1 - first for _, label in by_row])
        self._add_board(board, layout, style)

    def _add_board(self, board: Placement | Witness, layout: Layout, style: str) -> None:
        is_step, self._is_step = self._is_step, False
        is_step |= self._conventions.starts_empty and not (self.steps or self.boards.count)
        if is_step and (isinstance(board, Witness) or violation(self._board, board)):
            self.steps, self._last_step = self.steps + 1, self._line
        elif self.layout in (None, layout):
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
            problem = f"expected {_NAMES.get(self.layout, 'a count')}, found {_NAMES[layout]}"
            problem += "" if last is None else " that differs from the board before it"
            raise UnreadableOutput(self._line, problem)
        self.shown_twice = True


def _same_queens(one: Placement | Witness, other: Placement | Witness) -> bool:
    if isinstance(one, Witness) or isinstance(other, Witness):
        # Two queens in a row are, seen by columns, two in a column. Either way it is invalid.
        return all(isinstance(b, Witness) or len(set(b)) < len(b) for b in (one, other))
    return other in (one, one[::-1]) or set(enumerate(one)) == {(c, r) for r, c in enumerate(other)}
