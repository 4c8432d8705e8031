"""The JSON that `nqsolve solve` writes. It names its board, and says how its search ended."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from nqsolve.board import Board, Cell
from nqsolve.comparisons.outputs.answer import Answer, Hints, Layout, SearchEnd, UnreadableOutput
from nqsolve.comparisons.outputs.freeform.assembling import LabelSink
from nqsolve.comparisons.outputs.freeform.pieces import Break, Cells, Numbers, Record, Text
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.wording import quoted
from nqsolve.writing.formats import JSON_VERSION

SIGN = re.compile(r"""["']format["']\s*:\s*["']nqsolve-solutions["']""")
_FIELD = re.compile(r"(\w+): *([^,\[{]*)")


class OwnJsonReader(FreeFormReader):
    """Its lists are found as anybody's are, and its keys then say what each of them is."""

    def __init__(
        self, board: Board, hints: Hints, sink: Callable[[Batch], None], labels: LabelSink | None
    ) -> None:
        hints = replace(hints, layout=Layout.COLUMNS, base=hints.base or 0)
        super().__init__(board, hints, sink, labels)
        self._key, self._fields = "", dict[str, str]()
        self._cells: dict[str, set[Cell]] = {"queens": set(), "blocked": set()}
        self._halves: dict[str, Sequence[int]] = {}  # of a labelled solution

    def _take(self, record: Record) -> None:
        match record:
            case Text(words):
                for self._key, value in _FIELD.findall(words):
                    self._read_field(value.strip("'[]{} "))
            case Cells(cells) if self._key in self._cells:
                self._cells[self._key].update(cells)
            case Numbers([row, column]) if self._key in self._cells:
                self._cells[self._key].add((row, column))
            case Numbers(values) if self._key in ("columns", "labels"):
                self._halves[self._key] = values
                if len(self._halves) == 2:
                    columns, labels = self._halves.pop("columns"), self._halves.pop("labels")
                    super()._take(Numbers(columns, labels=labels))
            case Break.END if self._key == "columns" and self.board.n == 0:
                super()._take(Numbers(()))
            case _:
                super()._take(record)

    def _read_field(self, value: str) -> None:
        expected = {"version": JSON_VERSION, "n": self.board.n}.get(self._key)
        if expected is not None and value != str(expected):
            problem = f"expected nqsolve's JSON with {self._key} {expected}, found {quoted(value)}"
            raise UnreadableOutput(self._line, problem)
        if self._key in ("status", "count"):
            self._fields[self._key] = value

    def finish(self) -> Answer:
        if (count := self._fields.get("count", "")).isdecimal():
            super()._take(Text(count))
        answer = super().finish()
        if self._halves:
            raise UnreadableOutput(self._line, "a solution lacks its columns or its labels")
        if self._cells != {"queens": self.board.queens, "blocked": self.board.blocked}:
            problem = "these solutions are for other givens or blocked cells than this board's"
            raise UnreadableOutput(1, problem)
        if self._fields.get("status") != "complete":
            answer = replace(answer, end=SearchEnd.STOPPED if answer.boards else SearchEnd.UNKNOWN)
        reading = "no boards" if answer.silent else answer.reading
        return replace(answer, reading=f"{reading}, in nqsolve's JSON", silent=False)
