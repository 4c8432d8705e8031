"""The textbook local searches, against the figures of Russell and Norvig."""

from itertools import combinations, pairwise
from statistics import mean, stdev

import pytest
from solver_boards import scattered

import nqsolve
from nqsolve import Board, InputError
from nqsolve.errors import GaveUp
from nqsolve.solvers.choosing.registry import choose

METHODS = "hill", "hill:move=random", "hill:move=first", "anneal", "beam", "genetic", "conflicts"


def walk(method, board):
    backend, visits = choose(f"local:{method}").create(), []
    try:
        visits.extend(backend.walk(board))
    except GaveUp:
        assert all(visit.conflicts for visit in visits)
    return visits, backend.statistics


def near(samples, figure, rounding=0.5):
    """Within three standard errors of a figure that the book has rounded."""
    return abs(mean(samples) - figure) <= rounding + 3 * stdev(samples) / len(samples) ** 0.5


@pytest.mark.parametrize(
    ("sideways", "share", "success", "failure"), [(0, 0.14, 4, 3), (100, 0.94, 21, 64)]
)
def test_steepest_ascent_matches_the_book(sideways, share, success, failure):
    walks = [walk(f"hill:restarts=0:sideways={sideways}:seed={k}", Board(8))[0] for k in range(500)]
    assert near([not each[-1].conflicts for each in walks], share, 0.005)
    assert near([len(each) - 1 for each in walks if not each[-1].conflicts], success)
    assert near([len(each) - 1 for each in walks if each[-1].conflicts], failure)


def test_restarts_match_the_book():
    counts = [walk(f"hill:seed={k}", Board(8))[1] for k in range(200)]
    assert near([each["restarts"] + 1 for each in counts], 7)
    assert near([each["steps"] for each in counts], 22)


@pytest.mark.parametrize("method", METHODS)
def test_the_defaults_solve_eight_queens(method):
    assert all(nqsolve.first(8, f"local:{method}:seed={seed}") for seed in range(5))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("start", ["random", "greedy"])
def test_every_state_keeps_the_board_and_has_its_true_conflicts(method, start):
    board = scattered(5, 7, 1, 9)
    visits, counts = walk(f"{method}:start={start}:steps=20:restarts=2", board)
    assert len(visits) == counts["steps"] + counts["restarts"] + 1 <= 63
    for visit in visits:
        queens = set(enumerate(visit.columns))
        assert board.queens <= queens and not queens & board.blocked
        pairs = combinations(queens, 2)
        assert visit.conflicts == sum(
            c == d or abs(r - s) == abs(c - d) for (r, c), (s, d) in pairs
        )


def test_only_annealing_moves_a_queen_for_the_worse():
    def worsens(method):
        visits = walk(f"{method}:restarts=0:steps=300", Board(12))[0]
        return any(a.conflicts < b.conflicts for a, b in pairwise(visits))

    assert worsens("anneal") and not any(map(worsens, ["hill:sideways=9", "conflicts", "genetic"]))


@pytest.mark.parametrize("method", METHODS)
def test_giving_up_is_not_no_solution(method):
    with pytest.raises(GaveUp, match="its best state had 1 conflict"):
        nqsolve.first(3, f"local:{method}:steps=20:restarts=2")


@pytest.mark.parametrize(
    "name",
    [
        *("hill:width=3", "hill:move=best", "hill:steps=0", "hill:sideways=-1", "beam:width=0"),
        *("anneal:cooling=2", "anneal:temperature=nan", "genetic:mutation=often"),
    ],
)
def test_a_bad_option_is_refused_by_name(name):
    with pytest.raises(InputError, match=name.split(":")[1].partition("=")[0]):
        choose(f"local:{name}").create()
