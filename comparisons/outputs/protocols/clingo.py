"""clingo's output, as text or as JSON (--outf=2). A queen is an atom such as queen(ROW,COLUMN)."""

import re
from collections import defaultdict

from nqsolve.board import Cell
from nqsolve.comparisons.outputs.answer import OutputProtocol, max_board_characters
from nqsolve.comparisons.outputs.freeform.reader import FreeFormReader
from nqsolve.comparisons.outputs.protocols.strict import StrictReader

_ATOM = r"-?[a-z_]\w*+(?:\([^\s]*\))?\.?"
_PAIR = r"[a-z]\w*+\([0-9]+,[0-9]+\)"
_SIGN = re.compile(
    r'^(?:% )?(?:py)?(?:clingo|clasp) version|^"Solver": "(?:py)?(?:clingo|clasp)'
    rf"|^Answer: [0-9]+(?: \(Time.*)?\n(?:{_ATOM} )*{_PAIR}(?: |$)"
    r"|^(?:(?:UN)?SATISFIABLE|UNKNOWN)\n\n(?:[A-Z ]+: 1\n)?Models +:",
    re.MULTILINE,
)
_ONLY_MODELS = re.compile(rf"(?:{_PAIR}(?: {_PAIR})++ ?\S*+(?:\n|\Z))++(?:\S+\n*)?")  # -V0
_MODEL = re.compile(rf"{_ATOM}(?: +{_ATOM})*+")
_QUEEN = re.compile(r"([a-z_]\w*)\((-?[0-9]{1,9}),(-?[0-9]{1,9})\)\.?")
_BANNER = re.compile(r"(?:py)?(?:clingo|clasp) version|Reading from|Solving\.\.\.|ANSWER$|%$")
_FIELD = re.compile(r"([A-Za-z][\w -]*?) *: *(\S+).*")
_JSON_FIELD = re.compile(r'"([^"]+)": *(.*?),?')


class ClingoReader(StrictReader):
    protocol = OutputProtocol.CLINGO
    title = "clingo's format"
    normal_exits = frozenset({0, 1, 10, 11, 20, 30})  # 1 is added when a limit interrupts it

    def __init__(self, free: FreeFormReader) -> None:
        super().__init__(free)
        self._in_model = self._summary = False
        self._path: list[str] = []  # the JSON keys that are open
        self._atoms: list[str] = []
        self._answer_number = 0

    @staticmethod
    def recognises(opening: str) -> bool:
        return bool(_SIGN.search(opening) or _ONLY_MODELS.fullmatch(opening))

    def read(self, text: str, line: int, ended: bool = True) -> None:
        if self._in_model and ended and not (text.strip() or self._atoms):  # it has no atom to show
            self._line, self._in_model = line, False
            self._add_atoms([])
        super().read(text, line, ended)

    def _read(self, text: str, ended: bool) -> None:
        if text == "{" or self._path:
            return self._read_json(text, ended)
        text = text.removeprefix("% ")  # --outf=1
        if _MODEL.fullmatch(text) and (self._in_model or "(" in text):
            return self._read_atoms(text.split(), ended)
        if self._atoms and ended:
            self._add_atoms(self._atoms)
        if answer := re.match("Answer: ([0-9]{1,30})", text):
            self._in_model, self._answer_number = True, int(answer[1])
        elif text in ("SATISFIABLE", "UNSATISFIABLE", "INCONSISTENT", "UNKNOWN", "OPTIMUM FOUND"):
            self._read_result(text)
        elif _BANNER.match(text):
            pass
        elif text.startswith(("Consequences", "Optimization")):
            self._read_field(text.split(":")[0].strip(), text.split(":")[-1])
        elif (field := _FIELD.fullmatch(text)) and (self._summary or field[1] == "Models"):
            if ended:  # "Models : 2" may be the start of "Models : 25+"
                self._read_field(field[1], re.sub("(?<=[0-9])s$", "", field[2]))
        elif text.startswith("Models") or not (self._summary or text.startswith("*** Info")):
            self._unreliable |= self._summary
            self._pass_over(text)
        return None

    def _read_atoms(self, atoms: list[str], ended: bool) -> None:
        """A model is one line, or with --out-ifs a line for each atom."""
        if len(atoms) == 1 and self._board.total != 1 and ended:
            if not self._in_model or len(self._atoms) > max_board_characters(self._n):
                self._refuse("a whole model", atoms[0])
            self._atoms += atoms
        elif ended or (
            len(atoms) == self._board.total
            and atoms[-1].endswith(")")
            and _ONLY_MODELS.fullmatch(" ".join(atoms))
        ):
            self._add_atoms(atoms)

    def _read_result(self, result: str) -> None:
        self._summary, self._optimal = True, result == "OPTIMUM FOUND"
        self._exhausted = result in ("UNSATISFIABLE", "INCONSISTENT")
        self._unreliable |= result in ("UNKNOWN", "OPTIMUM FOUND")

    def _read_field(self, name: str, value: str) -> None:
        if name == "Models":
            self._read_models(value)
            self._summary = True
            self._abridged &= self._answer_number in (0, self._count)  # it shows the last
        self._keep(name, value)
        if name == "Consequences":
            self._refuse("models", "consequences, which merge them")
        self._unreliable |= name == "Optimization"  # it shows only the models that improve

    def _read_json(self, text: str, ended: bool) -> None:
        """clingo writes a key or a bracket to a line, so no more than one model is ever held."""
        field = _JSON_FIELD.fullmatch(text)
        key, value = field.groups() if field else ("", text.rstrip(","))
        if self._path[-1:] == ["Value"] and value != "]":
            self._atoms += [a or b for a, b in re.findall(r'"((?:[^"\\]|\\.)*)"|([^\s,]+)', text)]
            if len(self._atoms) > max_board_characters(self._n):
                self._refuse("the end of a model", text)
        elif value in ("{", "["):
            self._path.append(key)
            self._unreliable |= key == "Costs"
        elif value in ("}", "]"):
            if self._path.pop() == "Value":
                self._add_atoms(self._atoms)
        elif key and ended:
            self._read_json_field(" ".join(filter(None, [*self._path, key])), value.strip('"'))

    def _read_json_field(self, name: str, value: str) -> None:
        if name == "Result":
            self._read_result(value)
        elif name == "Models More" and value == "no":
            self._read_field("Models", str(self._statistics.get("Models Number")))
        elif name == "Models More" and value != "yes":
            self._refuse("yes or no", value)
        elif not name.startswith("Call "):
            self._read_field(name.removeprefix("Stats ").replace("Models Cons", "Cons"), value)

    def _add_atoms(self, atoms: list[str]) -> None:
        """Without #show a model has other atoms too, so the queens are told by name or number."""
        self._atoms, self._in_model = [], False
        if atoms and all(re.fullmatch("-?[0-9]{1,18}", atom) for atom in atoms):  # --mode=clasp
            return self._add_variables(map(int, atoms))
        pairs: dict[str, list[Cell]] = defaultdict(list)
        for match in filter(None, map(_QUEEN.fullmatch, atoms)):
            pairs[match[1]].append((int(match[2]), int(match[3])))
        names = [name for name in pairs if name in ("q", "queen", "queens")] or list(pairs)
        if len(names) > 1:
            names = [name for name in names if len(pairs[name]) == self._board.total]
        if len(names) != 1 and atoms:
            self._refuse("one kind of atom such as queen(ROW,COLUMN)", " ".join(atoms))
        return self._add_board(pairs[names[0]] if names else [])
