"""The JSON that `nqsolve solve` writes. It names its board, and says how its search ended."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from nqsolve.board import Board
from nqsolve.comparisons.outputs.answer import Answer, Hints, LabelSink, SearchEnd, UnreadableOutput
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.sets.solutions import Batch
from nqsolve.wording import quoted
from nqsolve.writing.formats import Format, writer_for

SIGN = re.compile(r"""["']format["']\s*:\s*["']nqsolve-solutions["']""")
_KEY = re.compile(r"""["'](\w+)["']\s*:""")


class OwnJsonReader:
    """It streams, so its solutions are read as anybody's lists are."""

    def __init__(
        self, board: Board, hints: Hints, sink: Callable[[Batch], None], labels: LabelSink | None
    ) -> None:
        self.free = FreeFormReader(
            board, replace(hints, layout=None, base=hints.base or 0), sink, labels
        )
        self._key = ""
        self._rest: list[str] = []  # the document without its solutions
        self._halves: dict[str, list[int]] = {"columns": [], "labels": []}

    @property
    def last_board_line(self) -> int:
        return self.free.last_board_line

    def read(self, text: str, line: int, ended: bool = True) -> None:
        for index, part in enumerate(_KEY.split(text)):
            if index % 2:
                self._key = part
                if part not in self._halves:
                    self._rest.append(f'"{part}":' + "[]," * (part == "solutions"))
            elif self._key == "solutions":
                self.free.read(part, line)
            elif self._key in self._halves:
                self._halves[self._key] += map(int, re.findall(r"-?\d{1,18}", part))
                if "}" in part:
                    self._read_labelled(line)
            else:
                self._rest.append(part.replace("'", '"') if self._key else "{" * ("{" in part))

    def _read_labelled(self, line: int) -> None:
        columns, labels = self._halves.values()
        if len(columns) != len(labels):
            raise UnreadableOutput(line, "a solution lacks its columns or its labels")
        cells = (f"q{labels[row]}={row}:{column}" for row, column in enumerate(columns))
        self.free.read(" ".join(cells) or "[]", line)
        self._key, self._halves = "solutions", {"columns": [], "labels": []}

    def finish(self) -> Answer:
        board, text = self.free.board, "".join(self._rest)
        try:
            fields, _ = json.JSONDecoder().raw_decode(text.removesuffix(",") + "}")
            outcome = dict(fields.get("outcome", {}))
            count = None if outcome.get("count") is None else int(outcome["count"])
        except (ValueError, TypeError, AttributeError, RecursionError):
            raise UnreadableOutput(None, "expected nqsolve's JSON, but it is not whole") from None
        own = json.loads(writer_for(Format.JSON, board).head() + "]}")
        for key in "version", "n":
            if fields.get(key, own[key]) != own[key]:
                found = f"{key} {own[key]}, found {quoted(str(fields[key]))}"
                raise UnreadableOutput(1, f"expected nqsolve's JSON with {found}")
        if any(
            (fields.get(key) or []) != own.get(key, []) for key in ("queens", "blocked", "rules")
        ):
            problem = (
                "these solutions are for other givens, blocked cells or rules than this board's"
            )
            raise UnreadableOutput(1, problem)
        answer = self.free.finish()
        end = SearchEnd.STOPPED if answer.boards else SearchEnd.UNKNOWN
        end = SearchEnd.COMPLETE if outcome.get("status") == "complete" else end
        reading = f"{answer.reading if answer.boards else 'no solutions'}, in nqsolve's JSON"
        return replace(answer, count=count, end=end, reading=reading, silent=False)

    def abandon(self) -> int:
        return self.free.abandon()
