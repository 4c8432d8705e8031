import numpy as np
import pytest

from nqsolve import Board, Complete, Failed, InputError, Skipped, Stopped
from nqsolve.board import MAX_SIZE
from nqsolve.outcome import StopReason, outcome_from_json, outcome_to_json


def test_a_board_is_an_immutable_value():
    board = Board(5, queens=[(0, 1), (0, 1)], blocked=[[2, 3]])
    assert {board} == {Board(5).adding([(0, 1)], [(2, 3)])}
    assert repr(board) == "Board(5, queens=[(0, 1)], blocked=[(2, 3)])"
    assert Board(5).is_empty and not board.is_empty
    with pytest.raises(AttributeError):
        board.n = 6


def test_a_changed_copy_keeps_what_was_not_named():
    board = Board(5, [(0, 1)], [(2, 3)])
    assert board.replacing(queens=()) == Board(5, blocked=[(2, 3)])
    assert board.replacing(blocked=[(4, 4)]) == Board(5, [(0, 1)], [(4, 4)])


def test_numpy_integers_become_plain_ones():
    board = Board(np.int8(100), queens=np.array([[99, 99]], np.int8))
    assert {type(number) for number in (board.n, *min(board.queens))} == {int}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((-1,), "negative"),
        ((8.0,), "whole number"),
        ((True,), "whole number"),
        ((MAX_SIZE + 1,), "too large"),
        ((4, [(4, 0)]), "off the 4x4 board"),
        ((4, [], [(0, -1)]), "off the 4x4 board"),
        ((4, [(1, 2, 3)]), "pair"),
        ((4, [(0.5, 1)]), "a row must be a whole number"),
    ],
)
def test_a_bad_board_names_the_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Board(*arguments)


@pytest.mark.parametrize("outcome", [Stopped(StopReason.TIME, 3), Failed("x"), Skipped("y")])
def test_only_a_complete_outcome_has_a_count(outcome):
    assert not hasattr(outcome, "count") and "count" not in outcome_to_json(outcome)
    assert outcome_from_json(outcome_to_json(outcome)) == outcome != Complete(3)
