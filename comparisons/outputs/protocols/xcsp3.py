"""XCSP3: an <instantiation> for each solution, alone or in the competition's s, v and d lines."""

import re

from nqsolve.comparisons.outputs.answer import OutputProtocol, max_board_characters
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols.strict import StrictReader, cell_named

_ACE = r"ACE v[0-9]"
_SIGN = re.compile(
    rf"<instantiation|^v +<|^d (?:FOUND SOLUTIONS|\w+ EXPLORATION)|^s UNSUPPORTED|^{_ACE}", re.M
)
_PARTS = re.compile(r"<list>([^<]*)</list>\s*<values>([^<]*)</values>")
_VALUE = re.compile(r"(-?[0-9]{1,18}|\*)(?:x([0-9]{1,7}))?")  # 0x3 is 0 0 0
_ELEMENT = re.compile(r"[A-Za-z_]+\[?([0-9]{1,9})\]?")
_FOUND = re.compile(r"d FOUND SOLUTIONS ([0-9]{1,40}|[0-9]{1,3}(?:[,. '][0-9]{3}){1,12})")
_STATISTIC = re.compile(r"d +([A-Z][A-Z _]*?) +(\S+)")


class Xcsp3Reader(StrictReader):
    protocol = OutputProtocol.XCSP3
    title = "XCSP3's format"

    def __init__(self, free: FreeFormReader) -> None:
        super().__init__(free)
        self._element: list[str] = []
        self._length = 0
        self._found: int | None = None
        self._explored = False
        self._has_log = False  # ACE's has no `c` in front, and is full of numbers
        self._last = ""  # the latest instantiation
        self._may_restate: str | None = None  # Choco prints the last one again after its `s` line

    @staticmethod
    def recognises(opening: str) -> bool:
        return bool(_SIGN.search(opening))

    def _read(self, text: str, ended: bool) -> None:
        kind, _, rest = text.partition(" ")
        if kind == "v" or text.startswith("<") or (self._element and kind not in ("c", "s", "d")):
            self._read_xml(rest if kind == "v" else text)
        elif kind == "s":
            self._may_restate, self._optimal = self._last, "OPTIMUM" in rest
            if rest.strip() == "UNSATISFIABLE":
                self._exhausted = True
            elif rest.strip() in ("UNKNOWN", "UNSUPPORTED", "OPTIMUM FOUND"):
                self._unreliable = True
            elif rest.strip() != "SATISFIABLE":
                self._refuse("a status such as s SATISFIABLE", text)
        elif kind == "d":
            self._read_diagnostic(text, ended)
        elif kind == "o":  # an optimiser prints only the solutions that improve
            self._unreliable = True
        elif re.match(_ACE, text):
            self._has_log = True
        elif kind != "c" and not self._has_log:
            self._pass_over(text)
        if self._explored and self._found is not None:
            self._count, self._exhausted = self._found, True
            self._abridged = self._boards.count == 1 < self._found

    def _read_diagnostic(self, text: str, ended: bool) -> None:
        text = " ".join(text.split())
        if "EXPLORATION" in text:
            if text not in ("d COMPLETE EXPLORATION", "d INCOMPLETE EXPLORATION"):
                self._refuse("d COMPLETE EXPLORATION", text)
            self._explored = "INCOMPLETE" not in text
        elif ended and text.startswith("d FOUND SOL"):
            if not (found := _FOUND.fullmatch(text)):
                self._refuse("a number of solutions", text)
            count = int(re.sub("[^0-9]", "", found[1]))
            if self._found not in (None, count):
                self._refuse(f"one count, {self._found}", text)
            self._found = self._statistics["found solutions"] = count
        elif ended and (statistic := _STATISTIC.fullmatch(text)):
            self._keep(statistic[1].lower(), statistic[2])

    def _read_xml(self, text: str) -> None:
        self._element.append(text)
        self._length += len(text)
        if self._length > 16 * max_board_characters(self._n):
            self._refuse("</instantiation>", text)
        if "</instantiation>" in text:
            element, self._element, self._length = " ".join(self._element), [], 0
            if not (parts := _PARTS.search(element)) or element.count("<instantiation") != 1:
                self._refuse("an <instantiation> with a <list> and <values>", element)
            if element != self._may_restate:
                self._read_instantiation(parts[1].split(), self._values(parts[2]))
            self._last, self._may_restate = element, None

    def _values(self, text: str) -> list[int]:
        values: list[int] = []
        for word in text.split():
            if not (value := _VALUE.fullmatch(word)) or len(values) > 1 << 24:
                self._refuse("a value", word)
            values += [-1 if value[1] == "*" else int(value[1])] * int(value[2] or 1)
        return values

    def _read_instantiation(self, names: list[str], values: list[int]) -> None:
        """The first array holds the queens. Any others are the model's own."""
        n, first = self._n, names[0] if names else "q[]"
        if first.endswith("[][]") and len(values) >= self._all_cells:
            self._add_variables(at for at, value in enumerate(values, 1) if value)
        elif re.fullmatch(r"\w+\[(?:0\.\.[0-9]+)?\]", first):
            self._add_board(list(enumerate(values[:n] if len(names) > 1 else values)))
        elif len(names) == len(values):
            stem = re.split(r"[\[0-9]", first)[0]
            own = [
                (k, v)
                for k, v in zip(names, values, strict=True)
                if re.split(r"[\[0-9]", k)[0] == stem
            ]
            cells = [(cell_named(name), value) for name, value in own]
            rows = [(_ELEMENT.fullmatch(name), value) for name, value in own]
            queens = [(int(row[1]), value) for row, value in rows if row]
            self._add_board(queens or [cell for cell, value in cells if cell and value])
        else:
            self._refuse("a value for each variable", " ".join(names))
