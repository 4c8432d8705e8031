import subprocess
import sys
import tracemalloc

import pytest
from solver_boards import nearly_full, scattered

import nqsolve
from nqsolve import Board
from nqsolve.solvers.choosing.auto import plan
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.search import Search

ALL, COUNT, FIRST = Task.ALL, Task.COUNT, Task.FIRST


@pytest.mark.parametrize(
    ("board", "task", "names"),
    [
        (Board(8), FIRST, "backtrack"),
        (Board(15), ALL, "simd"),
        (Board(27), COUNT, "simd"),
        (Board(30), ALL, "propagate"),
        (Board(100), ALL, "sat"),
        (Board(1_000_000), FIRST, "formula"),
        (Board(20, [(0, 0)]), FIRST, "propagate"),
        (Board(20, [(0, 0)]), COUNT, "simd"),
        (Board(50, [(0, 0)]), FIRST, "local propagate"),
        (Board(200, [(0, 0)]), FIRST, "local sat"),
        (Board(900, [(0, 0)]), FIRST, "local cpsat:boolean"),
        (Board(1_000_000, [(0, 0)], [(1, 5)]), FIRST, "local"),
        (scattered(0, 14, 0, 80), FIRST, "simd"),
        (scattered(0, 16, 0, 60), COUNT, "simd"),
        (scattered(0, 22, 0, 220), COUNT, "propagate"),  # as dense as Excluded Diagonals
        (scattered(0, 28, 0, 595), ALL, "propagate"),  # as dense as Blocked Queens
        (scattered(0, 48, 0, 1962), FIRST, "propagate"),
        (nearly_full(2550, 64), FIRST, "propagate"),
    ],
    ids=lambda value: getattr(value, "n", None),
)
def test_the_plan(board, task, names):
    choices = plan(board, task)
    assert [choice.name for choice in choices] == names.split()
    assert not any(choice.info.refusal(board, task) for choice in choices)


@pytest.mark.parametrize("left", [10, 300])
def test_a_nearly_full_completion_needs_nothing_quadratic(left):
    board = nearly_full(2550, left)
    Search(board, "auto", FIRST).prepare()  # compiling is not measured
    tracemalloc.start()
    try:
        assert nqsolve.first(board) is not None
        assert tracemalloc.get_traced_memory()[1] < board.n**2 / 2
    finally:
        tracemalloc.stop()


def test_a_complete_engine_decides_when_local_search_gives_up():
    search = Search(nearly_full(400, 120, spoiled=True), "auto", FIRST)
    assert search.choice.name == "local"
    assert search.first() is None
    assert search.choice.name == "sat"


def test_a_completion_with_hundreds_left_has_a_complete_engine_behind_it():
    assert [choice.name for choice in plan(nearly_full(2550, 600), FIRST)] == ["local", "sat"]


@pytest.mark.parametrize("n", [30, 100])
def test_a_few_solutions_of_a_large_board(cli, n):
    result = cli(n, "--limit", 5, "--format", "columns")
    assert (result.status, len(set(result.out.splitlines()))) == (0, 5)


@pytest.mark.parametrize("arguments", [["count", 33], [1_000_000]])
def test_a_hopeless_job_is_refused_in_one_line(cli, arguments):
    result = cli(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert "--first" in result.err


def test_easy_jobs_load_no_library():
    script = """
import sys
from nqsolve.cli.app import run
assert not any([run(["8"]), run(["8", "--first"]), run(["10000", "--first"])])
assert not {"numpy", "numba", "ortools", "pysat", "clingo", "constraint"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
