"""Finds the board, or the row of a grid, in each line. What lies around it is text."""

import re
from collections.abc import Callable
from itertools import chain
from string import ascii_lowercase

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import (
    SKIP_IT,
    Hints,
    Layout,
    UnreadableOutput,
    max_board_characters,
)
from nqsolve.comparisons.outputs.freeform import names, pieces, prose
from nqsolve.comparisons.outputs.freeform.brackets import Brackets
from nqsolve.comparisons.outputs.freeform.counts import Role, counts_in
from nqsolve.comparisons.outputs.freeform.guessing import is_ruler
from nqsolve.comparisons.outputs.freeform.pieces import Break, Data, Marks, Numbers, Record, Text
from nqsolve.wording import quoted

_RULE = re.compile(r"[-=*_#~+|.\s,;\"]*|```\w*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_BOXES = re.compile(r"(?=.*\[\D)(?:\[[^]]{1,3}\]\s*){2,}|(?:\([ Qq]{1,3}\)\s*){4,}")
# What no board holds: a word, a time, a decimal or a tag. Two letters and a number may be a cell.
_NO_BOARD = re.compile(
    r"(?i)(?<![^\W\d_])(?![qxo]+\b|true\b|false\b)(?:[^\W\d_]{4,}+|[^\W\d_]{2,}+(?!\d))"
    rf"|(?<![\d.])(?:{prose.CLOCK.pattern}|[\d.]++ ?[mnuμ]?s(?:ec\w*)?\b|\d+\.0*[1-9]\d*)"
    r"|</?[a-z][^<>]*>"
)
_HEADING_END = re.compile(r"[:=>?\])]+|^\.?\s|\s-\s|^#\s")
_ROW_ALONE = re.compile(r"(?i)row ?[:=] ?\d+")
_NUMBERING = re.compile(r"\W{0,20}?\d+[.)]?\s")
_TABLE_HEADER = re.compile(
    r"""(?i)(?:["']?(?:row|col(?:umn)?|label|queen|q)[ _]?\d{1,9}["']? *+(?:[,;\t] *+|$))++"""
)
_LONGEST_NUMBERING, _LONGEST_SENTENCE = 40, 10_000


class LineScanner:
    def __init__(self, board: Board, hints: Hints, emit: Callable[[Record], None]) -> None:
        self._brackets = Brackets(board, self._emit, self._read_parts)
        self.field_order: list[int] = []  # if a table's header names the rows out of order
        self._board, self._n, self._sink = board, board.n, emit
        self._counting, self._labels_follow = hints.layout is Layout.COUNT, False
        self._line, self._row, self._limit = 0, "", max_board_characters(board.n)
        self._known: dict[str, Data] = {}  # grids use the same few rows again and again

    def read(self, spaced: str, line: int) -> None:
        spaced, self._row = self._row + spaced, ""
        self._line, text = line, spaced.strip(" ")
        if _ROW_ALONE.fullmatch(text):  # its column is on the next line
            self._row = f"{text} "
            return
        if _CONTROL.search(text):
            raise UnreadableOutput(line, f"expected text, found binary data: {quoted(text)}")
        if _BOXES.fullmatch(text):  # [ ][Q][ ][ ]
            text = re.sub(r"[])]\s*[\[(]|[][()]", "|", text)
        if self._brackets.read(text, line):
            return
        if row := self._known.get(spaced) or pieces.parse_spaced_row(spaced, self._n):
            self._emit(row)
        elif _RULE.fullmatch(text):
            self._emit(self._rule(text))
        elif len(text) > self._limit or not self._read_header(text):
            self._read_parts(text, False, spaced)

    def finish(self) -> None:
        self._brackets.finish()
        if self._row:
            problem = f"expected a column after {quoted(self._row.strip())}, but the output ends"
            raise UnreadableOutput(self._line, problem)

    def _read_parts(self, text: str, is_heading: bool, whole_line: str = "") -> None:
        if record := self._parse(text):
            if isinstance(record, Marks) and len(self._known) < 1_000 > len(whole_line) > 0:
                self._known[whole_line] = record
            return self._emit(record)
        start = end = 0  # of the stretch between two words; of the last board
        for word in chain(_NO_BOARD.finditer(text), [None]):
            stop = word.start() if word else len(text)
            if start - end > _LONGEST_SENTENCE:
                break
            if found := self._board_in(text[end:start], text[start:stop], bool(word)):
                self._read_text(found[0], is_heading=True)
                self._emit(found[1])
                end = stop
            start = word.end() if word else stop
        return self._read_text(text[end:], is_heading)

    def _emit(self, record: Record) -> None:
        if isinstance(record, Numbers) and not record.as_text:
            if len(record.values) == len(self.field_order) > 0:
                record = Numbers([record.values[field] for field in self.field_order])
            if self._labels_follow:
                record = Numbers(record.values[: self._n], labels=record.values[self._n :])
        for part in pieces.rows_of(record, self._n):
            self._sink(part)

    def _rule(self, text: str) -> Record:
        """A line with no queen or number: a separator, a border, or an empty row of a grid."""
        row = self._parse(text) if 0 < len(text) <= 8 * self._n + 8 else None
        is_border = "+" in text or ("--" in text and len(text) != self._n)
        if isinstance(row, Marks) and len(row.values) == self._n > 1 and not is_border:
            return Marks(row.values, len(set(row.values)) == 1 and "." not in row.values)
        return Break.GAP

    def _read_header(self, text: str) -> bool:
        """Take the names of a table's columns, or the letters along a drawn board."""
        if _TABLE_HEADER.fullmatch(text):
            fields = re.findall(r"([a-z]+)[ _]?(\d+)", text.lower())
            kinds = {name for name, _ in fields} - {"label"}
            # "q1" with tabs is a labelled queen, and "row 0, column 1" is a cell.
            if len(kinds) == 1 and (kinds != {"q"} or "," in text or ";" in text):
                ranks = [(name == "label", int(number)) for name, number in fields]
                order = sorted(range(len(ranks)), key=ranks.__getitem__)
                self.field_order = order if order != sorted(order) else []
                self._labels_follow = max(ranks)[0]
                return True
        if re.match(r'[|" ]*(?:[*#\\/+]|\(index\)) ', text):  # the corner of a ruler
            return is_ruler([int(number[:9]) for number in re.findall(r"\d+", text)], self._n)
        return self._n > 2 and re.sub(r"[\s|]", "", text.lower()) == ascii_lowercase[: self._n]

    def _board_in(self, before: str, stretch: str, words_follow: bool) -> tuple[str, Data] | None:
        """The board that ends a stretch with no words, and its heading."""
        if words_follow:
            stretch = re.sub(r"(?:\s[-<=>#/:]+)?[\s\[(]*$", "", stretch)
        if len(stretch) < min(self._n, 3):
            return None
        ends = *_HEADING_END.finditer(stretch, 0, _LONGEST_NUMBERING), _NUMBERING.match(stretch)
        for cut in sorted({0, *(match.end() for match in ends if match)}):
            heading, text = before + stretch[:cut], stretch[cut:].strip()
            record = self._parse(text)
            if record and self._is_board(heading.lower(), text, words_follow, record):
                return heading, record
        return None

    def _read_text(self, text: str, is_heading: bool) -> None:
        if len(text) > _LONGEST_SENTENCE:
            problem = f"a board is longer than the limit of {self._limit:,} characters, or a "
            raise UnreadableOutput(self._line, f"{problem}sentence than {_LONGEST_SENTENCE:,}")
        if prose.hides_board(text.lower(), self._n):
            problem = f"expected a board of {self._n} queens or text, found {quoted(text)}"
            raise UnreadableOutput(self._line, problem, *SKIP_IT)
        if not _RULE.fullmatch(text):
            self._emit(names.queen_in_sentence(text) or Text(text.strip(" ,;"), is_heading))

    def _parse(self, text: str) -> Data | None:
        if len(text) > self._limit or (self._counting and text.strip().isdigit()):
            return None
        return pieces.parse_record(text, self._n) or names.assigned_queens(text, self._board)

    def _is_board(self, heading: str, text: str, words_follow: bool, record: Data) -> bool:
        n, whole = self._n, len(record.values) == self._n
        if not pieces.size_of(record) or (heading and self._counting):
            return False
        if prose.introduces_measure(heading):
            return False
        if _RULE.fullmatch(text):  # "Solving...", unlike "Row 2: . . . ."
            return whole and n > 3 and ". " in text
        named = prose.introduces_board(heading) and not re.search(r"(?:[^\W\d]|\.\d+)\s*$", heading)
        named |= prose.asks(heading) and (whole or heading.rstrip().endswith((":", "?")))
        if isinstance(record, Numbers) and (record.run_together or n < 2):
            counts = counts_in(f"{heading} {text}", n)
            if not counts or (n < 2 and counts[-1].role is Role.TOTAL):
                return False
            return named and not (words_follow or prose.introduces_total(heading))
        if isinstance(record, Numbers) and max(record.values) > n + 1 and not named:
            return False
        if words_follow:
            return whole and n > 2
        return whole or (named and not (len(text) < 30 and prose.introduces_total(heading)))
