import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest
from solver_boards import nearly_full, scattered

import nqsolve
from nqsolve import Board, InputError
from nqsolve.checking.rules import obstacle
from nqsolve.progress import Progress
from nqsolve.solvers.explain import explain, solvable_by_tightest_lines


def minimal_conflict(board):
    explanation = explain(board)
    assert explanation.status == "explained"
    return explanation.conflict


def assert_minimal(board, backend):
    conflict = minimal_conflict(board)
    n, queens, blocked = conflict.n, conflict.queens, conflict.blocked
    assert n == board.n and queens <= board.queens and blocked <= board.blocked
    assert nqsolve.first(conflict, backend) is None
    for cell in queens:
        assert nqsolve.first(Board(n, queens - {cell}, blocked), backend) is not None
    for cell in blocked:
        assert nqsolve.first(Board(n, queens, blocked - {cell}), backend) is not None


def test_random_conflicts_are_minimal():
    boards = [scattered(seed, 5 + seed % 4, seed % 3, 8 + seed // 3) for seed in range(50)]
    impossible = [board for board in boards if nqsolve.first(board, "backtrack") is None]
    assert len(impossible) > 15
    for board in impossible:
        assert_minimal(board, "backtrack")


@pytest.mark.parametrize("givens", [0, 1, 2])
def test_conflicts_that_the_compiled_solver_finds_are_minimal(givens):
    boards = (scattered(seed, 14, givens, 125 - 15 * givens) for seed in range(99))
    hard = (b for b in boards if not obstacle(b) and nqsolve.first(b, "backtrack") is None)
    assert_minimal(next(hard), "sat")


def test_rows_that_share_too_few_columns():
    board = Board(26, blocked=[*product(range(0, 26, 2), range(12, 26)), (1, 1)])
    assert minimal_conflict(board).blocked == board.blocked - {(1, 1)}


def test_deciding_a_board_by_its_tightest_lines():
    for seed in range(44):
        if not obstacle(board := scattered(seed, 5 + seed % 4, seed % 3, 8 + seed // 3)):
            assert solvable_by_tightest_lines(board) == bool(nqsolve.first(board, "backtrack"))


@pytest.mark.parametrize(
    ("board", "conflict"),
    [
        (Board(2, [(0, 0), (1, 1)]), Board(2)),
        (Board(3, [(0, 1)], [(0, 1), (2, 2)]), Board(3)),
        (Board(1, [], [(0, 0)]), Board(1, [], [(0, 0)])),
        (Board(6, [(0, 0), (0, 2)]), Board(6, [(0, 0)])),  # a corner alone is already too much
        (Board(4, [], [(0, c) for c in range(4)]), Board(4, [], [(0, 1), (0, 2)])),
        (Board(8, [(1, 2), (5, 5)], [(1, 2)]), Board(8, [(1, 2)], [(1, 2)])),
        (Board(50_000, [(1, 1), (7, 7), (9, 40)]), Board(50_000, [(1, 1), (7, 7)])),
    ],
)
def test_plain_conflicts(board, conflict):
    assert minimal_conflict(board) == conflict


def test_progress_is_reported_for_each_cell():
    class Counting(Progress):
        def start(self, total, noun=""):
            self.left = total

        def advance(self, steps=1):
            self.left -= steps

    progress = Counting()
    explain(Board(5, [(4, 0)], [(1, 1), (2, 1), (0, 1)]), progress=progress)
    assert progress.left == 0


def test_a_solvable_board_has_no_conflict():
    explanation = nqsolve.explain(Board(8, [(4, 1)]))
    assert (explanation.status, explanation.conflict) == ("solvable", None)


def test_a_time_limit_in_a_thread_claims_nothing():
    class Endless(Progress):
        def advance(self, steps=1):
            while True:
                time.sleep(0.01)

    with ThreadPoolExecutor() as pool:
        stopped = pool.submit(explain, Board(6, [(0, 0)]), timeout=0.05, progress=Endless())
        assert pool.submit(explain, 3, timeout=60).result().conflict == Board(3)
    assert (stopped.result().status, stopped.result().conflict) == ("stopped", None)


def test_a_nearly_full_completion():
    assert_minimal(nearly_full(60, 4, spoiled=True), "sat")


def test_a_board_too_open_for_sat():
    needed = {(row, column) for row in (3, 100) for column in range(1, 150)}
    needless = {(3, 97), (100, 97), (9, 9)}  # the first two share a diagonal with 100:0 and 3:0
    assert minimal_conflict(Board(150, [], needed | needless)) == Board(150, [], needed - needless)


def test_requests_past_the_limits_are_refused():
    with pytest.raises(InputError, match="positive number"):
        explain(3, timeout=-1)
    with pytest.raises(InputError, match="stops at n"):
        minimal_conflict(Board(5_001, [(4, 1)]))
    with pytest.raises(InputError, match="stops at 20,000"):
        minimal_conflict(scattered(0, 200, 0, 20_001))
