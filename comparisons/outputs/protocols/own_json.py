"""The JSON that `nqsolve solve` writes. It names its board, and says how its search ended."""

import re
from collections.abc import Callable
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import Answer, Hints, LabelSink, SearchEnd, UnreadableOutput
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.wording import quoted
from nqsolve.writing.formats import JSON_VERSION

SIGN = re.compile(r"""["']format["']\s*:\s*["']nqsolve-solutions["']""")
_KEY = re.compile(r"""["'](\w+)["']\s*:""")
_NUMBER = re.compile(r"-?\d{1,4000}")


class OwnJsonReader:
    """It streams, so its solutions are read as anybody's lists are."""

    def __init__(
        self, board: Board, hints: Hints, sink: Callable[[Batch], None], labels: LabelSink | None
    ) -> None:
        self.free = FreeFormReader(
            board, replace(hints, layout=None, base=hints.base or 0), sink, labels
        )
        self._key, self._fields = "", dict[str, list[str]]()

    @property
    def last_board_line(self) -> int:
        return self.free.last_board_line

    def read(self, text: str, line: int, ended: bool = True) -> None:
        for index, part in enumerate(_KEY.split(text)):
            if index % 2:
                self._key = part
            elif self._key == "solutions":
                self.free.read(part, line)
            else:
                self._fields.setdefault(self._key, []).append(part)
                if self._key in ("columns", "labels") and "}" in part:
                    self._read_labelled(line)

    def _read_labelled(self, line: int) -> None:
        columns, labels = self._numbers("columns"), self._numbers("labels")
        if len(columns) != len(labels):
            raise UnreadableOutput(line, "a solution lacks its columns or its labels")
        cells = zip(labels, self.free.board.cells_of(columns), strict=True)
        self.free.read(" ".join(f"q{k}={r}:{c}" for k, (r, c) in cells) or "[]", line)
        self._key = "solutions"

    def _numbers(self, key: str) -> list[int]:
        return list(map(int, _NUMBER.findall(" ".join(self._fields.pop(key, ())))))

    def finish(self) -> Answer:
        board = self.free.board
        for key, expected in ("version", JSON_VERSION), ("n", board.n):
            if (found := self._numbers(key)) not in ([], [expected]):
                problem = (
                    f"expected nqsolve's JSON with {key} {expected}, found {quoted(str(found[0]))}"
                )
                raise UnreadableOutput(1, problem)
        for key, cells in ("queens", board.queens), ("blocked", board.blocked):
            if self._numbers(key) != [number for cell in sorted(cells) for number in cell]:
                problem = "these solutions are for other givens or blocked cells than this board's"
                raise UnreadableOutput(1, problem)
        answer, count = self.free.finish(), next(iter(self._numbers("count")), None)
        end = SearchEnd.STOPPED if answer.boards else SearchEnd.UNKNOWN
        if re.search(r"\bcomplete\b", "".join(self._fields.get("status", ()))):
            end = SearchEnd.COMPLETE
        reading = f"{answer.reading}, in nqsolve's JSON"
        return replace(answer, count=count, end=end, reading=reading, silent=False)

    def abandon(self) -> int:
        return self.free.abandon()
