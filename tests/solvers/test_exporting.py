"""Each export, solved by a real program, against plain backtracking."""

import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from puzzle_boards import brute_force, random_puzzles
from pysat.formula import CNF
from pysat.solvers import Solver
from solver_boards import scattered

import nqsolve
from nqsolve import Board, InputError
from nqsolve.checking.rules import violation

LOPSIDED = Board(7, [(1, 0)], [(0, 2), (4, 6), (4, 1)])
IMPOSSIBLE = Board(6, [(0, 1)], [(1, 3)])
BOARDS = [LOPSIDED, IMPOSSIBLE, Board(1), Board(3), Board(5, [(2, 2)], [(2, 2)])]


# With all eight symmetries, with the quarter turns, with one mirror, and with a transposition.
SYMMETRIC = [
    Board(7),
    Board(7, [], [(0, 1), (1, 6), (6, 5), (5, 0)]),
    Board(7, [(0, 3)]),
    Board(7, [(0, 0)]),
]
each_model = pytest.mark.parametrize(
    ("board", "unique"),
    [*((board, False) for board in BOARDS), *((board, True) for board in [LOPSIDED, *SYMMETRIC])],
    ids=repr,
)


def expected(board, unique=False):
    return sorted(nqsolve.solutions(board, "backtrack:columns", unique=unique))


@pytest.fixture
def solved(tmp_path):
    """What a program prints when it is given the exported file as its last argument."""

    def run(board, format, suffix, *command, unique=False):
        if not shutil.which(command[0]):
            pytest.skip(f"{command[0]} is not installed")
        path = tmp_path / f"model.{suffix}"
        nqsolve.export(board, format, path, unique=unique)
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


def counted_by_ganak(text, projected):
    pyganak = pytest.importorskip("pyganak")
    formula, counter = CNF(from_string=text), pyganak.Counter()
    counter.add_clauses(formula.clauses)
    if projected:
        (shown,) = (line.split()[3:-1] for line in formula.comments if line.startswith("c p show"))
        counter.set_sampling_set(list(map(int, shown)))
    return counter.count()


@pytest.mark.parametrize(
    "encoding", ["pairwise", "sequential", "ladder", "bitwise", "commander", "product"]
)
def test_ganak_counts_each_encoding_by_its_header(encoding):
    text = nqsolve.export(LOPSIDED, "dimacs", encoding=encoding).text
    assert "\nc t pmc\n" in text and "c ind" not in text
    assert counted_by_ganak(text, projected=True) == len(expected(LOPSIDED))
    if encoding in ("pairwise", "ladder", "commander"):
        assert counted_by_ganak(text, projected=False) == len(expected(LOPSIDED))


def test_cryptominisat_accepts_the_header(solved):
    assert "s SATISFIABLE" in solved(LOPSIDED, "dimacs", "cnf", "cryptominisat5")


@each_model
def test_dimacs_has_one_model_for_each_solution(board, unique):
    n, formula = board.n, CNF(from_string=nqsolve.export(board, "dimacs", unique=unique).text)
    with Solver(bootstrap_with=formula) as solver:
        found = [tuple((v - 1) % n for v in m[: n * n] if v > 0) for m in solver.enum_models()]
    assert sorted(found) == expected(board, unique)


@each_model
def test_opb_with_clasp(solved, board, unique):
    clasp = sys.executable, "-m", "clingo", "--mode=clasp", "--quiet=0", "0"
    text, n = solved(board, "opb", "opb", *clasp, unique=unique), board.n
    models = [map(int, re.findall(r" x(\d+)", model)) for model in text.split("c Answer")[1:]]
    found = [tuple((v - 1) % n for v in model if v <= n * n) for model in models]
    assert sorted(found) == expected(board, unique)
    assert ("s SATISFIABLE" if found else "s UNSATISFIABLE") in text


@each_model
def test_smtlib_with_z3(board, unique):
    z3 = pytest.importorskip("z3")
    solver, found = z3.SimpleSolver(), []
    solver.from_string(nqsolve.export(board, "smtlib", unique=unique).text)
    queens = [z3.Int(f"q_{row}") for row in range(board.n)]
    while solver.check() == z3.sat:
        found.append(tuple(solver.model()[queen].as_long() for queen in queens))
        solver.add(z3.Or([q != column for q, column in zip(queens, found[-1], strict=True)]))
    assert sorted(found) == expected(board, unique)


@pytest.mark.parametrize("board", SYMMETRIC, ids=repr)
def test_a_unique_lp_allows_only_the_least_of_a_class(solved, tmp_path, board):
    solved(board, "lp", "lp", "glpsol", "-o", "report", "--lp", unique=True)
    queens = sorted(re.findall(r"x_(\d)_(\d) +\* +1 ", (tmp_path / "report").read_text()))
    assert tuple(int(column) for _, column in queens) in expected(board, unique=True)


def test_python_gets_the_text_or_a_file(tmp_path):
    ready, written = nqsolve.export(4, "OPB"), nqsolve.export(4, output=str(tmp_path / "4.opb"))
    assert (ready.status, ready.path, written.status) == ("ready", None, "written")
    assert written.path.read_text() == written.text == ready.text


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "`to`"),
        ({"to": "smt"}, "unknown format 'smt'"),
        ({"to": "dimacs", "encoding": "best"}, "unknown encoding 'best'"),
        ({"to": "lp", "encoding": "ladder"}, "for the dimacs format"),
        ({"to": "dimacs", "encoding": "pairwise"}, "up to n = 150"),
        ({"to": "asp", "unique": True}, "up to n = 200"),
        ({"to": "asp", "output": 3}, "must be a path"),
    ],
)
def test_a_bad_request_is_refused_at_once(settings, cause):
    with pytest.raises(InputError, match=cause):
        nqsolve.export(201, **settings)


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


@each_model
def test_minizinc(solved, board, unique):
    text = solved(board, "minizinc", "mzn", "minizinc", "--solver", "gecode", "-a", unique=unique)
    arrays = re.findall(r"q = .*\[(.*)\]", text)
    found = [tuple(int(word) - 1 for word in array.split(",")) for array in arrays]
    assert sorted(found) == expected(board, unique)
    assert ("==========" if found else "=====UNSATISFIABLE=====") in text


@each_model
def test_asp_with_clingo(solved, board, unique):
    text = solved(board, "asp", "lp", sys.executable, "-m", "clingo", "0", unique=unique)
    answers = [sorted(re.findall(r"queen\((\d),(\d)\)", line)) for line in text.splitlines()]
    found = [tuple(int(column) for _, column in queens) for queens in answers if queens]
    assert sorted(found) == expected(board, unique)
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


def assert_xcsp3_solutions(text, board, unique=False):
    found = {tuple(map(int, row.split()[: board.n])) for row in re.findall("<values>(.*)</", text)}
    assert sorted(found) == expected(board, unique)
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
@pytest.mark.parametrize(
    ("board", "unique"), [(LOPSIDED, False), (IMPOSSIBLE, False), (Board(7), True)], ids=repr
)
def test_xcsp3_with_the_ace_solver(tmp_path, board, unique):
    (jar,) = Path(find_spec("pycsp3").origin).parent.glob("solvers/ace/*.jar")
    nqsolve.export(board, output=tmp_path / "model.xml", unique=unique)
    command = ["java", "-jar", jar, "model.xml", "-s=all", "-xe", "-xc=false"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert_xcsp3_solutions(done.stdout, board, unique)


PUZZLES = [(board, brute_force(board)) for board in random_puzzles(14, seed=4)]


def printed_by(*command):
    return subprocess.run(command, capture_output=True, text=True, timeout=60).stdout


@pytest.mark.slow
@pytest.mark.parametrize("unique", [False, True])
@pytest.mark.parametrize("format", ["dimacs", "opb", "asp", "minizinc", "lp", "smtlib"])
def test_other_solvers_find_the_counts_and_optima_of_puzzles(format, unique, tmp_path):
    program = {"minizinc": "minizinc", "lp": "glpsol"}.get(format, "clingo")
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    for board, expected in PUZZLES:
        if format == "dimacs" and (board.optimises or board.rules.weights):
            continue
        path = tmp_path / f"model.{'mzn' if format == 'minizinc' else format}"
        text = nqsolve.export(board, format, path, unique=unique).text
        count = nqsolve.count(board, "backtrack", unique=True) if unique else len(expected)
        value = board.value_of(board.placement_of(expected[0])) if expected else None
        if format == "smtlib":
            z3 = pytest.importorskip("z3")
            solver = z3.Optimize()
            solver.from_string(text.partition("(check-sat)")[0])
            assert (solver.check() == z3.sat) == bool(expected), board
            if board.optimises and expected:
                assert abs(solver.model().eval(solver.objectives()[0]).as_long()) == abs(value)
        elif format == "lp":
            printed = printed_by("glpsol", "--lp", path, "-o", "/dev/stdout")
            assert ("INTEGER OPTIMAL\n" in printed) == bool(expected), board
            assert not (board.optimises and expected) or f"value = {value} " in printed
        elif format == "minizinc":
            printed = printed_by("minizinc", "--solver", "gecode", "-a", "--output-objective", path)
            if board.optimises and expected:
                assert re.findall(r"_objective = (-?\d+)", printed)[-1] == str(value), board
            else:
                assert printed.count("----------") == count, board
        else:
            mode = [] if format == "asp" else ["--mode=clasp"]
            printed = printed_by("clingo", *mode, "-n", "0", "-q", "--opt-mode=optN", path)
            found = re.findall(r"(?:Models|Optimal) +: (\d+)", printed)
            is_single = board.optimises and count == 1  # then it prints no count of optima
            assert found[-1] == str(count) or (is_single and "OPTIMUM FOUND" in printed), board
