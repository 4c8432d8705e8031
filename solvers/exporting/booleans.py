"""Models with a Boolean for each cell. They post the groups, and so take any rules."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import NamedTuple

from nqsolve.board import Board, Cell
from nqsolve.checking.symmetry import SYMMETRIES, Symmetry, symmetries_of
from nqsolve.solvers.backends.sat import encodings
from nqsolve.solvers.model import model_of

Terms = list[tuple[int, int]]
"""Coefficients and variables. The cells are variables 1 and up, in reading order."""

_TERMS_A_LINE = 8  # some LP readers refuse a line of more than 255 characters


class Linear(NamedTuple):
    name: str
    terms: Terms
    relation: str  # "=", "<=" or ">="
    bound: int


class ZeroOneProgram:
    """What every format but DIMACS writes. Variables after the cells break symmetry."""

    def __init__(self, board: Board, unique: bool) -> None:
        self.board, self.model, self.cells = board, model_of(board), board.n * board.width
        fresh = count(self.cells + 1)
        self._clauses = list(_lex_leader_clauses(board, unique, fresh))
        self.variables = next(fresh) - 1
        self._weights = [(w, _number(board, c)) for c, w in (self.model.objective or {}).items()]
        self.objective = self._weights if board.optimises else []

    def constraints(self) -> Iterator[Linear]:
        for index, group in enumerate(self.model.groups):
            terms = [(1, _number(self.board, cell)) for cell in group.cells]
            name = "".join(filter(str.isalpha, group.kind.split()[0]))
            yield Linear(
                f"{name}_{index}", terms, "=" if group.least == group.most else "<=", group.most
            )
        if self.model.at_least is not None:
            yield Linear("weight", self._weights, ">=", self.model.at_least)
        for index, clause in enumerate(self._clauses):
            terms = [(1 if literal > 0 else -1, abs(literal)) for literal in clause]
            yield Linear(f"order_{index}", terms, ">=", 1 - sum(literal < 0 for literal in clause))

    def namer(self, cell: str, other: str, base: int = 0) -> Callable[[int], str]:
        """Names variables by two patterns: of a row and a column, and of a running number."""

        def name(variable: int) -> str:
            if variable > self.cells:
                return other.format(variable - self.cells - 1 + base)
            return cell.format(*(each + base for each in divmod(variable - 1, self.board.width)))

        return name


def title(board: Board) -> str:
    return f"{board.n}-Queens" if board.is_classic else f"Queens on {board.n}x{board.width}"


def dimacs(board: Board, unique: bool = False, encoding: str | None = None) -> Iterator[str]:
    """With the header of the model counting competition."""
    cells, groups = board.n * board.width, model_of(board).groups
    # In both defaults the cells decide every other variable, so models and solutions pair off.
    at_most_one = getattr(encodings, encoding or ("pairwise" if cells <= 32**2 else "ladder"))

    def clauses(fresh: Iterator[int]) -> Iterator[encodings.Clause]:
        for group in groups:
            literals = [_number(board, cell) for cell in group.cells]
            yield from encodings.between(group.least, group.most, literals, fresh, at_most_one)
        yield from _lex_leader_clauses(board, unique, fresh)

    fresh = count(cells + 1)
    total = sum(1 for _ in clauses(fresh))
    yield f"c {_numbering(board)}"
    yield f"p cnf {next(fresh) - 1} {total}"
    yield "c t pmc"
    # Ganak and CryptoMiniSat refuse a file that also has the older "c ind" line.
    yield "c p show " + " ".join(map(str, [*range(1, cells + 1), 0]))
    yield from (" ".join(map(str, clause)) + " 0" for clause in clauses(count(cells + 1)))


def opb(board: Board, unique: bool = False) -> Iterator[str]:
    """The format of the pseudo-Boolean competitions. It has no <=, and only minimises."""

    def total(terms: Terms, sign: int) -> str:
        return " ".join(f"{sign * weight:+} x{variable}" for weight, variable in terms)

    program = ZeroOneProgram(board, unique)
    yield f"* #variable= {program.variables} #constraint= {sum(1 for _ in program.constraints())}"
    yield f"* {_numbering(board)}"
    if program.objective:
        yield f"min: {total(program.objective, -1)} ;"
    for _, terms, relation, bound in program.constraints():
        sign = -1 if relation == "<=" else 1
        yield f"{total(terms, sign)} {relation.replace('<', '>')} {sign * bound} ;"


def lp(board: Board, unique: bool = False) -> Iterator[str]:
    """The CPLEX LP format, which GLPK, HiGHS, SCIP, CBC, CPLEX and Gurobi read."""
    program = ZeroOneProgram(board, unique)
    name = program.namer("x_{}_{}", "tied_{}")

    def wrapped(words: list[str]) -> Iterator[str]:
        starts = range(0, len(words), _TERMS_A_LINE)
        return ("  " + " ".join(words[at : at + _TERMS_A_LINE]) for at in starts)

    def total(terms: Terms) -> Iterator[str]:
        return wrapped([f"{'+' if w == 1 else f'{w:+}'} {name(variable)}" for w, variable in terms])

    yield f"\\ {title(board)}. x_ROW_COLUMN, from 0, is 1 where a queen stands."
    # Every cell is named here, since GLPK's raw solutions number columns by their first mention.
    worth = {variable: weight for weight, variable in program.objective}
    yield from ("Maximize", " value:") if worth else ("Minimize", " nothing:")
    yield from total([(worth.get(cell, 0), cell) for cell in range(1, program.cells + 1)])
    yield "Subject To"
    for each in program.constraints():
        yield from (f" {each.name}:", *total(each.terms), f"  {each.relation} {each.bound}")
    yield from ("Binary", *wrapped([*map(name, range(1, program.variables + 1))]), "End")


def smtlib(board: Board, unique: bool = False) -> Iterator[str]:
    """`maximize` is an extension, which Z3 and OptiMathSAT have."""
    program = ZeroOneProgram(board, unique)
    name = program.namer("x_{}_{}", "tied_{}")

    def number(value: int) -> str:
        return f"(- {-value})" if value < 0 else str(value)

    def total(terms: Terms) -> str:
        return f"(+ 0 {' '.join(f'(ite {name(v)} {number(w)} 0)' for w, v in terms)})"

    yield f"; {title(board)}. x_ROW_COLUMN, from 0, is true where a queen stands."
    yield from ("(set-option :produce-models true)", "(set-logic QF_LIA)")
    yield from (f"(declare-fun {name(v)} () Bool)" for v in range(1, program.variables + 1))
    for _, terms, relation, bound in program.constraints():
        yield f"(assert ({relation} {total(terms)} {number(bound)}))"
    if program.objective:
        yield f"(maximize {total(program.objective)})"
    yield from ("(check-sat)", f"(get-value ({' '.join(map(name, range(1, program.cells + 1)))}))")


def minizinc(board: Board, unique: bool = False) -> Iterator[str]:
    program = ZeroOneProgram(board, unique)
    name = program.namer("x[{},{}]", "tied[{}]", base=1)

    def total(terms: Terms) -> str:
        return f"sum([{', '.join(name(v) if w == 1 else f'{w}*{name(v)}' for w, v in terms)}])"

    yield f"% {title(board)}. x[row,column], from 1, is 1 where a queen stands."
    yield f"array[1..{board.n},1..{board.width}] of var 0..1: x :: add_to_output;"
    if tied := program.variables - program.cells:
        yield f"array[1..{tied}] of var 0..1: tied;"
    for _, terms, relation, bound in program.constraints():
        yield f"constraint {total(terms)} {relation} {bound};"
    goal = f"maximize {total(program.objective)}" if program.objective else "satisfy"
    yield f"solve :: int_search(array1d(x), input_order, indomain_max) {goal};"


def xcsp3(board: Board, unique: bool = False) -> Iterator[str]:
    program = ZeroOneProgram(board, unique)
    name = program.namer("x[{}][{}]", "tied[{}]")

    def total(terms: Terms) -> str:
        names, weights = " ".join(name(v) for _, v in terms), " ".join(str(w) for w, _ in terms)
        return f"<list> {names} </list> <coeffs> {weights} </coeffs>"

    yield f'<instance format="XCSP3" type="{"COP" if program.objective else "CSP"}">'
    yield "  <variables>"
    yield f'    <array id="x" size="[{board.n}][{board.width}]"> 0 1 </array>'
    if tied := program.variables - program.cells:
        yield f'    <array id="tied" size="[{tied}]"> 0 1 </array>'
    yield from ("  </variables>", "  <constraints>")
    for _, terms, relation, bound in program.constraints():
        operator = {"=": "eq", "<=": "le", ">=": "ge"}[relation]
        yield f"    <sum> {total(terms)} <condition> ({operator},{bound}) </condition> </sum>"
    yield "  </constraints>"
    if program.objective:
        goal = f'<maximize type="sum"> {total(program.objective)} </maximize>'
        yield f"  <objectives> {goal} </objectives>"
    yield "</instance>"


def asp(board: Board, unique: bool = False) -> Iterator[str]:
    program = ZeroOneProgram(board, unique)
    name = program.namer("queen({},{})", "tied({})")

    def elements(terms: Iterable[tuple[int, int]]) -> str:
        return "{ " + "; ".join(f"{w},{i} : {name(v)}" for i, (w, v) in enumerate(terms)) + " }"

    yield f"% {title(board)}. In queen(ROW,COLUMN), both count from 0."
    yield f"{{ queen(0..{board.n - 1},0..{board.width - 1}) }}."
    if tied := program.variables - program.cells:
        yield f"{{ tied(0..{tied - 1}) }}."
    for _, terms, relation, bound in program.constraints():
        yield f":- not #sum {elements(terms)} {relation} {bound}."
    if program.objective:
        yield f"#maximize {elements(program.objective)}."
    yield "#show queen/2."


def symmetries_to_break(board: Board, unique: bool) -> list[Symmetry]:
    if not unique or board.n * board.width < 2:
        return []
    return [symmetry for symmetry in symmetries_of(board) if symmetry != SYMMETRIES[0]]


def _lex_leader_clauses(board: Board, unique: bool, fresh: Iterator[int]) -> Iterator[list[int]]:
    """In reading order, the first cell where a placement differs from its image holds a queen.

    The cells decide every variable of `fresh`.
    """
    n, width = board.n, board.width
    for symmetry in symmetries_to_break(board, unique):
        differed: list[int] = []  # a literal that is true once an earlier cell has differed
        for cell in range(1, n * width + 1):
            if (
                image := _number(board, symmetry.of_cell(divmod(cell - 1, width), n, width))
            ) == cell:
                continue
            tied = next(fresh)  # no cell up to this one differs
            yield [*differed, cell, -image]
            yield [*differed, cell, tied]
            yield [*differed, -image, tied]
            yield [-tied, -cell, image]
            yield from ([-tied, -literal] for literal in differed)
            differed = [-tied]


def _number(board: Board, cell: Cell) -> int:
    return cell[0] * board.width + cell[1] + 1


def _numbering(board: Board) -> str:
    rule = f"row * {board.width} + column + 1"
    return f"{title(board)}. The cell at (row, column), from 0, is variable {rule}."
