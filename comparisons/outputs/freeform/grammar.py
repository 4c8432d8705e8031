"""How one output writes its boards. Shape decides, and never which reading would be right."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from nqsolve.board import Board, Cell
from nqsolve.comparisons.outputs.answer import Hints, Layout, base_of, bases_of
from nqsolve.comparisons.outputs.freeform.shapes import Kind, Shape, is_queen

Queens = tuple[list[int], list[int]]  # of one row: their columns, and their labels if they have any

_COLUMN_FIRST = re.compile(r"(?:\b(?:c|x)|col(?:umn)?)\W*/|/.*(?:\b(?:r|y)|row)\W*$")
_EITHER_AXIS = re.compile(r"\bx\W*/")


class Grammar:
    """It is settled by the shapes in a sample of the output."""

    def __init__(self, board: Board, hints: Hints, sample: list[Shape], text: str) -> None:
        self._board, self._width, self._hints = board, board.width, hints
        self._enough = min(board.n, 20)  # rows, to show that there is a grid
        runs = [shape.values for shape in sample if shape.kind is Kind.LIST and shape.values]
        self.lead = hints.template.lead or self._have_lead(runs)
        tails = {tuple(run[board.n :]) for run in runs if not _is_row_of_numbers(run)}
        # A whole array may be printed, of which only the start is used.
        self.padded = len(tails) == 1 and _is_padding(next(iter(tails))) and board.by_rows
        self.padded |= hints.template.padded
        self._short = len(runs) > 1 and {*map(len, runs)} == {board.n - 1} and board.n > 3
        lists = [part for run in runs for part in self.lists(run) if not self.is_ruler(part)]
        rows = [part for part in lists if _is_row_of_numbers(part)]
        self.binary = hints.layout is not Layout.COLUMNS and (
            not board.by_rows
            or (board.n > 1 and len(rows) >= self._enough and len(rows) * 2 > len(lists))
        )
        queens = [number for row in rows for number in row if number > 0]
        self._numbered = queens.count(1) * 2 <= len(queens)  # each queen shows her own number
        columns = [part for part in lists or runs if not (self.binary and _is_row_of_numbers(part))]
        cells = [c for s in sample if (pairs := self._pairs(s)) for c in pairs]
        listed = [(number, board.width) for part in columns for number in part]
        base, bases = base_of(listed), bases_of(cells, board)
        self.guesses_base = hints.base is None and bool(
            not bases if cells else listed and base is None
        )
        self.base, self.bases = base or 0, bases or (0, 0)
        if hints.base is not None:
            self.base, self.bases = hints.base, (hints.base, hints.base)
        drawn = [
            (shape.values, text[shape.start + 1 : shape.end - 1])
            for shape in sample
            if shape.kind is Kind.ROW
        ]
        self.mark = self._queen_mark([marks for marks, _ in drawn])
        drawn = [(marks, row) for marks, row in drawn if any(map(self._is_queen, marks))]
        self.has_grids = bool(drawn or (self.binary and rows))
        others = Counter(m for marks, _ in drawn for m in marks if not self._is_queen(m))
        commonest = next((mark for mark, _ in others.most_common(1)), "")
        self._free = {m for m in others if m == commonest or not m.isalnum() or not board.is_empty}
        self._free |= (
            {"*", "#", "."} if self.mark and board.blocked and not board.by_rows else set()
        )
        self._places = self._even_places(drawn)
        self.row_of_marks = lru_cache(1 << 12)(self._row_of_marks)  # the same few rows come again
        self.row_of_numbers = lru_cache(1 << 12)(self._row_of_numbers)

    def _have_lead(self, runs: list[Sequence[int]]) -> bool:
        """Whether lists start with a running number, a row's number or an unused slot."""
        longer = [run for run in runs if len(run) == self._width + 1]
        others = sum(len(run) == self._width and not self.is_ruler(run) for run in runs)
        if len(longer) < max(2, others + 1):
            return False
        leads = [run[0] for run in longer]
        if len({*leads}) == 1:
            return leads[0] <= 0 and not all(map(_is_row_of_numbers, longer))
        step, starts = leads[1] - leads[0], leads[0] in (0, 1, self._board.n)
        return (
            starts and abs(step) == 1 and all(b in (a + step, leads[0]) for a, b in pairwise(leads))
        )

    def lists(self, run: Sequence[int]) -> list[Sequence[int]]:
        """The whole lists or rows in a run of numbers: none, if it has another length."""
        length = self._board.n if self._board.by_rows and len(run) == self._board.n else self._width
        if len(run) == length - self._short:
            return [run]
        if self.lead and len(run) == length + 1:
            return [run[1:]]
        if _is_padding(run[length:]) and (
            self._hints.template.padded or not _is_row_of_numbers(run)
        ):
            return [run[:length]] if self.padded else []
        if length < 3 or len(run) % length or self._are_flat_pairs(run):
            return []
        return [run[at : at + length] for at in range(0, len(run), length)]

    def _are_flat_pairs(self, run: Sequence[int]) -> bool:
        return len(run) == 2 * self._board.n > 4 and (self.is_ruler(run[::2]))

    def is_ruler(self, run: Sequence[int]) -> bool:
        return len(run) > 2 and run[0] in (0, 1) and all(b == a + 1 for a, b in pairwise(run))

    def _pairs(self, shape: Shape) -> Sequence[Cell]:
        if shape.kind is Kind.LIST and self._are_flat_pairs(shape.values):
            return list(zip(shape.values[::2], shape.values[1::2], strict=True))
        if shape.kind is not Kind.CELLS:
            return []
        return (
            [(b, a) for a, b in shape.values] if _COLUMN_FIRST.search(shape.axes) else shape.values
        )

    def boards_of_cells(self, shape: Shape) -> Iterator[tuple[list[Cell], Sequence[int]]]:
        """Each board's cells, from 0, and their labels: none, if they do not make whole boards."""
        top, left = self.bases
        cells = [(row - top, column - left) for row, column in self._pairs(shape)]
        if shape.kind is Kind.SQUARES:
            cells = list(shape.values)
        size = self._board.total or len(cells) or 1
        # On an empty board the verdict is the same whether x names rows or columns.
        if not len(cells) % size and (self._board.is_empty or not _EITHER_AXIS.search(shape.axes)):
            for at in range(0, len(cells), size):
                yield cells[at : at + size], shape.labels[at : at + size]

    def _row_of_numbers(self, numbers: Sequence[int]) -> Queens | None:
        if (
            len(numbers) != self._width
            or not _is_row_of_numbers(numbers)
            or max(numbers) > 1 > self._numbered
        ):
            return None
        return [column for column, number in enumerate(numbers) if number > 0], []

    def _queen_mark(self, rows: list[Sequence[str]]) -> str:
        """Unless it has a usual mark, a queen is whatever stands out in each row."""
        if usual := next((mark for marks in rows for mark in marks if is_queen(mark)), None):
            return usual if len(usual) == 1 or not usual[1:].isdigit() else "q1"
        if self._board.blocked and not self._board.by_rows:
            return ""  # a blocked cell stands out just as well
        pairs = (Counter(marks) for marks in rows if len(marks) == self._width)
        odd = Counter(min(c, key=lambda m: (c[m], not m.isalnum())) for c in pairs if len(c) == 2)
        return next((m for m, times in odd.most_common(1) if times >= max(2, self._enough - 1)), "")

    def _is_queen(self, mark: str) -> bool:
        return bool(self.mark) and (mark == self.mark or is_queen(mark))

    def _even_places(self, drawn: list[tuple[Sequence[str], str]]) -> list[int]:
        """Where the columns are, if blanks stand for squares so that marks cannot be counted."""
        widths = Counter(len(marks) for marks, _ in drawn)
        if self._width < 2 or (
            max(widths.values(), default=0) * 4 >= 3 * len(drawn) and {*widths} != {1}
        ):
            return []
        places = sorted({at for _, row in drawn for at in self._places_in(row)})
        is_even = len({b - a for a, b in pairwise(places)}) == 1
        return places if is_even and len(places) == self._width else []

    def _places_in(self, row: str) -> list[int]:
        return [at for at, mark in enumerate(row.expandtabs()) if mark == self.mark]

    def _row_of_marks(self, marks: Sequence[str], row: str) -> Queens | None:
        """None for a line that is only drawn like a row. Raises ValueError at a broken row."""
        columns = [column for column, mark in enumerate(marks) if self._is_queen(mark)]
        if columns and self._places:
            return [self._places.index(at) for at in self._places_in(row)], []
        free = {mark for mark in marks if not self._is_queen(mark)}
        if len(marks) == self._width and (free <= self._free or (not self.mark and len(free) == 1)):
            return columns, [int(marks[c][1:]) for c in columns if marks[c][1:].isdigit()]
        if columns:
            raise ValueError
        return None


def _is_padding(numbers: Sequence[int]) -> bool:
    return len(numbers) > 1 and {*numbers} in ({0}, {-1})


def _is_row_of_numbers(numbers: Sequence[int]) -> bool:
    kinds = {*numbers}
    return (
        kinds <= {0, 1}
        or kinds == {-1, 1}
        or (min(kinds) == 0 and numbers.count(0) == len(numbers) - 1 > 1)
    )
