from itertools import product

import numpy as np

from nqsolve import Board
from nqsolve.checking.compiled_rules import BulkCheck
from nqsolve.checking.rules import violation
from nqsolve.solvers.backends.simd.backend import Simd


def test_it_agrees_with_the_naive_checker():
    for board in Board(4), Board(5, [(0, 1)], [(1, 3)]), Board(4, [(0, 1), (0, 2)]):
        check = BulkCheck(board)
        for placement in product([*range(board.n), 33], repeat=board.n):
            invalid = check.first_invalid(np.array([placement], np.uint8)) is not None
            assert invalid == bool(violation(board, placement)), placement


def test_solve_prints_no_invalid_batch(cli, monkeypatch):
    batch = np.array([[1, 3, 0, 2], [0, 1, 2, 3]], np.uint8)
    monkeypatch.setattr(Simd, "batches", lambda self, board: iter([batch]))
    result = cli(4, "-b", "simd", "--format", "columns")
    assert (result.status, result.out) == (3, "")
    assert "share a falling diagonal" in result.err
