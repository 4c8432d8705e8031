import os
import random
import re
import subprocess
import sys
import threading
from itertools import combinations, islice, product
from pathlib import Path

import pytest
from solver_boards import nearly_full, scattered

import nqsolve
from nqsolve import Board, GaveUp, InputError
from nqsolve.checking.symmetry import representative, symmetries_of
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.search import Search


def propagate(jobs=1):
    return choose("propagate").create(jobs)


def planted(n, extra, free_rows=()):
    """Two solutions' cells and some more. The free rows make the lanes wide."""
    chance, solution = random.Random(n), nqsolve.first(n, "formula")
    cells = list(product(range(n), repeat=2))
    free = {*enumerate(solution), *enumerate(solution[::-1]), *chance.sample(cells, extra)}
    return Board(n, blocked=[c for c in cells if c not in free and c[0] not in free_rows])


def check_every_lane_width():
    for board in scattered(1, 11, 1, 20), planted(40, 90), planted(64, 60, free_rows=[5, 40]):
        expected = sorted(nqsolve.solutions(board, "sat"))
        assert expected and sorted(propagate().solutions(board)) == expected
        assert propagate().count(board) == len(expected)


def test_every_lane_width():
    check_every_lane_width()


@pytest.mark.slow
def test_a_cpu_without_vector_extensions():
    script = "import runpy, sys; runpy.run_path(sys.argv[1])['check_every_lane_width']()"
    lesser = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    tests = Path(__file__).parents[1]
    subprocess.check_call(
        [sys.executable, "-c", script, __file__], env=os.environ | lesser, cwd=tests
    )


def test_lopsided_boards():
    for seed in range(150):
        n = 5 + seed % 6
        board = scattered(seed, n, seed % 3, seed * n * n // 300)
        expected = list(nqsolve.solutions(board, "backtrack"))
        assert sorted(propagate().solutions(board)) == expected, board
        assert propagate().first(board) in (expected or [None]), board


@pytest.mark.parametrize(("n", "left"), [(70, 14), (300, 16), (2550, 18)])
def test_open_rows_far_apart(n, left):
    board = nearly_full(n, left)
    assert sorted(propagate().solutions(board)) == sorted(nqsolve.solutions(board, "sat"))


@pytest.mark.parametrize("board", [Board(0), Board(9), nearly_full(32, 14), nearly_full(300, 14)])
def test_arrays_hold_the_same_solutions(board):
    search = Search(board, "propagate", Task.ALL)
    rows = [row for array in search.batches() or [] for row in array.tolist()]
    assert list(map(tuple, rows)) == (list(search.placements()) if board.n <= 32 else [])


def test_the_limit_counts_open_rows():
    assert nqsolve.first(Board(65, [(0, 0)]), "propagate")[0] == 0
    with pytest.raises(InputError, match="64 queens left"):
        nqsolve.first(65, "propagate")


def test_published_blocked_queens_verdicts(cli, corpus):
    folder = corpus / "blocked-queens"
    result = cli(
        *("compare", folder / "asp-competition-instances.tar.gz", "--match", "*.48.172124*"),
        *("--expect", folder / "run-aspbenchmarks-lingeling-python.txt.gz"),
        *("-b", "propagate", "--task", "first"),
    )
    assert result.status == 0 and re.search(r" (\d\d) of \1 matched", result.out)


@pytest.mark.parametrize("jobs", [2, 7])
def test_threads_share_one_tree_in_a_repeatable_order(jobs):
    board, alone, together = scattered(3, 13, 0, 25), propagate(), propagate(jobs)
    listed = list(propagate(jobs).solutions(board))
    assert listed == list(propagate(jobs).solutions(board))
    assert sorted(listed) == sorted(propagate().solutions(board))
    assert together.count(board) == alone.count(board) == len(listed)
    assert together.statistics == alone.statistics


def test_a_stopped_search_leaves_no_thread():
    propagate().first(Board(30))
    threads = threading.active_count()
    with pytest.raises(GaveUp):
        nqsolve.count(30, "propagate", jobs=3, timeout=0.2)
    assert len(set(islice(propagate(3).solutions(Board(30)), 2000))) == 2000
    assert threading.active_count() <= threads


def test_rows_that_share_too_few_columns_are_refuted_without_a_search():
    backend = propagate()
    assert backend.first(Board(30, blocked=product(range(0, 30, 2), range(14, 30)))) is None
    assert backend.statistics == {"nodes": 1, "failures": 1}


def test_the_weights_never_refute_a_board_with_a_solution():
    diagonals = [
        [(r, c) for r, c in product(range(7), repeat=2) if r + sign * c == line]
        for sign, lines in ((1, range(3, 10)), (-1, range(-3, 4)))
        for line in lines
    ]
    for excluded in combinations(diagonals, 3):
        board = Board(7, blocked=[cell for diagonal in excluded for cell in diagonal])
        assert propagate().count(board) == nqsolve.count(board, "backtrack")


@pytest.mark.parametrize(
    ("board", "share"),
    [
        (Board(10), 0.25),
        (Board(9), 0.3),
        (Board(9, [(4, 4)]), 0.3),
        (Board(9, blocked=[(1, 2), (7, 6)]), 1),
        (Board(9, blocked=[(1, 2), (7, 2)]), 1),
        (Board(9, blocked=[(1, 2), (2, 1)]), 1),
        (Board(9, [(4, 4)], [(0, 0)]), 1),  # its live cells are more symmetric than it is
    ],
)
def test_symmetry_breaking_gives_each_class_once_from_a_smaller_tree(board, share):
    whole, broken, symmetries = propagate(), propagate(), symmetries_of(board)
    classes = {representative(placement, symmetries) for placement in whole.solutions(board)}
    assert sorted(broken.representatives(board)) == sorted(classes)
    assert broken.statistics["nodes"] < share * whole.statistics["nodes"]
