"""Every way to block cells on a tiny board, against a filter over permutations."""

from itertools import permutations

import pytest

from nqsolve import Board
from nqsolve.checking.rules import violation
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.contract import check_board

pytestmark = pytest.mark.slow


def blocked_boards(n):
    cells = [divmod(index, n) for index in range(n * n)]
    for mask in range(1 << n * n):
        yield Board(n, blocked=[cell for bit, cell in enumerate(cells) if mask >> bit & 1])


# An optional backend, or a textbook local search that gives up, is too slow to run 1,500 times.
QUICK = [i.name for i in BUILT_IN if not (i.extra or i.program or i.name.startswith("local:"))]


@pytest.mark.parametrize("name", QUICK)
def test_all_512_masks_at_size_3(name):
    choice = choose(name)
    for board in blocked_boards(3):
        check_board(choice.info, choice.create, board)


@pytest.mark.parametrize("name", ["backtrack", "simd"])
def test_all_65536_masks_at_size_4(name):
    create = choose(name).create
    peaceful = [p for p in permutations(range(4)) if violation(Board(4), p) is None]
    for board in blocked_boards(4):
        expected = [p for p in peaceful if board.blocked.isdisjoint(enumerate(p))]
        assert sorted(create().solutions(board)) == expected, board
        assert create().count(board) == len(expected), board
