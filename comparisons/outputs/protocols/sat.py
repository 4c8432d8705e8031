"""SAT solvers and model counters. The variable of a cell is row * width + column + 1."""

import math
import re
from decimal import Decimal

from nqsolve.comparisons.findings import Remark
from nqsolve.comparisons.outputs.answer import OutputProtocol
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols.strict import StrictReader

_SIGN = re.compile(
    r"^(?:s +(?:(?:un)?satisfiable|unknown|indeterminate|solutions|p?mc)\b|v +-?x?[0-9]+(?: |$)"
    r"|c s (?:exact|approx) )|\A(?:SAT\n(?=[-0-9 ]*-[0-9])|INDET$)",
    re.IGNORECASE | re.MULTILINE,
)
_COMMENT = re.compile(r"c(?! =)(?:\s|$)")
_STATUS = re.compile(r"(?:s +)?(sat(?:isfiable)?|unsat(?:isfiable)?|unknown|indet(?:erminate)?)")
_COUNT = re.compile(
    r"(?:s(?: +(?:solutions|p?mc))?|c s exact \S+ \S+) +"
    r"([0-9]{1,4000}(?:\.[0-9]+)?(?:e\+?[0-9]{1,3})?)"
)
_STATISTIC = re.compile(r"c +(?:o +)?([A-Za-z][\w ()/-]{0,60}?) *: +([0-9][0-9.]*)(?: |$)")
_LITERAL = re.compile(r"(-?)(x?)([0-9]{1,18})")


class SatReader(StrictReader):
    protocol = OutputProtocol.SAT
    title = "a SAT solver's format"
    normal_exits = frozenset({0, 10, 15, 20, 30})  # CryptoMiniSat has 15 at a limit

    def __init__(self, free: FreeFormReader) -> None:
        super().__init__(free)
        self._true: set[int] = set()
        self._in_model = self._owes_model = False
        self._named = 0  # of the cells, by a pseudo-Boolean solver, whose model has no 0 at its end
        self._bare_literals = free.hints.protocol is not None  # MiniSat's result file has no "v"

    @staticmethod
    def recognises(opening: str) -> bool:
        lines = opening.split("\n")
        only_comments = _COMMENT.match(opening) and all(
            map(_COMMENT.match, filter(None, lines[:-1]))
        )
        return bool(_SIGN.search(opening) or only_comments)

    def _read(self, text: str, ended: bool) -> None:
        lower = text.lower()
        if count := _COUNT.fullmatch(lower):
            self._read_count(Decimal(count[1]), text, ended)
        elif re.match(r"c +s +exact", lower):
            self._refuse("a whole count", text)
        elif _COMMENT.match(text):
            # An estimate, or a sum of weights.
            self._unreliable |= bool(re.match(r"c s (?:approx|type p?wmc)|c \[appmc\]", lower))
            if ended and (models := re.fullmatch(r"c Models +: *(\S+).*", text)):
                self._read_models(models[1])
                self._keep("Models", models[1])
            elif statistic := _STATISTIC.match(text):
                self._keep(statistic[1], statistic[2])
        elif status := _STATUS.fullmatch(lower):
            self._read_status(status[1], text)
        elif lower.split()[0] == "v":
            self._read_literals(text[1:].split(), ended)
        elif self._bare_literals and re.match(r"-?[0-9]", text):
            self._read_literals(text.split(), ended)
        elif self._board.optimises and re.fullmatch(r"o -?[0-9]+|s optimum found", lower):
            self._optimal = lower.startswith("s")
        elif lower.startswith("s "):
            self._refuse("s SATISFIABLE, UNSATISFIABLE or UNKNOWN", text)
        else:
            self._pass_over(text)

    def _read_count(self, value: Decimal, text: str, ended: bool) -> None:
        if value != int(value):
            self._refuse("a whole count", text)
        bits = 24 if "single" in text else 53 if "double" in text else math.inf
        if int(value.as_tuple().exponent) > 0 or int(value).bit_length() > bits:
            self._notes.append(Remark(f"the count on line {self._line:,} may be rounded"))
            return
        if self._count not in (None, value):
            self._refuse(f"one count, {self._count}", text)
        self._count, self._exhausted = int(value), ended

    def _read_status(self, status: str, text: str) -> None:
        if self._in_model:
            self._refuse("0 to end the model", text)
        self._bare_literals |= status == "sat"
        if status.startswith("unsat"):  # after models, it ends an enumeration
            self._exhausted = not self._owes_model
        elif status.startswith("sat"):
            self._owes_model = True
            self._exhausted &= self._count is not None
        else:
            self._unreliable = True

    def _read_literals(self, words: list[str], ended: bool) -> None:
        cells = self._all_cells
        for word in words if ended or words[-1:] == ["0"] else words[:-1]:
            if not (literal := _LITERAL.fullmatch(word)):
                self._refuse("a literal", word)
            variable, self._in_model = int(literal[3]), True
            if 0 < variable <= cells:  # the higher variables are an encoding's own
                self._named += bool(literal[2])
                if not literal[1]:
                    self._true.add(variable)
            if variable == 0 or self._named == cells > 0:
                self._add_variables(self._true)
                self._true, self._named, self._owes_model = set(), 0, False
            self._in_model = bool(variable and (self._named or not literal[2]))
