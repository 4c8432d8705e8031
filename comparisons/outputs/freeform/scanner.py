"""Splits output into boards and text as it arrives, and notes what fits neither."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import cycle
from typing import NamedTuple

from nqsolve.board import Board, Cell, Placement
from nqsolve.checking.arrays import Placements
from nqsolve.checking.rules import violation
from nqsolve.comparisons.findings import Witness
from nqsolve.comparisons.outputs.answer import (
    SKIP_IT,
    Batcher,
    Hints,
    LabelSink,
    Layout,
    UnreadableOutput,
    max_board_characters,
    placement_of,
)
from nqsolve.comparisons.outputs.freeform import shapes
from nqsolve.comparisons.outputs.freeform.grammar import Grammar, Queens
from nqsolve.comparisons.outputs.freeform.shapes import LETTER, WRAP, Kind, Shape
from nqsolve.comparisons.outputs.freeform.text import PROMPT, Line, Text, refusal
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.errors import Setting
from nqsolve.wording import plural, quoted

_CHUNK = 1 << 15  # characters that are scanned at a time. The first with boards is the sample.
_ROOM = 600  # for each queen, at the end of a chunk, so that no board is cut
_HELD_QUEENS = 10_000  # so many wait until it is plain that their boards are answers
NAMES = {"columns": "list of columns", "cells": "list of cells", "grid": "grid", "count": "count"}
_CSV_HEADER = re.compile(r"""[\s"]*row\d+(?:[\s",;]+(?:row|label)\d+)*[\s"]*""")
_LONE_DIGIT = re.compile(
    r"(?im)^((?:.*(?:solution ?\d*|^found|enter.*|\bn ?)[:?=])?[ \t|]*)([01])[ \t,|]*$"
)
_STEP = re.compile(r"initial|start|step|try|^placing|current|generation|iteration|input")


def _lizards(board: Board) -> Callable[[str], str]:
    marks, rows = str.maketrans("012", ".Q*"), cycle(range(board.n))

    def translate(line: str) -> str:
        if not re.fullmatch(f"[012]{{{board.width}}} *", line):
            return line
        row = next(rows, 0)
        if any(
            m != "1" and (m == "2") != ((row, c) in board.blocked)
            for c, m in enumerate(line.rstrip())
        ):
            raise UnreadableOutput(None, f"the trees in {quoted(line)} are not those of row {row}")
        return line.translate(marks)

    return translate


def _cells_by_solution(board: Board) -> Callable[[str], str]:
    last = ["1"]

    def translate(line: str) -> str:
        number, _, cell = line.partition(",")
        is_next, last[0] = number != last[0], number or last[0]
        return "; " * is_next + cell.replace(",", ":") if cell else line

    return translate


def _by_header(header: str) -> Callable[[str], str] | None:
    """A CSV file's header may give the rows in another order, and the queens' labels too."""
    names = [(kind != "row", int(k)) for kind, k in re.findall(r"(row|label)(\d{1,9})", header)]
    order, n = sorted(range(len(names)), key=names.__getitem__), header.count("row")

    def translate(line: str) -> str:
        numbers = re.findall(r"-?\d+", line)
        if len(numbers) != len(order) or len(order) not in (n, 2 * n) or LETTER.search(line):
            return line
        fields = [numbers[at] for at in order]
        labelled = (f"q{label}={row}:{fields[row]}" for row, label in enumerate(fields[n:]))
        return " ".join(labelled) or " ".join(fields)

    return None if order == list(range(n)) else translate


# Formats of `solve` that their first line names.
_TRANSLATIONS = {"OK": _lizards, "solution,row,column": _cells_by_solution}


class _Held(NamedTuple):
    board: Placement | Witness
    line: int
    heading: str
    queens: int


class _Row(NamedTuple):
    queens: Queens
    line: int
    is_rule: bool  # or an empty row: it has no queen, and no letter or digit


class Scanner:
    def __init__(
        self, board: Board, hints: Hints, sink: Callable[[Batch], None], labels: LabelSink | None
    ) -> None:
        self.board, self.hints, self.sink, self._label_sink = board, hints, sink, labels
        self.text, self.grammar = Text(board, hints), Grammar(board, hints, [], "")
        self.layout, self.size = hints.layout, board.n
        self.boards = self.first_board_line = self.last_board_line = 0
        self.starts_empty = False
        self.opening: list[tuple[str, int]] = []  # the lines of the first chunk
        self._head = {
            "".join(p if isinstance(p, str) else str(p[0] * board.n + p[1]) for p in parts)
            for parts in hints.template.head
        }
        self._batcher, self._held = Batcher(sink), list[_Held]()
        self._marked = lru_cache(1 << 12)(partial(shapes.marked, board=board))
        if hints.layout is Layout.COUNT:
            self._marked = lru_cache(0)(str)
        self._pending: list[str] = []
        self._lines: list[int] = []  # the number of each line that is pending
        self._unscanned = self._scans = self._at = 0  # `_at` is an index in `_lines`
        self._margin = min(_ROOM * (board.n + 10), max_board_characters(board.n))
        self._translate: Callable[[str], str] | None = None  # for a format that names itself
        self._rows: list[_Row] = []
        self._last: Placement | Witness | None = None  # unless it was shown a second time
        self._worded = self._labelled = self._convicted = False
        self._twice = self._depth = 0  # boards that were shown twice, and open brackets
        self._rulers = Counter[bool]()  # by whether a board came before
        self._empty_lists = Counter[bool]()  # by whether it is inside another list
        self._odd: dict[str, Line] = {}  # the first of each kind of thing that fits no board

    def read(self, text: str, line: int, ended: bool = True) -> None:
        if not self._scans:
            self.opening.append((text, line))
            text = self._opening_line(text)
        if self._translate:
            text = self._translate(text)
        self._lines.append(line)
        self._depth += text.count("[") + text.count("{") - text.count("]") - text.count("}")
        if not ended:
            self._odd["unended"] = Line(line, text[-60:])
        if len(text) <= _CHUNK:
            return self._add_text(self._marked(text) + "\n")
        most = max_board_characters(self.board.n)
        if max(map(len, re.split(r"[\])}]", text))) > most:
            raise UnreadableOutput(line, f"a grid is longer than the limit of {most:,} characters")
        text = shapes.marked(text, self.board) + "\n"
        for start in range(0, len(text), _CHUNK):
            self._add_text(text[start : start + _CHUNK])
        return None

    def _opening_line(self, text: str) -> str:
        if len(self.opening) == 1 and text.strip() in _TRANSLATIONS:
            self._translate = _TRANSLATIONS[text.strip()](self.board)
            return text if text.strip() == "OK" else ""  # which speaks against a later FAIL
        if "row" in text and _CSV_HEADER.fullmatch(text):
            self._translate = _by_header(text)
            return ""
        if len(self.opening) < 20 and (prompt := PROMPT.match(text[:300])):
            return re.sub(r"\d", "", prompt[0]) + text[prompt.end() :]
        return "" if text in self._head else text

    def _add_text(self, text: str) -> None:
        self._pending.append(text)
        self._unscanned += len(text)
        if self._unscanned > _CHUNK + 2 * self._margin:
            self._scan(final=False)

    @property
    def takes_lists(self) -> bool:
        """Whether its boards have been plain lists, so that more of them can come in bulk."""
        odd = self._worded or self._twice or self._labelled or self.grammar.lead
        odd = odd or self.grammar.padded
        turned = self._translate or self.hints.transposed
        return self.layout is Layout.COLUMNS and self._batcher.count > 0 and not (odd or turned)

    def add_lists(self, lists: Placements, last_line: int) -> None:
        self._scan(final=True)
        self._batcher.add_all(lists.astype("int8") - 1 if self.grammar.base else lists)
        self.boards, self.last_board_line = self.boards + len(lists), last_line

    def _scan(self, final: bool) -> None:
        """Read the text that is pending. Unless `final`, its end waits for what follows."""
        text = shapes.with_brackets_marked("".join(self._pending), self.board.width)
        self._pending, self._unscanned, self._scans = [], 0, self._scans + 1
        found = list(shapes.shapes_in(text, self.board))
        if self.board.n == 1 and not (found or self.hints.counting or self.board.blocked):
            text = _LONE_DIGIT.sub(r"\1[\2]", text, count=1)
            found = list(shapes.shapes_in(text, self.board))
        self._settle(found, text, final)
        if self.size != self.board.n:
            return
        limit, done = len(text) if final else len(text) - self._margin, 0
        for shape in found:
            if shape.end > limit:
                limit = min(limit, shape.start)
                break
            self._read_text(text[done : shape.start], before_board=True)
            done = shape.start
            if self._take(shape, text):
                self._at += text.count("\n", done, shape.end) + text.count(WRAP, done, shape.end)
                done = shape.end
        end = limit if final else text.rfind("\n", done, limit) + 1 or max(done, limit)
        self._read_text(text[done:end])
        del self._lines[: self._at]
        self._pending, self._at = [text[end:]], 0

    def _settle(self, found: list[Shape], text: str, final: bool) -> None:
        """The grammar stays open until the first board."""
        if not (self.boards or self._rows):
            self.grammar = Grammar(self.board, self.hints, found, text)

    @property
    def _line(self) -> int:
        return self._lines[min(self._at, len(self._lines) - 1)]

    def _read_text(self, text: str, before_board: bool = False) -> None:
        if not text.strip("\n ,[]"):
            self._at += text.count("\n")
            return
        pieces = (
            text.replace(WRAP, "\n").replace(shapes.ROW, "").replace(shapes.END, "").split("\n")
        )
        for index, piece in enumerate(pieces, 1):
            is_last = index == len(pieces)
            if any(map(str.isalnum, piece)):
                if self._rows and index > 1 and not is_last and LETTER.search(piece):
                    self._end_grid()
                self.text.read(piece, self._line, self.boards, before_board and is_last)
            self._at += not is_last

    def _take(self, shape: Shape, text: str) -> bool:
        """Whether the shape is part of a board. If not, it is read as text."""
        grammar, values = self.grammar, shape.values
        if shape.kind is Kind.ROW:
            return self._take_marks(values, text[shape.start + 1 : shape.end - 1])
        if not values:
            before = text[max(0, shape.start - 20) : shape.start].rstrip()
            self._empty_lists[before.endswith("[")] += 1
            self._note("empty list", shape, text)
            return True
        lists = grammar.lists(values) if shape.kind is Kind.LIST else []
        for numbers in lists:
            if grammar.binary and (row := grammar.row_of_numbers(tuple(numbers))):
                self._add_row(_Row(row, self._line, False))
            elif (
                (grammar.has_grids or grammar.lead)
                and grammar.is_ruler(values)
                and text[shape.start - 1] not in "[({"
            ):
                self._rulers[self.boards > 0] += 1
                self._note("ruler", shape, text)
            elif not self.board.by_rows or len(numbers) > self.board.n:
                self._note("stray", shape, text)
            elif self.hints.transposed:
                self._add_cells([(r, c - grammar.base) for r, c in enumerate(numbers)], (), shape)
            else:
                columns = tuple([c - 1 for c in numbers] if grammar.base else numbers)
                self._add(columns, Layout.COLUMNS, shape.worded, len(columns) - columns.count(-1))
        boards = [] if lists else list(grammar.boards_of_cells(shape))
        for cells, labels in boards:
            self._add_cells(cells, labels, shape)
        if not (lists or boards):
            self._note("stray", shape, text)
        return True

    def _note(self, kind: str, shape: Shape, text: str) -> None:
        if kind not in self._odd:
            start = max(shape.start - 100, text.rfind("\n", 0, shape.start) + 1)
            line = text[start : shape.start + 200].partition("\n")[0]
            self._odd[kind] = Line(self._line, line.strip())

    def _take_marks(self, marks: Sequence[str], drawn: str) -> bool:
        try:
            row = self.grammar.row_of_marks(marks, drawn)
        except ValueError:
            expected = f"expected a row of {plural(self.board.width, 'square')}"
            found = len(marks) if len(marks) != self.board.width else "other marks"
            raise refusal(Line(self._line, drawn), f"{expected}, found {found} in {{}}") from None
        if row:
            self._add_row(_Row(row, self._line, not (row[0] or any(map(str.isalnum, drawn)))))
        elif len(marks) == self.board.width:
            is_row = self.grammar.mark and len({*marks}) == 2 and any(map(str.isalpha, marks))
            self._odd.setdefault("stray" if is_row else "marks", Line(self._line, drawn))
        return row is not None

    def _add_row(self, row: _Row) -> None:
        rows, n = self._rows, self.board.n
        self.last_board_line = row.line
        if rows[1:] and max(1, row.line - rows[-1].line) != max(1, rows[1].line - rows[0].line):
            if len(rows) == 2 and rows[0].is_rule:
                del rows[0]
            else:
                self._end_grid()
        rows.append(row)
        if len(rows) < n:
            return
        # Where each row has a queen, lines without one may be rules above the board.
        may_wait = rows[0].is_rule and self.board.by_rows
        if may_wait and all(each.queens[0] for each in rows[-n:]):
            rules = rows[:-n]
            del rows[: len(rules) if len(rules) < n and all(r.is_rule for r in rules) else 0]
            may_wait = False
        if not may_wait or len(rows) == 2 * n:
            self._add_grid()

    def _add_grid(self) -> None:
        rows = self._rows[: self.board.n]
        del self._rows[: self.board.n]
        cells = [(r, column) for r, row in enumerate(rows) for column in row.queens[0]]
        labels = [label for row in rows for label in row.queens[1]]
        waiting, self._rows = self._rows, []
        self._add_cells(cells, labels, None, rows[0].line)
        self._rows = waiting

    def _end_grid(self) -> None:
        rows, n = self._rows, self.board.n
        while len(rows) >= n > 0:
            self._add_grid()
        if not all(row.is_rule for row in rows):
            problem = f"expected {n} rows in the solution that starts here, found {len(rows)}"
            raise UnreadableOutput(rows[0].line, problem)
        rows.clear()

    def _add_cells(
        self, cells: list[Cell], labels: Sequence[int], shape: Shape | None, line: int = 0
    ) -> None:
        if self.hints.transposed:
            cells = [(column, row) for row, column in cells]
        board = placement_of(cells, self.board)
        if labels and not isinstance(board, Witness):
            if sorted(labels) != list(range(1, len(cells) + 1)):
                board = Witness(board, f"its queens are not labelled 1 to {len(cells)}, once each")
            elif self._label_sink:
                self._label_sink(
                    board, [label for _, label in sorted(zip(cells, labels, strict=True))]
                )
            self._labelled = True
        is_list = shape and shape.kind is Kind.LIST and len(shape.values) != 2 * len(cells)
        layout = Layout.COLUMNS if is_list else Layout.CELLS if shape else Layout.GRID
        self._add(board, layout, bool(shape and shape.worded), len(cells), line)

    def _add(
        self, board: Placement | Witness, layout: Layout, worded: bool, queens: int, line: int = 0
    ) -> None:
        if self._rows:
            self._end_grid()
        line = self.last_board_line = line or self._line
        heading, self.text.heading = self.text.heading, ""
        if not self.boards:
            self.layout, self._worded, self.first_board_line = self.layout or layout, worded, line
            self.starts_empty = layout is Layout.GRID and not queens and self.board.total != 0
        if (layout, worded) != (self.layout, self._worded):
            if self._last is None or not self._is_second_view(board):
                found = "another kind of" if layout is self.layout else "a"
                problem = (
                    f"expected a {NAMES[self.layout or layout]}, found {found} {NAMES[layout]}"
                )
                raise UnreadableOutput(line, problem, *SKIP_IT)
            self._last, self._twice = None, self._twice + 1
            return None
        self._last, self.boards = board, self.boards + 1
        if self._batcher.count:
            return self._batcher.add(board)
        self._held.append(_Held(board, line, heading, queens))
        if len(self._held) * self.board.n > _HELD_QUEENS and self._held[1:]:
            self._release()
        return None

    def _is_second_view(self, board: Placement | Witness) -> bool:
        """Many programs print a list and then draw it, by rows or by columns."""
        last = self._last
        if isinstance(board, Witness) or not isinstance(last, tuple):
            return last is not None and not (self._is_valid(board) or self._is_valid(last))
        turned = {(c, r) for r, c in self.board.cells_of(board)}
        return board == last or turned == {*self.board.cells_of(last)}

    def _is_valid(self, board: Placement | Witness) -> bool:
        return not isinstance(board, Witness) and not violation(self.board, board)

    def _release(self) -> None:
        for board in self._answers():
            self._batcher.add(board)

    def _answers(self) -> list[Placement | Witness]:
        """Take the boards that are held. An invalid one must be an answer, and not a step."""
        held, self._held = self._held, []
        is_expected = self.hints.first or self.hints.template.starts_empty
        if self.starts_empty and held and (is_expected or len(held) == 1):
            held, self.boards = held[1:], self.boards - 1
        validity = [self._is_valid(each.board) for each in held]
        invalid = [each for each, valid in zip(held, validity, strict=True) if not valid]
        headings = {each.heading for each, valid in zip(held, validity, strict=True) if valid}
        sizes = {each.queens for each in held}
        growing = len(sizes) > 1 and min(sizes) < (self.board.total or 0)
        improving = (
            self.hints.first and validity[-1:] == [True] and sum(validity) == 1 and self.text.lines
        )
        # Numbers among words pass for a list too easily, and so does a range such as [0, 1].
        is_range = self.board.n == 2 and any(each.heading[-1:].isalpha() for each in held)
        worded = self.grammar.padded or (
            (self._worded or is_range) and (self.layout is Layout.COLUMNS or not self.board.total)
        )
        unsolved = not headings and (worded or self.text.trouble or self.text.denial(0))
        self._convicted |= not (improving or unsolved) and any(
            not _STEP.search(each.heading)
            and (each.heading in headings - {""} or not (growing or (each.heading and headings)))
            for each in invalid
        )
        is_fixed = self.board.blocked or self.board.queens or self.board.rules.regions
        is_loose = not self.board.by_rows or self.board.n < self.board.width
        is_guess = self.grammar.guesses_base and is_fixed and is_loose
        if invalid and is_guess and self.layout is not Layout.GRID:
            self._convicted = False
            problem = "cannot tell whether it counts from 0 or from 1; say which with "
            raise UnreadableOutput(invalid[0].line, problem, Setting("base"))
        if invalid and not self._convicted:
            line = Line(invalid[0].line, "")
            raise refusal(line, "this invalid grid may be an answer, or only a step of the search")
        return [each.board for each in held]

    def abandon(self) -> int:
        with suppress(UnreadableOutput):
            self._scan(final=True)
        with suppress(UnreadableOutput):
            self._release()
        self._batcher.flush()
        return self._batcher.count
