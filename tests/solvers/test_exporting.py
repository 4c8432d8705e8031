"""Each export, solved by a real program, against plain backtracking."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from pysat.formula import CNF
from pysat.solvers import Solver
from solver_boards import scattered

import nqsolve
from nqsolve import Board
from nqsolve.checking.rules import violation
from nqsolve.solvers.exporting import dimacs
from nqsolve.solvers.exporting.formats import ModelFormat, model_lines

LOPSIDED = Board(7, [(1, 0)], [(0, 2), (4, 6), (4, 1)])
IMPOSSIBLE = Board(6, [(0, 1)], [(1, 3)])
BOARDS = [LOPSIDED, IMPOSSIBLE, Board(1), Board(3), Board(5, [(2, 2)], [(2, 2)])]
each_board = pytest.mark.parametrize("board", BOARDS, ids=repr)


def expected(board):
    return list(nqsolve.solutions(board, "backtrack"))


@pytest.fixture
def solved(tmp_path):
    """What a program prints when it is given the exported file as its last argument."""

    def run(board, format, suffix, *command):
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        path = tmp_path / f"model.{suffix}"
        path.write_text("".join(model_lines(board, ModelFormat(format))))
        done = subprocess.run([*command, path], capture_output=True, text=True, cwd=tmp_path)
        return done.stdout

    return run


@pytest.mark.parametrize("board", [*BOARDS, Board(0), scattered(0, 33, 1, 300)], ids=lambda b: b.n)
def test_dimacs_with_cadical(solved, board):
    text = solved(board, "dimacs", "cnf", "cadical", "--strict", "-q")
    if board.n < 8 and not expected(board):
        assert "s UNSATISFIABLE" in text
    else:
        assert "s SATISFIABLE" in text
        true = [int(word) for word in text.split() if word.isdigit()]
        placement = [(v - 1) % board.n for v in true if 0 < v <= board.n**2]
        assert violation(board, placement) is None


@pytest.mark.parametrize("largest_pairwise", [32, 0], ids=["pairwise", "ladder"])
def test_dimacs_has_one_model_for_each_solution(monkeypatch, largest_pairwise):
    monkeypatch.setattr(dimacs, "LARGEST_PAIRWISE", largest_pairwise)
    formula = CNF(from_string="".join(model_lines(LOPSIDED, ModelFormat.DIMACS)))
    cells = " ".join(map(str, range(1, 50)))
    assert {f"c p show {cells} 0", f"c ind {cells} 0"} <= set(formula.comments)
    with Solver(bootstrap_with=formula) as solver:
        found = [tuple((v - 1) % 7 for v in model[:49] if v > 0) for model in solver.enum_models()]
    assert sorted(found) == expected(LOPSIDED) != []


@pytest.mark.parametrize("board", [*BOARDS, scattered(0, 12, 1, 40)], ids=lambda b: b.n)
def test_lp_with_glpk(solved, tmp_path, board):
    solved(board, "lp", "lp", "glpsol", "-o", "report", "--lp")
    report = (tmp_path / "report").read_text()
    if expected(board):
        assert "INTEGER OPTIMAL" in report
        queens = sorted((int(r), int(c)) for r, c in re.findall(r"x_(\d+)_(\d+) +\* +1 ", report))
        assert tuple(column for _, column in queens) in expected(board)
    else:
        assert "INTEGER EMPTY" in report


@each_board
def test_minizinc(solved, board):
    text = solved(board, "minizinc", "mzn", "minizinc", "--solver", "gecode", "-a")
    arrays = re.findall(r"q = .*\[(.*)\]", text)
    found = [tuple(int(word) - 1 for word in array.split(",")) for array in arrays]
    assert sorted(found) == expected(board)
    assert ("==========" if found else "=====UNSATISFIABLE=====") in text


@each_board
def test_asp_with_clingo(solved, board):
    text = solved(board, "asp", "lp", sys.executable, "-m", "clingo", "--models=0")
    answers = [sorted(re.findall(r"queen\((\d),(\d)\)", line)) for line in text.splitlines()]
    found = [tuple(int(column) for _, column in queens) for queens in answers if queens]
    assert sorted(found) == expected(board)
    assert ("\nSATISFIABLE" if found else "\nUNSATISFIABLE") in text


needs_pycsp3 = pytest.mark.skipif(not find_spec("pycsp3"), reason="pycsp3 is not installed")

# It runs in its own process, because importing pycsp3 patches built-in types and reads sys.argv.
XCSP3_BRUTE_FORCE = """
import itertools, operator, sys
path = sys.argv.pop()
from pycsp3.parser.xparser import ParserXCSP3

def value(term):
    if not hasattr(term, "cnt"):
        return values[term.id]
    if term.is_leaf():
        return term.cnt if isinstance(term.cnt, int) else value(term.cnt)
    return getattr(operator, term.type.name.lower())(*map(value, term.cnt))

def holds(constraint):
    first, last = constraint.ctr_args[0], constraint.ctr_args[-1]
    match str(constraint.type), last.type.name:
        case "allDifferent", "LIST":
            return len({value(term) for term in first.value}) == len(first.value)
        case "intension", "FUNCTION":
            return value(first.value)
        case "extension", "CONFLICTS":
            return value(first.value[0]) not in last.value
    raise ValueError(constraint)

model = ParserXCSP3(path)
variables = model.vEntries[0].variables
for columns in itertools.product(*(variable.dom.all_values() for variable in variables)):
    values = {variable.id: column for variable, column in zip(variables, columns)}
    if all(map(holds, model.cEntries)):
        print("<values>", *columns, "</values>")
print("COMPLETE EXPLORATION")
"""


def assert_xcsp3_solutions(text, board):
    found = {tuple(map(int, row.split())) for row in re.findall("<values>(.*)</values>", text)}
    assert sorted(found) == expected(board)
    assert "COMPLETE EXPLORATION" in text


@needs_pycsp3
@pytest.mark.parametrize(
    "board", [Board(5, [(0, 1)], [(1, 4)]), Board(4, [], [(0, 1), (0, 2)]), Board(1)], ids=repr
)
def test_xcsp3_with_pycsp3s_reader(solved, board):
    text = solved(board, "xcsp3", "xml", sys.executable, "-c", XCSP3_BRUTE_FORCE)
    assert_xcsp3_solutions(text, board)


@needs_pycsp3
@pytest.mark.skipif(not shutil.which("java"), reason="java is not installed")
@pytest.mark.parametrize("board", [LOPSIDED, IMPOSSIBLE], ids=repr)
def test_xcsp3_with_the_ace_solver(tmp_path, board):
    (jar,) = Path(find_spec("pycsp3").origin).parent.glob("solvers/ace/*.jar")
    (tmp_path / "model.xml").write_text("".join(model_lines(board, ModelFormat.XCSP3)))
    command = ["java", "-jar", jar, "model.xml", "-s=all", "-xe", "-xc=false"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert_xcsp3_solutions(done.stdout, board)
