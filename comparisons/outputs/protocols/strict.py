"""What the readers of solvers' formats share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import ClassVar, NoReturn

from nqsolve.board import Cell, Placement
from nqsolve.comparisons.findings import Remark, Witness
from nqsolve.comparisons.outputs.answer import (
    SKIP_IT,
    Answer,
    Batcher,
    Hints,
    OutputProtocol,
    SearchEnd,
    UnreadableOutput,
    bases_of,
    placement_of,
)
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.freeform.text import TROUBLE, may_be_answer
from nqsolve.wording import plural, quoted

_MOST_STATISTICS = 200
_CELL_NAME = re.compile(r"[A-Za-z]+[_\[(]?([0-9]{1,9})(?:[_,]|\]\[)([0-9]{1,9})[\])]?")


class StrictReader(ABC):
    """A search counts as complete only when the solver says so, in a line that is whole."""

    protocol: ClassVar[OutputProtocol]
    title: ClassVar[str]
    normal_exits: ClassVar[frozenset[int]] = frozenset({0})

    def __init__(self, free: FreeFormReader) -> None:
        self.last_board_line = 0
        self._board, self._n = free.board, free.board.n
        self._width, self._all_cells = free.board.width, free.board.n * free.board.width
        self._hints: Hints = free.hints
        self._boards = Batcher(free.sink)
        self._line = 0
        self._exhausted = False  # it said that there are no other solutions
        self._unreliable = False  # it said something that no later line makes good
        self._count: int | None = None
        self._abridged = self._optimal = False
        self._latest: Placement | Witness | None = None  # of an optimiser's improving placements
        self._statistics: dict[str, int | float | str] = {}
        self._bases: tuple[int, int] | None = None
        self._notes: list[Remark] = []

    @staticmethod
    @abstractmethod
    def recognises(opening: str) -> bool:
        """Whether output that starts with these lines is in this format."""

    @abstractmethod
    def _read(self, text: str, ended: bool) -> None:
        """Take a line that is not blank. `ended` is false for a last line that may be cut."""

    def read(self, text: str, line: int, ended: bool = True) -> None:
        self._line = line
        try:
            if text := text.strip():
                self._read(text, ended)
        except UnreadableOutput:
            if ended:
                raise

    def finish(self) -> Answer:
        boards, count = self.abandon(), self._count
        end = SearchEnd.STOPPED if boards or count else SearchEnd.UNKNOWN
        if self._unreliable:
            end, count = SearchEnd.STOPPED if boards else SearchEnd.UNKNOWN, None
        elif self._exhausted:
            end, count = SearchEnd.COMPLETE, count if boards or count else 0
        elif not count:
            count = None
        parts = [plural(boards, "solution")] if boards else []
        if count is not None:
            parts.append(f"a count of {count:,}" if count else "a claim that there is no solution")
        reading = f"{' and '.join(parts) or 'no answer'} in {self.title}"
        if self._hints.transposed:
            reading += ", with rows and columns swapped"
        return Answer(
            boards,
            count,
            end,
            reading,
            tuple(self._notes),
            any(self._bases or ()),
            self.protocol,
            self._statistics,
            self._abridged and bool(count),
            may_be_worse=self._board.optimises and not self._optimal,
        )

    def abandon(self) -> int:
        if self._latest is not None and not self._boards.count:
            self._boards.add(self._latest)
        self._boards.flush()
        return self._boards.count

    def _add_board(self, queens: list[Cell], from_zero: bool = False) -> None:
        """The first board shows whether rows and columns count from 0 or 1."""
        if self._bases is None:
            base = 0 if from_zero else self._hints.base
            guess = bases_of(queens, self._board) or (0, 0)
            self._bases = guess if base is None else (base, base)
        cells = [(row - self._bases[0], column - self._bases[1]) for row, column in queens]
        if self._hints.transposed:
            cells = [(column, row) for row, column in cells]
        if self._board.optimises:
            self._latest, self._unreliable = placement_of(cells, self._board), True
        else:
            self._boards.add(placement_of(cells, self._board))
        self.last_board_line = self._line

    def _add_variables(self, true: Iterable[int]) -> None:
        """Cells are numbered from 1, row by row. The higher variables are an encoding's own."""
        cells = (divmod(v - 1, self._width) for v in sorted(true) if 0 < v <= self._all_cells)
        self._add_board(list(cells), from_zero=True)

    def _read_models(self, value: str) -> None:
        """clasp's total, with + if there may be more. Each thread's own comes after it."""
        if not re.fullmatch(r"[0-9]{1,40}\+?", value):
            self._refuse("a number of models", value)
        if "Models" not in self._statistics and not value.endswith("+"):
            self._count, self._exhausted = int(value), True
            self._abridged = self._boards.count == 1 < self._count

    def _keep(self, name: str, value: object) -> None:
        kept: int | float | str = str(value).strip().strip('"')[:200]
        conversions: tuple[Callable[[str], int | float], ...] = int, float
        if re.fullmatch(r"-?[0-9.]+(?:e[-+]?[0-9]{1,2})?", text := str(kept)):
            for convert in reversed(conversions):
                with suppress(ValueError):
                    kept = convert(text)
        if name == "Models":
            self._statistics.setdefault(name, kept)
        elif len(self._statistics) < _MOST_STATISTICS:
            self._statistics[name.strip()[:80]] = kept

    def _pass_over(self, text: str) -> None:
        """A line from outside the format, such as a warning, must hold no part of an answer."""
        if may_be_answer(text[:1_000], self._board):
            self._refuse(f"a line of {self.title}", text)
        self._unreliable |= bool(TROUBLE.search(text[:1_000]))
        if not self._notes:
            note = f"text that was passed over: line {self._line:,}, {quoted(text)}"
            self._notes.append(Remark(note))

    def _refuse(self, expected: str, found: str) -> NoReturn:
        raise UnreadableOutput(self._line, f"expected {expected}, found {quoted(found)}", *SKIP_IT)


def cell_named(name: str) -> Cell | None:
    """The cell of a 0/1 variable such as x_0_1 or x[1,2]."""
    match = _CELL_NAME.fullmatch(name)
    return (int(match[1]), int(match[2])) if match else None
