"""Finds the board, or the row of a grid, in each line. What lies around it is text."""

import re
from collections.abc import Callable, Iterator
from string import ascii_lowercase

from nqsolve.board import Board
from nqsolve.comparisons.outputs import answer
from nqsolve.comparisons.outputs.answer import Hints, Layout, UnreadableOutput
from nqsolve.comparisons.outputs.freeform import objects, pieces, prose
from nqsolve.comparisons.outputs.freeform.brackets import Brackets, first_group, unwrapped
from nqsolve.comparisons.outputs.freeform.pieces import Break, Count, Data, Marks, Numbers, Record
from nqsolve.errors import Setting
from nqsolve.wording import quoted

_RULE = re.compile(r"[-=*_#~+|.\s,;\"]*|```\w*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_BOXES = re.compile(r"(?:\[[^][0-9]{1,3}\]\s*){2,}")
_NUMBERING = re.compile(
    r"\W{0,20}?(?:#\s?[0-9]{1,12}\b[:.)]?|[0-9]{1,12}\s?[])]:?|[0-9]{1,12}[:.](?![0-9]))|#\s"
)
_HEADING_END = re.compile(r"[:=>?\]]+|(?=[\[({])|(?<=[^\W\d]{2})\.?\s|\s-\s")
_NUMBERED_WORD = re.compile(r"[a-z]{2} #?[0-9]{1,12}[.)]?\s", re.IGNORECASE)
_TRAILING_TEXT = re.compile(
    r"\s(?:[-<=>#/:]+\s*)?[\[(]?(?:[0-9.]+ ?[mnuμ]?s(?:ec\w*)?\b"
    r"|(?![qxo]+\b)[^\W\d_]{2,}+(?![0-9]))",
    re.IGNORECASE,
)
_TABLE_HEADER = re.compile(
    r"""(?:["']?(?:row|col(?:umn)?|label|queen|q)[ _]?[0-9]{1,9}["']? *+(?:[,;\t] *+|$))++"""
)
_LONGEST_HEADING, _LONGEST_SENTENCE, _MOST_HEADINGS = 300, 10_000, 1_000


class LineScanner:
    """Turns lines into records, and keeps account of the text that it passes over."""

    def __init__(self, board: Board, hints: Hints, emit: Callable[[Record], None]) -> None:
        self.brackets = Brackets(board, self._emit, self._read_text)
        self.first_text = self.alarm = ""  # each with its line
        self._label = ""  # such as "Time:", whose number may be on the next line
        self.gave_up = False
        self.first_statement: tuple[int, str] | None = None  # of text that is not a question
        self._board, self._n, self._hints, self._sink = board, board.n, hints, emit
        self._line = self.passed_over = 0
        self._labels_follow = self._is_plain = self._step = False
        self._known: dict[str, Record] = {}  # grids use the same few rows again and again
        self._field_order: list[int] = []  # if a table's header names the rows out of order

    @property
    def takes_plain_lists(self) -> bool:
        """Whether the last line was a list and no more, so that others like it would be too."""
        return self._is_plain and not (self._field_order or self._labels_follow)

    def read(self, spaced: str, line: int) -> None:
        self._line, self._is_plain = line, False
        text, depth = spaced.strip(" "), self.brackets.depth
        label, self._label = self._label, ""
        if label and text.isdigit() and len(text) != self._n:
            text = spaced = f"{label} {text}"
        if depth:
            text = self.brackets.read(unwrapped(text), line)
        elif record := self._known.get(spaced) or pieces.parse_spaced_row(spaced, self._n):
            return self._emit(record)
        elif _RULE.fullmatch(text):
            return self._read_rule(text)
        elif _CONTROL.search(text):
            raise UnreadableOutput(line, f"expected text, found binary data: {quoted(text)}")
        elif self._is_header(text):
            return None
        else:
            text = self._read_part(unwrapped(text), spaced)
        self._is_plain &= not text.strip(" ,;\t") and depth == self.brackets.depth
        for _ in range(_MOST_HEADINGS):
            if _RULE.fullmatch(text):
                return None
            text = self._read_part(text.strip(" ,;"))
        raise UnreadableOutput(line, f"it has over {_MOST_HEADINGS:,} headings, the limit")

    def _emit(self, record: Record) -> None:
        if isinstance(record, Numbers):
            self._is_plain = len(record.values) == self._n
            if len(record.values) == len(self._field_order) > 0:
                record = Numbers([record.values[field] for field in self._field_order])
            if self._labels_follow:
                record = Numbers(record.values[: self._n], labels=record.values[self._n :])
        for part in pieces.rows_of(record, self._n):
            self._sink(part)

    def _read_rule(self, text: str) -> None:
        """A line with no queen or number: a separator, a border, or an empty row of a grid."""
        row = pieces.parse_record(text, self._n) if 0 < len(text) <= 8 * self._n + 8 else None
        is_border = "+" in text or ("--" in text and len(text) != self._n)
        if isinstance(row, Marks) and len(row.values) == self._n > 1 and not is_border:
            self._emit(Marks(row.values, len(set(row.values)) == 1 and "." not in row.values))
        else:
            self._emit(Break.GAP)

    def _is_header(self, text: str) -> bool:
        """The names of a table's columns, or the letters along a drawn board."""
        if len(text) > answer.max_board_characters(self._n):
            return False
        lower = text.lower()
        if _TABLE_HEADER.fullmatch(lower):
            fields = re.findall("([a-z]+)[ _]?([0-9]+)", lower)
            names = {name for name, _ in fields} - {"label"}
            # "q1" with tabs is a labelled queen, and "row 0, column 1" is a cell.
            if len(names) == 1 and (names != {"q"} or "," in text or ";" in text):
                ranks = [(name == "label", int(number)) for name, number in fields]
                order = sorted(range(len(ranks)), key=ranks.__getitem__)
                self._field_order = order if order != sorted(order) else []
                self._labels_follow = "label" in lower
                return True
        return 2 < self._n <= 26 and re.sub(r"[\s|]", "", lower) == ascii_lowercase[: self._n]

    def _read_part(self, text: str, whole_line: str = "") -> str:
        """Read up to the end of the first board, and return what follows it."""
        if _BOXES.fullmatch(text):  # [ ][Q][ ][ ]
            text = re.sub(r"\]\s*\[|[][]", "|", text)
        limit = answer.max_board_characters(self._n)
        if len(text) <= limit and (record := self._parse(text)):
            if isinstance(record, Marks) and len(self._known) < 1_000 > len(whole_line) > 0:
                self._known[whole_line] = record
            self._emit(record)
            return ""
        counting = self._hints.layout is Layout.COUNT
        for heading, rest in _splits(text):
            if heading and (counting or prose.introduces_measure(heading)):
                continue
            if self._opens_board(heading, rest):
                self._read_heading(heading, rest)
                return self.brackets.read(rest, self._line)
            words = _TRAILING_TEXT.search(rest)
            for end in [len(rest), words.start()] if words else [len(rest)]:
                data, after = rest[:end], rest[end:]
                record = self._parse(data) if end <= limit else None
                if isinstance(record, Data) and self._is_board(heading, data, after, record):
                    self._read_heading(heading, after)
                    self._emit(record)
                    return after
        if len(text) > _LONGEST_SENTENCE:
            problem = f"a board is longer than the limit of {limit:,} characters, or a sentence "
            raise UnreadableOutput(self._line, f"{problem}than {_LONGEST_SENTENCE:,}")
        if prose.hides_board(text, self._n):
            self._refuse(f"expected a board of {self._n} queens or text, found {quoted(text)}")
        self._read_text(text)
        return ""

    def _parse(self, text: str) -> Record | None:
        counting = self._hints.layout is Layout.COUNT
        record = pieces.parse_record(text, -1 if counting and text.strip().isdigit() else self._n)
        record = Count(0) if record == Count(-1) else record  # -1 is how many say "no solution"
        return record or objects.assigned_queens(text, self._board)

    def _opens_board(self, heading: str, rest: str) -> bool:
        if (inside := first_group(rest)) is None:
            return False
        record = self._parse(inside) if inside else None
        if inside.isspace():
            return prose.introduces_board(heading)
        if not inside or (isinstance(record, Data) and len(record.values) == self._n):
            return True
        return prose.introduces_board(heading) and isinstance(record, Data)

    def _is_board(self, heading: str, text: str, after: str, record: Data) -> bool:
        whole = len(record.values) == self._n
        if _RULE.fullmatch(text):  # "Solving...", unlike "Row 2: . . . ."
            return whole and self._n > 3 and ". " in text
        punctuated = not heading.rstrip()[-1:].isalpha()
        named = punctuated and (prose.introduces_board(heading) or prose.is_prompt(heading))
        if isinstance(record, Numbers) and (record.run_together or self._n < 2):
            roles = [count.role for count in prose.counts(heading + text + after, self._n)][-1:]
            if self._n < 2 and (roles == [pieces.Role.TOTAL] or not roles):
                return False
            return named and bool(roles) and not (after or prose.introduces_total(heading))
        if after or (isinstance(record, Numbers) and record.total):
            return whole and self._n > 2
        return whole or (named and not (len(text) < 30 and prose.introduces_total(heading)))

    def _read_heading(self, heading: str, rest: str) -> None:
        if heading:
            self._read_text(heading, is_heading=True)
        elif len(rest) < _LONGEST_HEADING and prose.introduces_step(rest):
            self._emit(Break.STEP)

    def _read_text(self, text: str, is_heading: bool = False) -> None:
        if not is_heading and (cell := prose.one_queen(text)):
            return self._emit(pieces.Cells([cell]))
        if prose.introduces_expected(text):
            self._refuse(f"what follows {quoted(text)} may not be the program's own answer")
        place, (alarm, gave_up) = f"line {self._line:,}, {quoted(text)}", prose.alarm(text)
        self.alarm, self.gave_up = self.alarm or (place if alarm else ""), self.gave_up or gave_up
        for count in (counts := prose.counts(text, self._n)):
            self._emit(count)
        if (step := prose.introduces_step(text)) or self._step:
            self._step = step
            self._emit(Break.STEP if step else Break.ANSWER)
        if is_heading:
            return None
        if text.endswith((":", "=")) and prose.introduces_measure(text):
            self._label = text
        if not any(count.role in (pieces.Role.TOTAL, pieces.Role.NOTHING) for count in counts):
            self.passed_over, self.first_text = self.passed_over + 1, self.first_text or place
        if prose.is_prompt(text) and not self.alarm:
            self.first_statement = None  # what comes before a prompt is a title
        if not prose.needs_no_answer(text):
            self.first_statement = self.first_statement or (self._line, text)
        return self._emit(Break.GAP)

    def _refuse(self, problem: str) -> None:
        raise UnreadableOutput(self._line, f"{problem}; skip such lines with ", Setting("ignore"))


def _splits(text: str) -> Iterator[tuple[str, str]]:
    """The ways to cut a line into a heading and the rest, shortest heading first."""
    cuts = {0, *(match.end() for match in _HEADING_END.finditer(text, 0, _LONGEST_HEADING))}
    numberings = _NUMBERING.match(text), _NUMBERED_WORD.search(text, 0, _LONGEST_HEADING)
    cuts |= {numbering.end() for numbering in numberings if numbering}
    splits = ((text[:cut], text[cut:].strip()) for cut in sorted(cuts)[:24])
    return (split for split in splits if split[1] and not prose.hides_board(split[0], 4))
