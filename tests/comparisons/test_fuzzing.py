import shlex
import sys
from itertools import islice
from random import Random

import pytest
from faulty_backends import faulty, right

from nqsolve import Board
from nqsolve.checking.symmetry import symmetries_of
from nqsolve.comparisons.crosscheck.solvers import start_solvers
from nqsolve.comparisons.fuzzing.boards import random_boards
from nqsolve.comparisons.fuzzing.fuzzer import Fuzzer, complete_backends
from nqsolve.comparisons.fuzzing.laws import Law
from nqsolve.comparisons.results import Settings


def some_boards(seed):
    return list(islice(random_boards(Random(seed), 8), 200))


def test_boards_are_seeded_lopsided_and_mostly_solvable():
    boards = some_boards(1)
    assert boards == some_boards(1) != some_boards(2)
    assert 120 < sum(next(right(board), None) is not None for board in boards) < 195
    assert sum(len(symmetries_of(board)) == 1 for board in boards) > 140


def test_the_default_is_one_complete_backend_of_each_family():
    names = complete_backends()
    assert {"backtrack", "cpsat", "constraint", "simd", "sat", "asp", "mip"} == set(names)


@pytest.mark.parametrize(
    ("name", "law"),
    [("BlindSpot", Law.TURNING), ("OffByOne", Law.TASKS), ("Repeat", Law.AGREEMENT)],
)
def test_a_backend_alone_contradicts_itself(name, law):
    with start_solvers([faulty(name)], [], Settings()) as panel:
        fuzzer = Fuzzer(panel, Random(0))
        assert fuzzer.check_fully(Board(5, blocked=[(0, 0)]), fuzzer.active, fuzzer.active).law is law


def test_a_count_that_does_not_split_is_caught():
    with start_solvers([faulty("OneExtraIfBlocked")], [], Settings()) as panel:
        fuzzer = Fuzzer(panel, Random(0))
        assert fuzzer.check_fully(Board(4), fuzzer.active, fuzzer.active).law is Law.SPLITTING


def test_a_failure_shrinks_to_a_minimal_board():
    board = Board(7, [(0, 1)], [(6, column) for column in range(6)] + [(2, 2), (3, 5)])
    with start_solvers(["backtrack", faulty("IgnoresLastRow")], [], Settings()) as panel:
        fuzzer = Fuzzer(panel, Random(0))
        counterexample = fuzzer.shrunk(fuzzer.check(board))
    assert (counterexample.culprit, counterexample.board) == ("ignoreslastrow", Board(1, blocked=[(0, 0)]))


def test_a_backend_that_keeps_hanging_is_dropped():
    with start_solvers(["backtrack", faulty("Hang")], [], Settings(timeout=0.2)) as panel:
        fuzzer = Fuzzer(panel, Random(0))
        assert [fuzzer.check(Board(n)) for n in (5, 6)] == [None, None]
        assert fuzzer.active == ["backtrack"]


def test_a_program_that_takes_only_n_is_not_the_second_family(cli):
    command = shlex.join([sys.executable, "-m", "nqsolve", "count", "{n}"])
    options = "--runs", 8, "--seed", 1, "--max-size", 5
    result = cli("fuzz", "-b", "backtrack", "--external", command, *options)
    assert (result.status, "Fuzzing backtrack, constraint" in result.err) == (0, True)
