"""Bracketed output, a line at a time: JSON, and lists as Python, Java or MiniZinc print them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NoReturn

from nqsolve.board import Board, Cell
from nqsolve.comparisons.outputs.answer import MAX_NESTING, UnreadableOutput, max_board_characters
from nqsolve.comparisons.outputs.freeform import objects, pieces
from nqsolve.comparisons.outputs.freeform.pieces import Break, Cells, Count, Data, Numbers, Record
from nqsolve.wording import quoted
from nqsolve.writing.formats import JSON_VERSION

_CLOSERS = {"[": "]", "(": ")", "{": "}"}
# What a language wraps around a list or a number: array1d(1..8, [...]), np.int64(3), queen(1,2).
_WRAPPER = re.compile(
    r"\b(?:array[12]d\((?:[0-9]+\.\.[0-9]+, ?)+|(?:array|list|queens?|q)\()(?=[\[0-9])"
)
_NUMPY = re.compile(r"\bnp\.u?int[0-9]+\((-?[0-9]+)\)|, dtype=\w+")
_TOKEN = re.compile(
    r"""(?P<bracket>[][(){}])|(?P<quote>["'])(?P<key>[A-Za-z_]\w{0,80})(?P=quote)\s*:\s*"""
    r"""(?P<value>"(?:[^"\\]|\\.)*+"|'[^']*+'|[-+.\w]+)?"""
)
_STRING = re.compile(r"""["']([^"']*+)["']""")
_FIRST_GROUP = re.compile(
    r"""(?P<opening>["']?(?:[\[({]\s*+)++)(?P<inside>[^][(){}]*+)(?P<closer>[])}])?"""
    r"(?P<next>[\s,;]*+[\[({])?"
)
_SMT_VALUE = re.compile(r"\(([A-Za-z]+_[0-9]+) ([0-9]+)\)")
_WORD = re.compile(r"(?<![a-z])(?!true\b|false\b|[qxo]+\b)[a-z]{2,}+(?![_\[]?[0-9])", re.IGNORECASE)
_KEYED = re.compile(r"""\{\s*+["'][A-Za-z_]""")
_GLANCE = 2_000  # characters; a word that is cut off there may be half of "False"
_FILLER = " \t,;\"'"
_OWN_FORMAT = "nqsolve-solutions"


def unwrapped(text: str) -> str:
    if "(" not in text:
        return text
    text = _SMT_VALUE.sub(r"\1=\2 ", text)
    return _WRAPPER.sub("(", _NUMPY.sub(lambda match: match[1] or "", text))


def first_group(text: str) -> str | None:
    """What the bracket that starts `text` holds. It is "" for sure data, and None for words."""
    if not (group := _FIRST_GROUP.match(text)):
        return None
    inside = group["inside"]
    if _KEYED.search(text, 0, _GLANCE):
        return ""
    if (word := _WORD.search(inside, 0, _GLANCE)) and word.end() < _GLANCE:
        return None
    several = group["next"] and re.search("[0-9][, ]+[0-9]", inside)
    is_sure = len(group["opening"].strip()) > 1 or not group["closer"] or several
    return "" if is_sure or re.search("[\"'Qq]", inside) else inside or " "


@dataclass
class _Group:
    closer: str
    line: int
    key: str  # the JSON key that it stands under, however deep
    directly_keyed: bool = False
    answers_before: int = 0
    lists_queens: bool = False
    fields: objects.Fields = field(default_factory=list)
    nests: bool = False
    text: list[str] = field(default_factory=list)
    length: int = 0


class Brackets:
    """Hands each innermost list to `emit`, and never holds more than one."""

    def __init__(
        self, board: Board, emit: Callable[[Record], None], read_text: Callable[[str, bool], None]
    ) -> None:
        self.own_format = False
        self._board, self._emit, self._read_text = board, emit, read_text
        self._answers = 0  # lists, queens and totals so far
        self._open: list[_Group] = []
        self._key = ""
        self._version = str(JSON_VERSION)
        self._line = 0
        self._pairs: list[Cell] = []
        self._halves: dict[str, Sequence[int]] = {}  # a labelled solution's columns and labels
        self._stated: dict[str, set[Cell]] = {"queens": set(), "blocked": set()}

    @property
    def depth(self) -> int:
        return len(self._open)

    def read(self, text: str, line: int) -> str:
        """Read as far as the brackets go, and return the rest of the line."""
        self._line, end = line, 0
        for token in _TOKEN.finditer(text):
            between, start = text[end : token.start()], token.start()
            glance = text[start : start + _GLANCE] if end and not self._open else ""
            if glance and (between.strip(_FILLER) or first_group(glance) is None):
                break
            self._between(between)
            end = token.end()
            if token["key"]:
                self._field(token["key"].lower(), token["value"])
            elif token[0] in _CLOSERS:
                self._push(token[0])
            else:
                self._pop(token[0])
        if self._open:
            self._between(text[end:] + " ")
            return ""
        self._emit_pairs()
        return text[end:]

    def finish(self) -> None:
        if self._open:
            group = self._open[-1]
            self._refuse(f"'{group.closer}' to close the bracket of line {group.line:,}", "")
        given = {"queens": self._board.queens, "blocked": self._board.blocked}
        if self.own_format and self._stated != given:
            problem = "these solutions are for other givens or blocked cells than this board's"
            raise UnreadableOutput(1, problem)

    def _between(self, text: str) -> None:
        if self._open and not self._open[-1].nests:
            group = self._open[-1]
            group.text.append(text)
            self._lengthen(group, len(text))
        elif text.strip(_FILLER):
            self._refuse("a bracket or a comma", text.strip())

    def _lengthen(self, group: _Group, characters: int) -> None:
        group.length += characters
        if group.length > (limit := max_board_characters(self._board.n)):
            problem = f"a list is longer than the limit of {limit:,} characters"
            raise UnreadableOutput(self._line, problem)

    def _nest(self) -> None:
        if self._open and not (group := self._open[-1]).nests:
            group.nests = True
            self._between("".join(group.text))

    def _push(self, bracket: str) -> None:
        if len(self._open) == MAX_NESTING:
            raise UnreadableOutput(self._line, f"brackets nest deeper than {MAX_NESTING} levels")
        self._nest()
        key = self._key or (self._open[-1].key if self._open else "")
        group = _Group(_CLOSERS[bracket], self._line, key, bool(self._key), self._answers)
        self._open.append(group)
        self._key = ""

    def _pop(self, bracket: str) -> None:
        if not self._open or self._open[-1].closer != bracket:
            self._refuse(f"'{self._open[-1].closer}'" if self._open else "a board", bracket)
        group = self._open.pop()
        if not group.nests:
            self._answers += 1
            return self._innermost(group, "".join(group.text).strip())
        if group.fields:
            if cell := objects.one_queen(group.fields, self._board):
                self._answers += 1
                return self._add_pair(group, cell)
            self._read_fields(group)
        self._emit_pairs()
        if group.lists_queens and not self.own_format and self._stated["queens"]:
            self._emit(Cells(sorted(self._stated["queens"])))  # in other JSON they are an answer
            self._stated["queens"] = set()
        if self._halves:
            columns, labels = (self._halves.pop(key, None) for key in ("columns", "labels"))
            self._emit(Numbers(columns or (), labels=labels))
        # array([0, 1, 0, 0]) may be only a row
        if bracket != ")" and self._answers > group.answers_before:
            self._emit(Break.END)
        return None

    def _innermost(self, group: _Group, text: str) -> None:
        n = self._board.n
        describes_board = group.key in self._stated
        holds_boards = not self._open or (group.directly_keyed and group.key == "solutions")
        if not text and (describes_board or holds_boards):
            return self._emit(Break.END)
        if rows := _quoted_rows(text, n):
            for row in rows:
                self._emit(row)
            return self._emit(Break.END)
        record = pieces.parse_record(text, n) if text else Numbers(())
        record = record or objects.assigned_queens(text, self._board)
        if isinstance(record, Count):
            record = Numbers([record.value])
        if record is None:
            self._refuse("a list of columns or a row of a grid", text)
        if not isinstance(record, Numbers):
            self._emit(record)
        elif group.directly_keyed and group.key in ("columns", "labels"):
            self._halves[group.key] = record.values
        elif len(record.values) == 2 and (describes_board or n != 2):
            self._add_pair(group, (record.values[0], record.values[1]))
        else:
            self._emit_pairs()
            self._emit(record)
        return None

    def _read_fields(self, group: _Group) -> None:
        """An object's plain fields are a board, or else they are read as text."""
        if queens := objects.all_queens(group.fields, self._board):
            self._answers += 1
            self._emit_pairs()
            return self._emit(Cells(queens))
        text = ", ".join(f"{key.replace('_', ' ')}: {value[:200]}" for key, value in group.fields)
        is_detail = self._answers > group.answers_before  # of the boards that the object holds
        if not is_detail and objects.might_hide_board(group.fields, self._board.n):
            self._refuse("keys that name rows (Q1, Q2, ...) or a cell (row, col)", text)
        return self._read_text(text, is_detail or any(outer.closer == "}" for outer in self._open))

    def _add_pair(self, group: _Group, cell: Cell) -> None:
        if group.key in self._stated:
            self._stated[group.key].add(cell)
            return
        self._pairs.append(cell)
        if len(self._pairs) > max_board_characters(self._board.n) // 4:
            self._refuse(f"{self._board.n} cells", "many more")

    def _emit_pairs(self) -> None:
        if self._pairs:
            pairs, self._pairs = self._pairs, []
            self._emit(Cells(pairs))

    def _field(self, key: str, value: str | None) -> None:
        self._nest()
        self._key = key if value is None else ""
        value = (value or "").strip("\"'").removesuffix(".0")
        if self._open and self._key:
            self._open[-1].lists_queens |= key == "queens"
        elif self._open:
            self._open[-1].fields.append((key, value))
            self._lengthen(self._open[-1], len(key) + len(value))
        if key == "format" and value == _OWN_FORMAT:
            self.own_format = True
        elif key == "version":
            self._version = value
        elif key == "n" and value and value != str(self._board.n):
            self._refuse(f"solutions for n = {self._board.n}", f"n = {value}")
        if self.own_format and self._version != str(JSON_VERSION):
            self._refuse(f"version {JSON_VERSION} of nqsolve's JSON", self._version)

    def _refuse(self, expected: str, found: str) -> NoReturn:
        shown = quoted(found) if found else "the end of the output"
        raise UnreadableOutput(self._line, f"expected {expected}, found {shown}")


def _quoted_rows(text: str, n: int) -> list[Data]:
    """The records of `".Q..", "...Q"`. There are none in `".", "Q"`, which is itself one row."""
    strings = _STRING.findall(text)
    if not strings and "Q" in text:  # Java prints strings without quotes
        strings = text.split(",")
    elif not strings or _STRING.sub("", text).strip(_FILLER):
        return []
    records = (pieces.parse_record(string, n) for string in strings)
    rows = [row for row in records if isinstance(row, Data) and len(row.values) > 1]
    return rows if len(rows) == len(strings) else []
