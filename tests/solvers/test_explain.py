import pytest
from solver_boards import nearly_full, scattered

import nqsolve
from nqsolve import Board, InputError
from nqsolve.solvers import explain
from nqsolve.solvers.explain import minimal_conflict


def assert_minimal(board, backend):
    conflict = minimal_conflict(board)
    n, queens, blocked = conflict.n, conflict.queens, conflict.blocked
    assert n == board.n and queens <= board.queens and blocked <= board.blocked
    assert nqsolve.first(conflict, backend) is None
    for cell in queens:
        assert nqsolve.first(Board(n, queens - {cell}, blocked), backend) is not None
    for cell in blocked:
        assert nqsolve.first(Board(n, queens, blocked - {cell}), backend) is not None


@pytest.mark.parametrize("all_at_once", [64, 0], ids=["whole", "line by line"])
def test_random_conflicts_are_minimal(monkeypatch, all_at_once):
    monkeypatch.setattr(explain, "_ALL_AT_ONCE", all_at_once)
    boards = [scattered(seed, 5 + seed % 4, seed % 3, 8 + seed // 3) for seed in range(50)]
    impossible = [board for board in boards if nqsolve.first(board, "backtrack") is None]
    assert len(impossible) > 15
    for board in impossible:
        assert_minimal(board, "backtrack")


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
    calls = []
    minimal_conflict(Board(5, [(4, 0)], [(1, 1), (2, 1), (0, 1)]), lambda: calls.append(1))
    assert len(calls) == 4


def test_a_nearly_full_completion():
    assert_minimal(nearly_full(60, 4, spoiled=True), "sat")


def test_a_board_too_open_for_sat():
    needed = {(row, column) for row in (3, 100) for column in range(1, 150)}
    needless = {(3, 97), (100, 97), (9, 9)}  # the first two share a diagonal with 100:0 and 3:0
    assert minimal_conflict(Board(150, [], needed | needless)) == Board(150, [], needed - needless)


def test_a_solvable_board_and_one_past_the_limits_are_refused():
    with pytest.raises(InputError, match="has a solution"):
        minimal_conflict(Board(8, [(4, 1)]))
    with pytest.raises(InputError, match="stops at n"):
        minimal_conflict(Board(5_001, [(4, 1)]))
    with pytest.raises(InputError, match="stops at 20,000"):
        minimal_conflict(scattered(0, 200, 0, 20_001))
