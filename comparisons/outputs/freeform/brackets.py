"""Cuts the innermost lists out of JSON, and of what Python, Java or MiniZinc print."""

import re
from collections.abc import Callable
from io import StringIO

from nqsolve.board import Board, Cell
from nqsolve.comparisons.outputs.answer import UnreadableOutput, max_board_characters
from nqsolve.comparisons.outputs.freeform import names, pieces, prose
from nqsolve.comparisons.outputs.freeform.pieces import Break, Cells, Numbers, Record
from nqsolve.wording import quoted

_BRACKET = re.compile(r"[][(){}]")
_GROUP = re.compile(r"\[[^][(){}]*+(?:\]|$)|\([^][(){}]*+(?:\)|$)|\{[^][(){}]*+(?:\}|$)")
_ANOTHER = re.compile(r"[\s,;]*+[\[({]")
# What a language wraps around a list or a number: array1d(1..8, [...]), np.int64(3), queen(1,2).
_WRAPPER = re.compile(r"\b(?:array[12]d\((?:\d+\.\.\d+, ?)+|(?:array|list|queens?|q)\()(?=[\[\d])")
_NOISE = re.compile(r"\b(?:np\.)?u?int\d*\((-?\d+)\)|\barray\(\d+\)(?= \{)|, dtype=\w+|:-?\($")
_SMT_VALUE = re.compile(r"\(([A-Za-z]+_\d+) (\d+)\)")
_PHP_KEY = re.compile(r"\[(\d+)\] ?=>")
_WORD = re.compile(r"(?i)(?<![a-z])(?!true\b|false\b|[qxo]+\b)[a-z]{2,}+(?![_\[]?\d)")
_FILLER = " \t,;\"'[]{}"
_LONGEST_TEXT = 20_000


class Brackets:
    """Hands each list to `emit`, and what lies between them to `read_text`."""

    def __init__(
        self, board: Board, emit: Callable[[Record], None], read_text: Callable[[str, bool], None]
    ) -> None:
        self._board, self._emit, self._read_text = board, emit, read_text
        self.depth = self._line = 0
        self._held = StringIO()  # a list that goes on in the next line, with its heading
        self._pairs: list[Cell] = []
        self._has_data = False  # a bracket that is still open holds a list
        self._limit = max_board_characters(board.n)

    def read(self, text: str, line: int) -> bool:
        """Take the line, if it has a list or lies inside one."""
        self._line, text = line, _PHP_KEY.sub(r"\1:", text) if "=>" in text else text
        has_bracket = _BRACKET.search(text)
        if "(" in text:
            text = _WRAPPER.sub("(", _NOISE.sub(r"\1", _SMT_VALUE.sub(r"\1=\2 ", text)))
        if self._held.tell():
            self._held.write(f" {text}")
            if not has_bracket and self._held.tell() <= self._limit:
                return True
            text, self._held = self._held.getvalue(), StringIO()
        end = 0
        for group in _GROUP.finditer(text):
            if len(before := text[end : group.start()]) > _LONGEST_TEXT:
                break
            if len(group[0]) > self._limit:
                problem = f"a list is longer than the limit of {self._limit:,} characters"
                raise UnreadableOutput(line, problem)
            is_object = group[0][0] == "{" and names.KEY.search(group[0])
            if not group[0].endswith(("]", ")", "}")):
                if is_object or self.depth or not _WORD.search(group[0]):
                    return bool(self._held.write(text[end:]))
            elif is_object:
                self._read_object(before, group[0][1:-1])
                end = group.end()
            elif records := self._records(before, group):
                self._between(before, is_heading=True)
                self._add(records)
                end = group.end()
        if took := bool(end or self.depth):
            self._between(text[end:], is_heading=False)
        if not self.depth:
            self._emit_pairs()
        return took

    def finish(self) -> None:
        if self.depth or self._held.tell():
            raise UnreadableOutput(self._line, "expected a closing bracket, but the output ends")

    def _records(self, before: str, group: re.Match[str]) -> list[Record]:
        """What a pair of brackets holds. There is nothing if it is part of the text."""
        inside, n, heading = group[0][1:-1].strip(), self._board.n, before.lower()
        opens = before.rstrip().endswith(("[", "(", "{"))
        nested = self.depth or opens
        if prose.introduces_measure(heading):
            return []
        if not inside:
            if opens or (nested and not before.strip(_FILLER)):
                return [Numbers(())]
            return [Break.END] if prose.introduces_board(heading) else []
        if rows := _quoted_rows(inside, n):
            return [*rows, Break.END]
        record = pieces.parse_record(inside, n) or names.assigned_queens(inside, self._board)
        if record is None or (isinstance(record, Numbers) and len(record.values) == 1 < n):
            if nested:
                problem = f"expected a list of columns or a row of a grid, found {quoted(inside)}"
                raise UnreadableOutput(self._line, problem)
            return []
        expected = prose.introduces_board(heading) or _ANOTHER.match(group.string, group.end())
        if nested or len(record.values) == n or (len(record.values) > 1 and expected):
            return [record._replace(as_text="") if isinstance(record, Numbers) else record]
        return []

    def _read_object(self, before: str, inside: str) -> None:
        queens = names.queens_in_object(inside, self._board)
        self._between(before, is_heading=True)
        if queens:
            self._add([queens])
        else:
            self._between(inside, is_heading=False)

    def _add(self, records: list[Record]) -> None:
        self._has_data = self.depth > 0
        match records:
            case [Numbers([row, column]) | Cells([(row, column)])] if self._board.n != 2:
                self._pairs.append((row, column))
                if len(self._pairs) > self._limit // 4:
                    raise UnreadableOutput(self._line, "a board has far more than n cells")
            case _:
                self._emit_pairs()
                for record in records:
                    self._emit(record)

    def _between(self, text: str, is_heading: bool) -> None:
        opened, closed = (sum(map(text.count, side)) for side in ("[({", "])}"))
        if closed:
            self._emit_pairs()
        if self._has_data and text.lstrip(" ,").startswith(("]", "}")):  # (0, 1) may be a row
            self._has_data = False
            self._emit(Break.END)
        self.depth = max(0, self.depth + opened - closed)
        if text.strip(f"{_FILLER}():"):
            words = names.KEY.sub(lambda key: f"{key[1].replace('_', ' ')}: ", text)
            self._read_text(words.replace('"', "").strip(_FILLER), is_heading)

    def _emit_pairs(self) -> None:
        if self._pairs:
            pairs, self._pairs = self._pairs, []
            self._emit(Cells(pairs))


def _quoted_rows(text: str, n: int) -> list[Record]:
    """The records of `".Q..", "...Q"`. There are none in `".", "Q"`, which is itself one row."""
    if not re.search("[\"'Q]", text):  # Java prints strings without quotes
        return []
    records = [
        pieces.parse_record(string, n) for string in re.split(r"""(?<=["']) +(?=["'])|,""", text)
    ]
    return (
        [row for row in records if row] if all(r and pieces.size_of(r) > 1 for r in records) else []
    )
