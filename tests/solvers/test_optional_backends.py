"""What choco, pumpkin, z3, ganak and minizinc promise beyond the contract."""

import re
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from solver_boards import scattered

import nqsolve
from nqsolve import Board, Complete, GaveUp, InputError
from nqsolve.solvers.choosing.registry import choose

OPTIONAL = "choco", "pumpkin", "z3", "ganak", "minizinc"
MISSING = [why for name in OPTIONAL if (why := choose(name).info.unavailable())]
pytestmark = pytest.mark.skipif(bool(MISSING), reason="; ".join(MISSING))

LOPSIDED = scattered(1, 7, 0, 5)
EXPECTED = list(nqsolve.solutions(LOPSIDED, "backtrack"))
# Half the rows must share one column too few, which these solvers take very long to see.
PIGEONHOLES = Board(40, blocked=[(r, c) for r in range(20) for c in range(19, 40)])


def descendants():
    found = psutil.Process().children(recursive=True)
    return {process.pid for process in found if process.is_running()}


@pytest.mark.parametrize("name", OPTIONAL)
def test_a_time_limit_leaves_no_process_and_prints_nothing(name, capfd):
    before = descendants()
    with ThreadPoolExecutor() as pool, pytest.raises(GaveUp, match="time ran out"):
        pool.submit(nqsolve.count, 24, name, timeout=0.4).result()
    assert descendants() <= before
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "name",
    ["choco:node_limit=5", "pumpkin:time_limit=1", "z3:conflict_limit=2", "minizinc:time_limit=1"],
)
def test_a_solvers_own_limit_is_never_no_solution(name):
    with pytest.raises(GaveUp):
        nqsolve.first(PIGEONHOLES, name)


def test_a_limit_after_some_solutions_gives_no_total():
    search = nqsolve.solutions(Board(9, blocked=[(0, 1)]), "choco:node_limit=100")
    assert next(search)
    with pytest.raises(GaveUp):
        list(search)


def test_every_option_of_choco_lists_the_same_solutions():
    for consistency in "neq", "bc", "ac", "adaptive":
        for search in "smallest", "rows", "weighted", "history", "failure-rate":
            name = f"choco:consistency={consistency}:search={search}"
            assert sorted(nqsolve.solutions(LOPSIDED, name)) == EXPECTED


@pytest.mark.parametrize("name", ["choco", "minizinc"])
def test_stronger_consistency_fails_less(name):
    weak, strong = (choose(f"{name}:consistency={level}").create() for level in ("neq", "ac"))
    assert weak.count(Board(8)) == strong.count(Board(8))
    assert 0 < strong.statistics["failures"] < weak.statistics["failures"]


def test_ganak_is_a_witness_for_counts_only():
    (result,) = nqsolve.compare([LOPSIDED], ["backtrack", "ganak"], task="count").boards
    assert [run.outcome for run in result.runs] == [Complete(len(EXPECTED))] * 2
    with pytest.raises(InputError, match="only counts"):
        nqsolve.first(4, "ganak")


@pytest.mark.parametrize(
    ("solver", "family"),
    [
        ("gecode", "gecode"),
        ("org.gecode.gist", "gecode"),
        ("CP-SAT", "cpsat"),
        ("com.google.ortools.sat", "cpsat"),
        ("org.chuffed.chuffed", "chuffed"),
        ("highs", "mip"),
    ],
)
def test_minizincs_family_is_its_engines(solver, family):
    assert choose(f"minizinc:solver={solver}").family == family


@pytest.mark.parametrize("solver", ["cp", "nothing"])
def test_a_solver_must_be_installed_and_named_by_its_id(solver):
    with pytest.raises(InputError, match=r"choose .*gecode"):
        nqsolve.first(4, f"minizinc:solver={solver}")


PAIRS = """constraint forall(i, j in index_set(q) where i < j)
    (q[i] != q[j] /\\ abs(q[i] - q[j]) != j - i);"""
PLAIN = f"int: n; array[1..n] of var 1..n: q; {PAIRS}"
DUAL = f'include "inverse.mzn"; {PLAIN} array[1..n] of var 1..n: r; constraint inverse(q, r);'
CELLS = """int: n; array[1..n, 1..n] of var bool: x;
constraint forall(i in 1..n)(sum(row(x, i)) = 1 /\\ sum(col(x, i)) = 1);
constraint forall(i, j, k, l in 1..n where i < k /\\ k - i = abs(j - l))(x[i, j] -> not x[k, l]);"""


@pytest.fixture
def backend_for(tmp_path):
    def write(text, options=""):
        (path := tmp_path / "week 3, part:1.mzn").write_text(text, encoding="utf-8")
        return f'minizinc:model="{path}"{options}'

    return write


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            f"\ufeffint: n = 8; % n = 9;\r\narray[0..n-1] of var 0..n-1: q; {PAIRS[:-1]}",
            "",
        ),
        (f'include "globals.mzn"; {PLAIN} output ["% \\(q)"]; /* data */ n = 8;', ""),
        (DUAL, ":array=q"),
        (CELLS, ""),
    ],
    ids=["from 0", "with its data", "dual", "cells"],
)
def test_a_users_model_runs_unchanged_on_a_lopsided_board(backend_for, text, options):
    board = LOPSIDED.adding(queens=[(0, EXPECTED[-1][0])])
    backend = choose(backend_for(text, options)).create()
    assert sorted(backend.solutions(board)) == list(nqsolve.solutions(board, "backtrack"))
    assert backend.build_seconds > 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("int: n;\nint m;", "on line 2: syntax error"),
        (DUAL, "array=NAME"),
        (f"{PLAIN} int: k;", "a value for k"),
        (f"{PLAIN} solve minimize q[1];", "no objective"),
        ("array[1..8] of var 1..8: q;", "int: n"),
        (PLAIN.replace("var 1..n", "var 0..n"), "base=0 or base=1"),
    ],
)
def test_a_model_that_cannot_be_used_gets_the_cause(backend_for, text, cause):
    with pytest.raises(InputError, match=cause):
        nqsolve.first(5, backend_for(text))


def test_the_list_of_backends_has_minizincs_version(cli):
    (line,) = (
        line
        for line in cli("backends", "minizinc").out.splitlines()
        if line.startswith("minizinc ")
    )
    assert re.search(r"; minizinc \d+\.\d+", line)


def test_a_users_model_is_described_by_its_file(backend_for):
    texts = PLAIN, f"{PLAIN} constraint q[1] > 2;"
    before, after = (nqsolve.compare(0, backend_for(t)).header.backends[0].model for t in texts)
    assert before != after
    assert "part:1.mzn (SHA-256 " in before


def test_a_record_is_not_carried_on_with_an_edited_model(backend_for, tmp_path):
    record = tmp_path / "runs.jsonl"
    assert nqsolve.compare(4, backend_for(PLAIN), save=record).status == "agree"
    assert nqsolve.compare(4, backend_for(PLAIN), save=record).reused == 1
    with pytest.raises(InputError, match=r"runs\.jsonl"):
        nqsolve.compare(4, backend_for(f"{PLAIN} constraint q[1] > 2;"), save=record)
