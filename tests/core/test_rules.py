from itertools import combinations, product

import pytest

from nqsolve import Board
from nqsolve.checking.rules import obstacle, violation


@pytest.mark.parametrize("n", range(6))
def test_the_checker_matches_the_pairwise_definition(n):
    for placement in product(range(n), repeat=n):
        pairs = combinations(enumerate(placement), 2)
        peaceful = all(abs(c - d) not in (0, s - r) for (r, c), (s, d) in pairs)
        assert (violation(Board(n), placement) is None) == peaceful


@pytest.mark.parametrize(
    ("board", "placement", "message", "cells"),
    [
        (Board(4), (1, 3, 0), "3 queens, not 4", ()),
        (Board(4), (1, 3, 0, -2), "off the board", ()),
        (Board(4), (1, 3, 1, 2), "share a column", ((0, 1), (2, 1))),
        (Board(4), (0, 1, 2, 3), "share a falling diagonal", ((0, 0), (1, 1))),
        (Board(4), (3, 0, 1, 2), "share a", ((0, 3), (2, 1))),
        (Board(4, queens=[(0, 2)]), (1, 3, 0, 2), "given queen at 0:2 is missing", ((0, 2),)),
        (Board(4, blocked=[(1, 3)]), (1, 3, 0, 2), "blocked cell 1:3", ((1, 3),)),
    ],
)
def test_a_violation_names_its_cells(board, placement, message, cells):
    fault = violation(board, placement)
    assert message in fault.message and fault.cells == cells


def test_a_blocked_cell_stops_no_attack():
    board = Board(5, queens=[(0, 0), (2, 2)], blocked=[(1, 1)])
    assert obstacle(board).cells == ((0, 0), (2, 2))


def test_an_obstacle_needs_no_search():
    assert "column 2" in obstacle(Board(4, blocked=[(row, 2) for row in range(4)])).message
    assert obstacle(Board(6, queens=[(5, 0)])) is None  # no solution, but only a search shows it
