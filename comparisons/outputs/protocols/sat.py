"""A SAT solver's output. The variable of a cell is row * n + column + 1."""

import re
from collections.abc import Callable

from nqsolve.comparisons.outputs.answer import UnreadableOutput
from nqsolve.comparisons.outputs.freeform.pieces import SAT, Cells, Count, Record
from nqsolve.wording import quoted

_STATUS = re.compile(r"(?:s\s+(satisfiable|unsatisfiable|unknown)|(sat))\s*", re.IGNORECASE)
_COUNT = re.compile(r"s\s+(?:solutions|mc)\s+([0-9]{1,4000})\s*", re.IGNORECASE)
_LITERALS = re.compile(r"(v\s)?\s*+(?=-?[0-9])", re.IGNORECASE)
_WORD = re.compile(r"\S+")
_LITERAL = re.compile(r"-?[0-9]{1,18}")


class Models:
    def __init__(self, n: int, emit: Callable[[Record], None], expected: bool) -> None:
        self._n, self._emit = n, emit
        self._bare_literals = expected  # MiniSat's result file has "SAT", and then no "v"
        self._true: set[int] | None = None
        self._promised = 0  # the line of an "s SATISFIABLE" whose model has not come
        self._models = 0
        self._started = self._exhausted = False

    @property
    def unfinished(self) -> bool:
        return self._started and not self._exhausted

    def read(self, text: str, line: int) -> bool:
        """Take the line, if it is a SAT solver's."""
        if status := _STATUS.fullmatch(text):
            self._started = True
            self._bare_literals |= bool(status[2])
            word = (status[1] or "satisfiable").lower()
            self._promised = line if word == "satisfiable" and not self._models else 0
            self._exhausted = word == "unsatisfiable"  # after models, it ends an enumeration
            if self._exhausted and not self._models:
                self._emit(Count(0))
        elif count := _COUNT.fullmatch(text):
            self._exhausted, self._promised = True, 0
            self._emit(Count(int(count[1])))
        elif (start := _LITERALS.match(text)) and (start[1] or self._bare_literals):
            self._read_literals(text[start.end() :], line)
        else:
            return False
        return True

    def finish(self, line: int) -> None:
        if self._true is not None:
            raise UnreadableOutput(line, "expected 0 to end the model, found the end of the output")
        if self._promised:
            raise UnreadableOutput(self._promised, "expected v lines with the model after this")

    def _read_literals(self, text: str, line: int) -> None:
        self._started = True
        for word in _WORD.finditer(text):
            if not _LITERAL.fullmatch(word[0]):
                raise UnreadableOutput(line, f"expected a literal, found {quoted(word[0])}")
            literal = int(word[0])
            self._true = self._true or set()
            if literal == 0:
                cells = [divmod(variable - 1, self._n) for variable in sorted(self._true)]
                self._true, self._promised = None, 0
                self._models += 1
                self._emit(Cells(cells, notation=SAT))
            elif 0 < literal <= self._n**2:  # the higher variables are an encoding's own
                self._true.add(literal)
