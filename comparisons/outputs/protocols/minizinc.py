"""MiniZinc's output. It frames each solution, whose text the model chooses, with its own marks."""

import json
import math
import re
from dataclasses import replace

from nqsolve.comparisons.findings import Remark
from nqsolve.comparisons.outputs.answer import (
    Answer,
    OutputProtocol,
    SearchEnd,
    UnreadableOutput,
)
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols.strict import StrictReader
from nqsolve.errors import Setting
from nqsolve.wording import plural

SOLUTION_END, SEARCH_END = "-" * 10, "=" * 10
CUT_MARK = re.compile("-{1,9}")
_SIGN = re.compile(
    r'^(?:%%%mzn-|=====[A-Za-z]+=====$|\{"type": "(?:solution|status|statistics|error|warning)",'
    r' "(?:output|status|statistics|message|what|location)"|% Generated FlatZinc'
    r"|% time elapsed: )"
    rf'|^(?:\w+ = .*\S;|"\w+" : .*\n\}}|\|\];)\n(?:%.*\n)*{SOLUTION_END}$'
    # Cut short, before its first dashes are whole:
    r'|\A(?:\w+ = \[[^]]*\](?:;\n?(?:-{0,9}|%.*))?|\{\n"\w+" : [^]]*\]\n?\}?\n?-{0,9})\Z',
    re.MULTILINE,
)
_STATISTIC = re.compile(r"%%%mzn-stat:? *(\w+)=(.*)")
_MOST_HELD = 1 << 20  # lines of one solution


class MiniZincReader(StrictReader):
    protocol = OutputProtocol.MINIZINC
    title = "MiniZinc's format"

    def __init__(self, free: FreeFormReader) -> None:
        super().__init__(free)
        self._items = free
        self._held: list[tuple[str, int]] = []  # until the mark that says the solution is whole
        self._solutions = 0
        self._spaced = ""

    @staticmethod
    def recognises(opening: str) -> bool:
        return bool(_SIGN.search(opening))

    def read(self, text: str, line: int, ended: bool = True) -> None:
        self._spaced = text
        super().read(text, line, ended)

    def _read(self, text: str, ended: bool) -> None:
        if text == SOLUTION_END:
            self._end_solution()
        elif text == SEARCH_END:
            self._read_status("ALL_SOLUTIONS")
        elif status := re.fullmatch("=====([A-Za-z]+)=====", text):
            self._read_status(status[1])
        elif statistic := _STATISTIC.match(text):
            self._keep(statistic[1], statistic[2])
        elif text.startswith('{"type":'):
            self._read_message(text)
        elif text.startswith(("%%%mzn-stat:", "=====")) and text.strip("="):
            self._refuse("a status or a statistic", text)
        elif not text.startswith(("%", "Warning:", "WARNING:")):
            self._unreliable |= "_objective" in text
            if len(self._held) > _MOST_HELD + self._n:
                self._refuse(SOLUTION_END, text)
            self._held.append((self._spaced, self._line))

    def _read_message(self, text: str) -> None:
        """A line of --json-stream."""
        try:
            message = json.loads(text)
        except (ValueError, RecursionError):
            self._refuse("a JSON message", text)
        match message:
            case {"type": "solution", "output": dict(sections)}:
                item = next(
                    (sections[k] for k in ("json", "dzn", "default", "raw") if k in sections), ""
                )
                lines = item if isinstance(item, str) else json.dumps(item)
                self._held = [(line, self._line) for line in lines.split("\n")]
                self._end_solution()
            case {"type": "status", "status": str(status)}:
                self._read_status(status)
            case {"type": "statistics", "statistics": dict(statistics)}:
                for name, value in statistics.items():
                    self._keep(name, value)
            case {"type": "error"}:
                self._unreliable = True
                self._keep("error", message.get("message", ""))
            case {"type": "solution" | "status" | "statistics"}:
                self._refuse("a message as MiniZinc documents it", text)

    def _read_status(self, status: str) -> None:
        self._optimal = status in ("ALL_SOLUTIONS", "OPTIMAL_SOLUTION")
        if status == "UNSATISFIABLE" or (status == "ALL_SOLUTIONS" and self._solutions):
            self._exhausted = True
        else:
            self._unreliable = True

    def _end_solution(self) -> None:
        held, self._held = self._held, []
        if self._board.optimises:  # each solution replaces the one before it
            self._items = FreeFormReader(self._board, self._hints, self._boards.sink, None)
            self._solutions, self._unreliable = 0, True
        for text, line in [*held, ("", self._line)]:
            self._items.read(text, line)
        self._solutions, self.last_board_line = self._solutions + 1, self._line
        self._exhausted = False

    def finish(self) -> Answer:
        if self._exhausted:
            for text, line in self._held:
                self._line = line
                self._pass_over(text)
        # An optimiser prints only the solutions that improve, and then the same end mark.
        self._unreliable |= self._statistics.get("method", "satisfy") != "satisfy"
        if not self._solutions:
            return super().finish()
        items = self._items.finish(framed=True)
        if items.boards != self._solutions:
            found = f"{plural(items.boards, 'placement')} in {plural(self._solutions, 'solution')}"
            problem = f"expected queens in each solution, found {found}; skip other arrays with "
            raise UnreadableOutput(self.last_board_line, problem, Setting("ignore"))
        answer = super().finish()
        reading = f"{items.reading}, in {self.title}"
        return replace(answer, reading=reading, counts_from_one=items.counts_from_one)

    def abandon(self) -> int:
        return self._items.abandon()


class DashedReader:
    """Boards that each end in ten dashes, which MiniZinc prints, but so might anyone.

    They are read as free-form output. Unless it ends as only one of the two would, nobody can
    tell whether the search was complete.
    """

    def __init__(self, free: FreeFormReader) -> None:
        self.free = free
        self._separators = self._first_separator = 0
        self._has_end = self._is_cut = False

    @property
    def last_board_line(self) -> int:
        return self.free.last_board_line

    def read(self, text: str, line: int, ended: bool = True) -> None:
        if text.strip() == SOLUTION_END:
            self._separators, self._first_separator = (
                self._separators + 1,
                self._first_separator or line,
            )
            text = ""
        elif not ended and not self._separators:
            self._is_cut = bool(CUT_MARK.fullmatch(text))
        elif not ended and self._is_fragment(text):
            return
        self._has_end |= text.strip() == SEARCH_END
        self.free.read(text, line)

    def _is_fragment(self, text: str) -> bool:
        numbers = re.findall("[0-9]+", text)
        is_total = re.search("(?i)total|count|solutions|found", text)
        return bool(numbers) and not is_total and len(numbers) < self.free.board.n

    def finish(self) -> Answer:
        answer = self.free.finish()
        follows = 0 < self.free.first_board_line < (self._first_separator or math.inf)
        framed = follows and answer.boards - self._separators in (0, 1)
        if not framed or answer.count is not None or answer.unfinished:
            return answer
        if self._is_cut:
            return replace(answer, end=SearchEnd.UNKNOWN)
        if self._has_end:
            return replace(answer, protocol=OutputProtocol.MINIZINC)
        doubt = f"these look like MiniZinc's solutions, with no {SEARCH_END} to end them, but "
        note = Remark(f"{doubt}they could be a whole list", Setting("format", self.free.layout))
        return replace(
            answer,
            end=SearchEnd.STOPPED,
            protocol=OutputProtocol.MINIZINC,
            notes=(*answer.notes, note),
        )

    def abandon(self) -> int:
        return self.free.abandon()
