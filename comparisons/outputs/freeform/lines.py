"""What each line of output is: data, data after a heading, a separator, or words."""

import re
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import (
    Hints,
    Layout,
    UnreadableOutput,
    max_board_characters,
)
from nqsolve.comparisons.outputs.freeform import prose
from nqsolve.comparisons.outputs.freeform.brackets import Brackets, opens_brackets, unwrapped
from nqsolve.comparisons.outputs.freeform.pieces import (
    Cells,
    Count,
    Marks,
    Numbers,
    Record,
    parse_record,
)
from nqsolve.comparisons.outputs.protocols.sat import Models
from nqsolve.wording import quoted

_RULE = re.compile(r"[-=*_#~+|.\s,;\"]*|```\w*")
_COMMENT = re.compile(r"%|c(?! = [\[(])(?:\s|$)")  # MiniZinc's, or a SAT solver's
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_BOXES = re.compile(r"(?:\[[^][0-9]{1,3}\]\s*){2,}")
_NUMBERING = re.compile(
    r"\W{0,20}?(?:#\s?[0-9]{1,12}\b[:.)]?|[0-9]{1,12}\s?[])]:?|[0-9]{1,12}[:.](?![0-9]))"
)
_HEADING_END = re.compile(r"[:=>?]+|(?=[\[({])|(?<=[a-z]{2})\s|\s-\s", re.IGNORECASE)
_NUMBERED_WORD = re.compile(r"[a-z]{2} #?[0-9]{1,12}\s", re.IGNORECASE)
_TABLE_HEADER = re.compile(
    r"""(?:["']?(?:row|col(?:umn)?|label|queen|q)[ _]?[0-9]{1,9}["']? *+(?:[,;\t] *+|$))++"""
)
_CELL_HEADER = re.compile(r"""["']?row["']?[\s,;|]+["']?col(?:umn)?["']?""")
_MINIZINC_VARIABLE = re.compile(r"\w+ = ?(?:$|[\[(].*(?:;|[,|0-9])$)")
_MINIZINC_SOLUTION, _MINIZINC_END = "-" * 10, "=" * 10
_LONGEST_HEADING = 300


class Lines:
    """Turns lines into records, and keeps account of the text that it passes over."""

    def __init__(self, board: Board, hints: Hints, emit: Callable[[Record, bool], None]) -> None:
        self.brackets = Brackets(board, self._emit, self._pass_over)
        self.models = Models(board.n, self._emit, hints.layout is Layout.SAT)
        self.comments = self.passed_over = 0
        self.first_passed_over = ""
        self.first_statement: tuple[int, str] | None = None  # of text that is not a question
        self._n, self._hints, self._sink = board.n, hints, emit
        self._line = 0
        self._after_gap = False
        self._rows = 0  # of marks, so far
        self._bare_rows = 0  # separators in a row, each of which could be a row with no queen
        self._known: dict[str, Record] = {}  # grids use the same few rows again and again
        self.reorders = False  # a table's header names the rows out of order
        self._field_order: list[int] = []
        self._labels_follow = self._cells_follow = False
        self._seen: set[str] = set()  # MiniZinc's marks, and "unfinished"

    @property
    def from_minizinc(self) -> bool:
        return {"variable", _MINIZINC_SOLUTION} <= self._seen

    @property
    def unfinished(self) -> bool:
        stopped = "unfinished" in self._seen or self.brackets.unfinished or self.models.unfinished
        return stopped or (self.from_minizinc and _MINIZINC_END not in self._seen)

    def read(self, text: str, line: int) -> None:
        self._line = line
        if self._bare_rows and not _RULE.fullmatch(text):
            self._bare_rows = 0
        if self.brackets.depth:
            self.brackets.read(unwrapped(text), line)
        elif record := self._known.get(text):
            self._emit(record)
        elif _RULE.fullmatch(text):
            self._read_rule(text)
        elif _CONTROL.search(text):
            raise UnreadableOutput(line, f"expected text, found binary data: {quoted(text)}")
        elif _COMMENT.match(text):
            self.comments += 1
        elif not (self.models.read(text, line) or self._is_header(text)):
            self._read_content(unwrapped(text))

    def _emit(self, record: Record) -> None:
        if isinstance(record, Marks):
            self._rows, self._bare_rows = self._rows + 1, 0
        elif isinstance(record, Numbers) and self._cells_follow and len(record.values) == 2:
            record = Cells([(record.values[0], record.values[1])])
        elif isinstance(record, Numbers):
            if self.reorders and len(record.values) == len(self._field_order):
                record = Numbers([record.values[field] for field in self._field_order])
            if self._labels_follow:
                record = Numbers(record.values[: self._n], labels=record.values[self._n :])
        self._sink(record, self._after_gap)
        self._after_gap = False

    def _read_rule(self, text: str) -> None:
        """A line with no queen or number: a separator, a border, or an empty row of a grid."""
        row = parse_record(text, self._n) if 0 < len(text) <= 8 * self._n + 8 else None
        inside_grid = self._n and self._rows % self._n
        if isinstance(row, Marks) and len(row.values) == self._n > 1:
            # A line of one mark, such as ---- or ****, is a separator unless a grid needs it.
            plainly_a_row = "." in row.values or len(set(row.values)) > 1
            border = "+" in text or ("--" in text and len(text) != self._n)
            if not border and (inside_grid or plainly_a_row):
                return self._emit(row)
            self._bare_rows += not border and text not in (_MINIZINC_SOLUTION, _MINIZINC_END)
            if self._bare_rows == self._n:  # so many separators are a grid with no queen
                for _ in range(self._n):
                    self._emit(row)
                return None
        if text in (_MINIZINC_SOLUTION, _MINIZINC_END):
            self._seen.add(text)
        self._after_gap = True
        return None

    def _is_header(self, text: str) -> bool:
        """The names of a table's columns, or the letters or numbers along a drawn board."""
        if len(text) > max_board_characters(self._n):
            return False
        lower = text.lower()
        if _CELL_HEADER.fullmatch(lower):
            self._cells_follow = True
            return True
        if _TABLE_HEADER.fullmatch(lower):
            fields = re.findall("([a-z]+)[ _]?([0-9]+)", lower)
            names = {name for name, _ in fields} - {"label"}
            # "q1" with tabs is a labelled queen, and "row 0, column 1" is a cell.
            if len(names) == 1 and (names != {"q"} or "," in text or ";" in text):
                ranks = [(name == "label", int(number)) for name, number in fields]
                self._field_order = sorted(range(len(ranks)), key=ranks.__getitem__)
                self._labels_follow = "label" in lower
                self.reorders = self._field_order != sorted(self._field_order)
                return True
        return 2 < self._n <= 26 and lower.split() == list(ascii_lowercase[: self._n])

    def _read_content(self, text: str) -> None:
        if _BOXES.fullmatch(text):  # [ ][Q][ ][ ]
            text = re.sub(r"\]\s*\[|[][]", "|", text)
        if opens_brackets(text, self._n):
            return self.brackets.read(text, self._line)
        limit = max_board_characters(self._n)
        if len(text) <= limit and (record := self._parse(text)):
            if isinstance(record, Marks) and len(self._known) < 1_000 and len(text) < 1_000:
                self._known[text] = record
            return self._emit(record)
        if _MINIZINC_VARIABLE.match(text):
            self._seen.add("variable")
        for heading, rest in _splits(text):
            if self._read_headed(heading, rest):
                return None
        if len(text) > limit:
            problem = f"a board or a sentence is longer than the limit of {limit:,} characters"
            raise UnreadableOutput(self._line, problem)
        return self._read_words(text)

    def _parse(self, text: str) -> Record | None:
        counting = self._hints.layout is Layout.COUNT
        record = parse_record(text, -1 if counting and text.strip().isdigit() else self._n)
        return Count(0) if record == Count(-1) else record  # -1 is how many say "no solution"

    def _read_headed(self, heading: str, rest: str) -> bool:
        if prose.measures_something_else(heading) or self._hints.layout is Layout.COUNT:
            return False
        record = None
        if not opens_brackets(rest, self._n):
            if len(rest) > max_board_characters(self._n):
                return False
            record = parse_record(rest, self._n)
            if record is None or not self._is_board_after(heading, rest, record):
                return False
        if isinstance(total := prose.statement(heading, self._n), Count):
            self._emit(total)
        if record:
            self._emit(record)
        else:
            self.brackets.read(rest, self._line)
        return True

    def _is_board_after(self, heading: str, rest: str, record: Record) -> bool:
        if not isinstance(record, Numbers | Marks | Cells):
            return False
        if _RULE.fullmatch(rest):  # "Solving...", unlike "Row 2: . . . ."
            return len(record.values) == self._n > 3 and " " in rest
        punctuated = not heading.rstrip()[-1:].isalpha()
        if isinstance(record, Numbers) and (record.run_together or self._n == 1):
            if prose.is_prompt(heading) and prose.statement(heading + rest, self._n) is None:
                return False  # the echo of n
            if prose.is_statistic(heading):
                return False  # a figure that happens to have n digits
            is_total = prose.statement(heading + rest, self._n) and not prose.is_prompt(heading)
            is_word = heading.lower().lstrip().startswith(("answer", "result", "output"))
            named = prose.introduces_board(heading) or prose.is_prompt(heading) or is_word
            return punctuated and named and (not is_total or (is_word and self._n > 1))
        if len(record.values) == self._n:
            return True
        return punctuated and prose.introduces_board(heading) and "," not in rest[-4:-3]

    def _read_words(self, text: str) -> None:
        if prose.says_unfinished(text):
            self._seen.add("unfinished")
        elif prose.hides_board(text, self._n):
            expected = "a board alone on its line, or after a heading such as 'Solution 3:'"
            raise UnreadableOutput(self._line, f"expected {expected}, found {quoted(text)}")
        elif record := prose.statement(text, self._n):
            self._emit(record)
        elif prose.has_words(text) or _is_bare_heading(text):
            self._pass_over(text)
        else:
            expected = f"a list of {self._n} columns, a row of a grid, a count or a heading"
            raise UnreadableOutput(self._line, f"expected {expected}, found {quoted(text)}")

    def _pass_over(self, text: str) -> None:
        self._after_gap = True
        self.passed_over += 1
        self.first_passed_over = self.first_passed_over or f"line {self._line:,}, {quoted(text)}"
        if prose.is_prompt(text):
            self.first_statement = None  # what comes before a prompt is a title
        if not prose.needs_no_answer(text):
            self.first_statement = self.first_statement or (self._line, text)


def _is_bare_heading(text: str) -> bool:
    """One with no word in it: "#3", "--- 3 ---", "n = 8", "q ="."""
    return bool(re.fullmatch(r"\W*+(?:[a-z]\W++)?[0-9]{1,12}\W*+|[a-z] ?[=:?]", text, re.I))


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """The ways to cut a line into a heading and the rest, shortest heading first."""
    cuts = {match.end() for match in _HEADING_END.finditer(text, 0, _LONGEST_HEADING)}
    numberings = _NUMBERING.match(text), _NUMBERED_WORD.search(text, 0, _LONGEST_HEADING)
    cuts |= {numbering.end() for numbering in numberings if numbering}
    for cut in sorted(cuts - {0})[:24]:
        heading, rest = text[:cut], text[cut:].strip()
        if rest and not prose.hides_board(heading, 4):
            yield heading, rest
