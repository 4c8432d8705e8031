"""A proof as a witness in a comparison."""

import pytest

import nqsolve
from nqsolve import Board

BOARD = Board(6, blocked=[(0, 1)])
LOST = (4, 2, 0, 5, 3, 1)


def careless(board):
    return [p for p in nqsolve.solutions(board, "backtrack") if p != LOST]


def equally_careless(board):
    return careless(board)


def verdict_of(board, backends, **options):
    return nqsolve.compare(board, backends, certify=True, **options).boards[0].verdict


@pytest.mark.parametrize(
    ("board", "options", "count"),
    [
        (BOARD, {}, 3),
        (BOARD, {"task": "count"}, 3),
        (BOARD, {"task": "first"}, None),
        (Board(6, queens=[(0, 0)]), {"task": "first"}, 0),
        (Board(5, queens=[(2, 2)]), {"unique": True}, 1),
        (Board(0), {}, 1),
    ],
)
def test_one_solver_and_a_proof_confirm_the_answer(board, options, count, tmp_path):
    verdict = verdict_of(board, "backtrack", save=tmp_path / "runs.jsonl", **options)
    assert (verdict.status, verdict.proved, verdict.count) == ("agree", True, count)
    assert "proved" in verdict.message
    assert nqsolve.load(tmp_path / "runs.jsonl").boards[0].verdict == verdict


def test_a_solution_that_every_solver_lost_is_found():
    assert nqsolve.compare(BOARD, [careless, equally_careless]).status == "agree"
    verdict = verdict_of(BOARD, [careless, equally_careless])
    assert (verdict.status, verdict.proved) == ("disagree", False)
    assert [finding.witnesses[0].placement for finding in verdict.findings] == [LOST, LOST]
    (finding,) = verdict_of(BOARD, careless, task="count").findings
    assert finding.message == "counts 2, but the proved count is 3"
    (finding,) = verdict_of(BOARD, lambda board: None, task="first").findings
    assert finding.witnesses[0].placement in nqsolve.solutions(BOARD)


def test_a_proof_that_runs_out_of_time_changes_nothing():
    board = Board(14, blocked=[(0, 1)])
    plain = nqsolve.compare(board, lambda board: 7, task="count", timeout=0.3).boards[0].verdict
    assert verdict_of(board, lambda board: 7, task="count", timeout=0.3) == plain
    assert (plain.status, plain.proved) == ("inconclusive", False)


def test_a_proof_overrules_a_published_verdict(tmp_path):
    (tmp_path / "diag-3-4-1.param").write_text("n = 3\nnumdiags = 1\ndiags = [[0, 1]]\n")
    (tmp_path / "v.csv").write_text("n,diagonals,seed,solvable\n3,1,1,1\n")
    options = {"task": "first", "diagonals": 1, "expect": tmp_path / "v.csv"}
    verdict = verdict_of(tmp_path / "diag-3-4-1.param", "backtrack", **options)
    assert verdict.between == ("backtrack",)
    assert [finding.backend for finding in verdict.findings] == ["the published verdict"]


def test_true_is_not_a_count_of_one():
    assert verdict_of(1, lambda n: True, task="count").between == ()
