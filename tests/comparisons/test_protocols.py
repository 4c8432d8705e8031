"""The strict readers, on what the real programs print."""

import shutil
import subprocess
from functools import cache

import pytest

from nqsolve import Board, compare, export, judge
from nqsolve.comparisons.outputs.reader import normal_exits

TWO = Board(5, blocked=[(0, 0), (0, 1), (0, 2), (0, 3)])  # lopsided, and it has two solutions
NONE, HARD = Board(3), Board(30)
MODELS = {"cnf": "dimacs", "asp": "asp", "mzn": "minizinc", "lp": "lp"}
ITEM = 'output ["5 queens:\\n"] ++ [show(q[r]) ++ " " | r in 1..n] ++ ["\\n"];'

# The board, the command, how its search ends, and the status of the judgement.
RUNS = [
    (TWO, "cadical m.cnf", "stopped", "accepted"),
    (TWO, "cadical -n m.cnf", "unknown", "inconclusive"),
    (NONE, "cadical -q m.cnf", "complete", "accepted"),
    (HARD, "cadical -d 0 --lucky=0 m.cnf", "unknown", "inconclusive"),
    (TWO, "cryptominisat5 --verb 0 --maxsol 9 m.cnf", "complete", "accepted"),
    (Board(5), "cryptominisat5 --verb 0 --maxsol 2 m.cnf", "stopped", "inconclusive"),
    (HARD, "cryptominisat5 --maxconfl 0 m.cnf", "unknown", "inconclusive"),
    (TWO, "clingo m.asp", "stopped", "accepted"),
    (TWO, "clingo m.asp 0 --stats", "complete", "accepted"),
    (TWO, "clingo m.asp 0 -V0", "stopped", "accepted"),
    (TWO, "clingo m.asp 0 --quiet=1", "complete", "accepted"),
    (TWO, "clingo m.asp 0 --outf=1", "complete", "accepted"),
    (TWO, "clingo m.asp 0 --outf=2 --stats", "complete", "accepted"),
    (TWO, "clingo m.asp 0 -t2 --stats=2", "complete", "accepted"),
    (TWO, "clingo m.asp 0 -t2 --stats=2 --outf=2", "complete", "accepted"),
    (TWO, "clingo m.asp 0 --out-ifs=\\n", "complete", "accepted"),
    (TWO, "clingo --mode=clasp -n 0 m.cnf", "complete", "accepted"),
    (TWO, "clingo --mode=clasp -n 0 --outf=2 m.cnf", "complete", "accepted"),
    (Board(5), "clingo --mode=clasp -n 0 --quiet=1 m.cnf", "complete", "accepted"),
    (Board(5), "clingo --mode=clasp -n 3 m.cnf", "stopped", "inconclusive"),
    (Board(5), "clingo m.asp 0 -q", "complete", "accepted"),
    (Board(5), "clingo m.asp 3 --outf=2", "stopped", "inconclusive"),
    (NONE, "clingo m.asp", "complete", "accepted"),
    (NONE, "clingo m.asp --outf=2", "complete", "accepted"),
    (HARD, "clingo m.asp --solve-limit=0", "unknown", "inconclusive"),
    (TWO, "minizinc m.mzn", "stopped", "accepted"),
    (TWO, "minizinc m.mzn -a -s", "complete", "accepted"),
    (TWO, "minizinc m.mzn item.mzn -a", "complete", "accepted"),
    (Board(5), "minizinc m.mzn item.mzn -n 2", "stopped", "inconclusive"),
    (Board(5), "minizinc m.mzn -n 2 --output-mode json", "stopped", "inconclusive"),
    (TWO, "minizinc m.mzn -a -s --json-stream", "complete", "accepted"),
    (TWO, "minizinc m.mzn -a --json-stream --output-mode json", "complete", "accepted"),
    (NONE, "minizinc m.mzn --json-stream", "complete", "accepted"),
    (Board(150), "minizinc m.mzn --time-limit 1", "unknown", "inconclusive"),
    (TWO, "glpsol --lp m.lp -o out", "stopped", "accepted"),
    (TWO, "glpsol --lp m.lp -w out", "stopped", "accepted"),
    (NONE, "glpsol --lp m.lp -o out", "complete", "accepted"),
    (NONE, "glpsol --lp m.lp -w out", "complete", "accepted"),
    (NONE, "glpsol --lp m.lp --nomip -o out", "unknown", "inconclusive"),
    (HARD, "glpsol --lp m.lp --tmlim 0 -o out", "unknown", "inconclusive"),
    (TWO, "cbc m.lp solve solu out", "stopped", "accepted"),
    (TWO, "cbc m.lp solve printi all solu out", "stopped", "accepted"),
    (NONE, "cbc m.lp solve solu out", "complete", "accepted"),
    (NONE, "cbc m.lp initialSolve solu out", "unknown", "inconclusive"),
    (HARD, "cbc m.lp sec 0 solve solu out", "unknown", "inconclusive"),
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    @cache
    def output_of(board, command):
        words, folder = command.split(), tmp_path_factory.mktemp("solver")
        if not shutil.which(words[0]):
            pytest.skip(f"{words[0]} is not installed")
        model = next(word for word in words if word.startswith("m."))
        export(board, MODELS[model[2:]], folder / model)
        (folder / "item.mzn").write_text(ITEM)
        done = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        return (folder / "out").read_text() if "out" in words else done.stdout, done.returncode

    return output_of


@pytest.mark.parametrize(("board", "command", "end", "status"), RUNS)
def test_real_solvers(run, board, command, end, status):
    text, exit_status = run(board, command)
    judgement = judge(board, text)
    assert (judgement.status, judgement.answer.end) == (status, end)
    assert judgement.answer.protocol
    assert exit_status in normal_exits(judgement.answer.protocol)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cadical m.cnf", "propagations"),
        ("clingo m.asp 0 --stats", "Choices"),
        ("clingo m.asp 0 --outf=2 --stats", "Core Choices"),
        ("minizinc m.mzn -a -s", "nodes"),
        ("minizinc m.mzn -a -s --json-stream", "nodes"),
        ("glpsol --lp m.lp -o out", "Columns"),
    ],
)
def test_statistics_are_kept_as_numbers(run, command, name):
    assert isinstance(judge(TWO, run(TWO, command)[0]).answer.statistics[name], int)


@pytest.mark.parametrize("command", [command for board, command, *_ in RUNS if board is TWO])
def test_output_that_is_cut_anywhere_is_never_convicted(run, command):
    text = run(TWO, command)[0]
    # Until its first mark, a model's own output item is anybody's text.
    start = text.index("-" * 10) + 10 if "item" in command else 1
    options = {"task": None if "quiet" in command or "outf=1" in command else "all"}
    for cut in range(start, len(text), 1 + len(text) // 120):
        assert not judge(TWO, text[:cut], **options).findings, text[:cut]


def instantiation(values, names="q[]"):
    return f"<instantiation> <list> {names} </list> <values> {values} </values> </instantiation>"


FIRST, SECOND = instantiation("1 3 0 2"), instantiation("2 0 3 1")
COMPLETE = "d FOUND SOLUTIONS 2\nd COMPLETE EXPLORATION\n"
ATOMS = "queen(1,2) queen(2,4) queen(3,1) queen(4,3)"


@pytest.mark.parametrize(
    ("n", "text", "status"),
    [
        (3, "c UNKNOWN\n", "inconclusive"),
        (3, "c solving\nc still solving\n", "inconclusive"),
        (3, "INDET\n", "inconclusive"),
        (3, "s UNSATISFIABLE\n", "accepted"),
        (4, "s UNSATISFIABLE\n", "rejected"),
        (4, "s SATISFIABLE\nv 2 8 9 15 0\ns UNSATISFIABLE\n", "rejected"),
        (4, "s SATISFIABLE\nv 2 8 9", "inconclusive"),
        (
            4,
            "v -x1 x2 -x3 -x4 -x5 -x6 -x7 x8\nv x9 -x10 -x11 -x12 -x13 -x14 x15 -x16\n",
            "accepted",
        ),
        (8, "c o ganak\ns SATISFIABLE\nc s type pmc\nc s exact arb int 92\n", "accepted"),
        (8, "s SATISFIABLE\nc s exact double prec-sci 9.2e+01\n", "accepted"),
        (8, "s SATISFIABLE\nc s exact arb int 90\n", "rejected"),
        (8, "s SATISFIABLE\nc s exact arb int 9", "inconclusive"),
        (8, "s SATISFIABLE\nc s approx arb int 92\n", "inconclusive"),
        (16, "c s exact double prec-sci 1.47725e+07\n", "inconclusive"),
        (16, "c s exact double prec-sci 1.4772512e+07\n", "accepted"),
        (26, "c s exact double int 22317699616364044\n", "inconclusive"),
        (8, "c s type wmc\nc s exact arb int 92\n", "inconclusive"),
        (8, "s mc 92\nc s exact arb frac 181/2\n", "unreadable"),
        (4, f"Answer: 1\n{ATOMS}\nSATISFIABLE\n\nModels : 1,0\n", "unreadable"),
        (4, f"v {FIRST}\n{COMPLETE.replace('2', '2,584')}", "rejected"),
        (12, "s SATISFIABLE\n" + COMPLETE.replace("2", "14,200"), "accepted"),
        (4, f"v {FIRST}\n{COMPLETE.replace('2', '2k')}", "unreadable"),
        (4, f"v {FIRST}\ns PROBABLY\n", "unreadable"),
        (4, f"v {FIRST}\nd FOUND SOLUTIONS 1\nd FULL EXPLORATION\n", "unreadable"),
        (8, "s mc 92\ns mc 90\n", "unreadable"),
        (4, f"Answer: 1\n{ATOMS}\nSATISFIABLE\n\nModels : 1\n", "rejected"),
        (4, f"Answer: 1\n{ATOMS}\nSATISFIABLE\n\nModels : 2\n", "rejected"),
        (4, f"Answer: 1\nrow(1) edge(1,2) {ATOMS}\nSATISFIABLE\n\nModels : 1+\n", "accepted"),
        (4, f"Answer: 1\n{ATOMS}\nOptimization: 3\nOPTIMUM FOUND\n\nModels : 1\n", "accepted"),
        (4, f"Answer: 1\n{ATOMS}\nConsequences: [4;16]\n", "unreadable"),
        (3, "=====ERROR=====\n", "inconclusive"),
        (3, '{"type": "error", "what": "syntax error"}\n', "inconclusive"),
        (4, "q: 2 4 1 3\n----------\n==========\n", "rejected"),
        (4, "q = [2, 4, 1, 3];\nd = [3, 1, 4, 2];\n----------\n==========\n", "unreadable"),
        (
            4,
            "x = \n[| 0, 1, 0, 0\n | 0, 0, 0, 1\n | 1, 0, 0, 0\n | 0, 0, 1, 0\n |];\n----------\n",
            "accepted",
        ),
        (4, FIRST, "accepted"),
        (4, f"s SATISFIABLE\nv {instantiation('1 3 0 0')}\n", "rejected"),
        (
            4,
            "v " + instantiation("4 2 1 3", "q[1] q[0] q[2] q[3]").replace("> <", ">\nv <"),
            "accepted",
        ),
        (4, instantiation("0 1 0x5 1x2 0x5 1 0", "x[][]"), "accepted"),
        (4, f"v {FIRST}\nv {SECOND}\ns SATISFIABLE\n{COMPLETE}", "accepted"),
        (4, f"s SATISFIABLE\nv {SECOND}\n{COMPLETE}", "accepted"),
        (4, f"s SATISFIABLE\nv {SECOND}\n{COMPLETE.replace('2', '3')}", "rejected"),
        (3, "s UNKNOWN\nd FOUND SOLUTIONS 0\nd INCOMPLETE EXPLORATION\n", "inconclusive"),
        (3, "s UNSUPPORTED\n", "inconclusive"),
    ],
)
def test_formats_by_their_specifications(n, text, status):
    assert judge(n, text).status == status


@pytest.mark.parametrize("format", ["sat", "clingo", "minizinc", "xcsp3", "glpk", "cbc"])
def test_a_solver_that_printed_nothing_has_not_said_that_there_is_no_solution(format):
    assert judge(3, "", format=format).status == "inconclusive"


@pytest.mark.parametrize("command", ["minizinc -a {} {{dzn}}", "sh -c 'minizinc -a -D n={{n}} {}'"])
def test_an_optimisation_has_lost_no_solutions(tmp_path, command):
    if not shutil.which("minizinc"):
        pytest.skip("minizinc is not installed")
    (model := tmp_path / "best.mzn").write_text(
        "int: n; array[1..n] of var 1..n: q; solve minimize q[1];"
        "constraint forall(i, j in 1..n where i < j)(not (abs(q[i] - q[j]) in {0, j - i}));"
    )
    (result,) = compare(5, "backtrack", external="m=" + command.format(model)).boards
    assert (result.verdict.findings, result.runs[-1].ending) == ((), "gave up")
