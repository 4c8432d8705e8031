"""Which boards are the answer. Some are only steps of the search, or a second view of a board."""

from collections.abc import Iterator
from enum import Enum, auto

from nqsolve.board import Board, Placement
from nqsolve.checking.rules import violation
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.outputs.answer import Hints, Layout, UnreadableOutput
from nqsolve.comparisons.outputs.boards import Batcher
from nqsolve.comparisons.outputs.freeform import prose
from nqsolve.comparisons.outputs.freeform.claims import Claims
from nqsolve.comparisons.outputs.freeform.pieces import Text
from nqsolve.errors import Setting

_NAMES = {"columns": "a list of columns", "cells": "a list of cells", "grid": "a grid"}
_MAY_BE_STEP = "this invalid board may be an answer, or only a step; skip steps with "


class HeadingKind(Enum):
    STEP = auto()
    SOLUTION = auto()


class Selector:
    def __init__(self, board: Board, hints: Hints, boards: Batcher) -> None:
        self.boards, self.claims = boards, Claims(board, hints)
        self.layout, self.style = hints.layout, ""  # how the first board was written
        self._heading: HeadingKind | None = None  # what the words before the next board call it
        self.last: Placement | Witness | None = None
        self.starts_empty = self.shown_twice = self._has_solution_heading = False
        self._board, self._hints, self._steps = board, hints, 0
        # Lines: of the last board; of an invalid step that no answer has followed; and of an
        # invalid board with no heading, if only one solution was asked for.
        self._last_line = self._step_line = self._unnamed_line = 0

    def read(self, text: Text, line: int) -> None:
        self.claims.read(text, line, self.boards.count)
        is_step = prose.introduces_step(text.words.lower())
        if line == self._last_line and not text.is_heading:  # it is about the board before it
            if is_step and self._is_invalid(self.last):
                raise UnreadableOutput(line, _MAY_BE_STEP, Setting("ignore"))
        elif is_step or prose.introduces_solution(text.words.lower()):
            self._heading = HeadingKind.STEP if is_step else HeadingKind.SOLUTION
            if not (is_step or self._steps) and (text.is_heading or self.claims.ordinal):
                self.starts_empty = False  # "Solution 1" is no title, so its board is an answer
        elif not text.is_heading:
            self._heading = None

    def add(self, board: Placement | Witness, layout: Layout, style: str, line: int) -> None:
        heading, self._heading, self._last_line = self._heading, None, line
        first, is_new_layout = self._hints.first, self.layout not in (None, layout)
        if self.starts_empty and not (self._steps or self.boards.count):
            heading = HeadingKind.STEP
        invalid = (first or heading is HeadingKind.STEP) and self._is_invalid(board)
        self._step_line = 0 if first else self._step_line
        if invalid and heading is HeadingKind.STEP:
            self._steps, self._step_line = self._steps + 1, line
        elif is_new_layout and self.last is not None and _same_queens(self.last, board):
            self.last, self.shown_twice = None, True
        elif is_new_layout and (not first or self._hints.layout or invalid or self._unnamed_line):
            problem = f"expected {_NAMES.get(str(self.layout), 'a count')}, found {_NAMES[layout]}"
            differs = "" if self.last is None else " that differs from the board before it"
            raise UnreadableOutput(line, problem + differs)
        else:
            self.layout, self.style, self.last = layout, self.style or style, board
            self.boards.add(board)
            self._has_solution_heading |= heading is HeadingKind.SOLUTION
            self._unnamed_line = self._unnamed_line or (line if invalid and not heading else 0)

    def finish(self) -> None:
        self.boards.flush()
        may_be_trace = self.claims.passed_over and not self._is_invalid(self.last)
        unnamed = self._unnamed_line if may_be_trace or self.claims.gave_up else 0
        is_counted = self.claims.total(self.boards.count)[0] == self.boards.count
        if self.starts_empty and self._steps == 1 and (is_counted or self._has_solution_heading):
            self._step_line = 0  # the program itself leaves its empty board out
        if line := unnamed or self._step_line:
            raise UnreadableOutput(line, _MAY_BE_STEP, Setting("ignore"))

    def notes(self) -> Iterator[str]:
        if self.shown_twice:
            yield "boards that are shown in two ways were counted once"
        if self._steps:
            yield f"steps of the search that were passed over: {self._steps:,}"
        yield from self.claims.notes()

    def _is_invalid(self, board: Placement | Witness | None) -> bool:
        return isinstance(board, Witness) or bool(
            board is not None and violation(self._board, board)
        )


def _same_queens(one: Placement | Witness, other: Placement | Witness) -> bool:
    """Many programs print a list and then draw it, by rows or by columns."""
    if isinstance(one, Witness) or isinstance(other, Witness):
        # Two queens in a row are, seen by columns, two in a column. Either way it is invalid.
        return all(isinstance(b, Witness) or len(set(b)) < len(b) for b in (one, other))
    return other in (one, one[::-1]) or set(enumerate(one)) == {(c, r) for r, c in enumerate(other)}
