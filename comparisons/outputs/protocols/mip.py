"""The solution files of GLPK (-o or -w) and CBC. A cell's variable is like x_0_1 or x[1,2]."""

import re

from nqsolve.board import Cell
from nqsolve.comparisons.outputs.answer import Answer, OutputProtocol
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols.strict import StrictReader, cell_named

_TOLERANCE = 1e-5
_VALUE = r"(-?[0-9]{1,30}(?:\.[0-9]*)?(?:e[-+]?[0-9]{1,2})?)"
_GLPK_SIGN = re.compile(r"^(?:c )?Problem:.*\n(?:c )?Rows: +[0-9]|^s (?:mip|bas|ipt) [0-9]", re.M)
_GLPK_FIELD = re.compile(r"(?:c )?(Rows|Columns|Non-zeros|Status): +([0-9]+|[A-Z].*)(?: .*)?")
_GLPK_COLUMN = re.compile(rf"[0-9]+ (\S+) +(?:\* +)?{_VALUE}(?: .*)?")
_GLPK_RAW_STATUS = {"o": "INTEGER OPTIMAL", "f": "INTEGER NON-OPTIMAL", "n": "INTEGER EMPTY"}
_CBC_STATUS = re.compile(r"^([A-Z][^\n]{5,80}) - objective value", re.MULTILINE)
_CBC_COLUMN = re.compile(rf"(?:\*\* *)?([0-9]+) (\S+) +{_VALUE} +{_VALUE}")


class _MipReader(StrictReader):
    """A file holds one solution at most, and its values mean nothing unless its status says so."""

    def __init__(self, free: FreeFormReader) -> None:
        super().__init__(free)
        self._queens: list[Cell] = []
        self._cells = 0
        self._has_solution = self._from_zero = False

    def _assign(self, cell: Cell | None, value: str) -> None:
        if cell:
            self._cells, self.last_board_line = self._cells + 1, self._line
            if abs(float(value) - 1) < _TOLERANCE:
                self._queens.append(cell)
            elif abs(float(value)) > _TOLERANCE:  # only the relaxation was solved
                self._has_solution = False

    def finish(self) -> Answer:
        # CBC leaves out zeros and has no end mark, so a file with few queens may be cut short.
        if self._has_solution and (
            len(self._queens) >= (self._board.total or 0) or self._cells >= self._all_cells
        ):
            self._add_board(self._queens, self._from_zero)
        return super().finish()


class GlpkReader(_MipReader):
    protocol = OutputProtocol.GLPK
    title = "GLPK's solution file"
    _in_columns = False
    _long_name = ""  # it has a line to itself

    @staticmethod
    def recognises(opening: str) -> bool:
        return bool(_GLPK_SIGN.search(opening))

    def _read(self, text: str, ended: bool) -> None:
        if not ended:
            return
        if field := _GLPK_FIELD.fullmatch(text):
            self._read_field(field[1], field[2])
        elif raw := re.fullmatch(r"s mip [0-9]+ ([0-9]{1,18}) (\w) \S+", text):
            if int(raw[1]) < self._all_cells:
                self._refuse(f"a column for each of the {self._all_cells:,} cells", text)
            self._read_field("Status", _GLPK_RAW_STATUS.get(raw[2], "INTEGER UNDEFINED"))
            self._from_zero = True
        elif raw := re.fullmatch(rf"j ([1-9][0-9]{{0,17}}) {_VALUE}", text):  # cells, row by row
            index = int(raw[1]) - 1
            self._assign(divmod(index, self._width) if index < self._all_cells else None, raw[2])
        elif text.startswith("No. "):
            self._in_columns = "Column name" in text
        elif self._in_columns and re.fullmatch(r"[0-9]+ \S+", text):
            self._long_name = f"{text} "
        elif self._in_columns and (column := _GLPK_COLUMN.fullmatch(self._long_name + text)):
            self._long_name = ""
            self._assign(cell_named(column[1]), column[2])

    def _read_field(self, name: str, value: str) -> None:
        self._keep(name, value)
        if name == "Status":
            self._optimal = value == "INTEGER OPTIMAL"
            self._has_solution = value in ("INTEGER OPTIMAL", "INTEGER NON-OPTIMAL")
            self._exhausted = value in ("INTEGER EMPTY", "INFEASIBLE (FINAL)")


class CbcReader(_MipReader):
    protocol = OutputProtocol.CBC
    title = "CBC's solution file"

    @staticmethod
    def recognises(opening: str) -> bool:
        return any(_is_cbc_status(status) for status in _CBC_STATUS.findall(opening))

    def _read(self, text: str, ended: bool) -> None:
        if (status := _CBC_STATUS.match(text)) and _is_cbc_status(status[1]):
            self._keep("Status", status[1])
            self._optimal = status[1] == "Optimal"
            self._exhausted = status[1] in ("Infeasible", "Integer infeasible")
            self._has_solution = (
                status[1].startswith(("Optimal", "Stopped")) and "no integer" not in text
            )
        elif self._statistics and ended and (column := _CBC_COLUMN.fullmatch(text)):
            if column[1] == "0":  # the constraints, if they are printed, come first
                self._queens, self._cells = [], 0
            self._assign(cell_named(column[2]), column[3])


def _is_cbc_status(words: str) -> bool:
    return words.startswith(
        ("Optimal", "Infeasible", "Integer inf", "Unbounded", "Stopped on", "Status unk")
    )
