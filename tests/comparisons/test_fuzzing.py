import json
import shlex
import sys
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from faulty_backends import faulty, right
from output_samples import without_prose

import nqsolve
from nqsolve import Board
from nqsolve.checking.symmetry import symmetries_of
from nqsolve.comparisons.crosscheck.solvers import choices_of, start_solvers
from nqsolve.comparisons.fuzzing.api import complete_backends
from nqsolve.comparisons.fuzzing.boards import BoardKinds, random_boards
from nqsolve.comparisons.fuzzing.fuzzer import Fuzzer
from nqsolve.comparisons.fuzzing.laws import Law
from nqsolve.comparisons.results import Settings


def some_boards(seed):
    return list(islice(random_boards(Random(seed), BoardKinds(range(1, 9))), 200))


def test_boards_are_seeded_lopsided_and_mostly_solvable():
    boards = some_boards(1)
    assert boards == some_boards(1) != some_boards(2)
    assert 120 < sum(next(right(board), None) is not None for board in boards) < 195
    assert sum(len(symmetries_of(board)) == 1 for board in boards) > 140


def test_the_default_is_one_complete_backend_of_each_family():
    names = set(complete_backends())
    assert {"backtrack", "cpsat", "constraint", "simd", "sat", "asp", "mip"} <= names
    assert not {"local", "formula", "ganak", "sat:pairwise"} & names


@pytest.mark.parametrize(
    ("name", "law"),
    [("BlindSpot", Law.TURNING), ("OffByOne", Law.TASKS), ("Repeat", Law.AGREEMENT)],
)
def test_a_backend_alone_contradicts_itself(name, law):
    assert replayed_alone(name, Board(5, blocked=[(0, 0)])).law is law


def test_a_count_that_does_not_split_is_caught():
    assert replayed_alone("OneExtraIfBlocked", Board(4)).law is Law.SPLITTING


def replayed_alone(name, board):
    with start_solvers(choices_of(faulty(name)), [], Settings()) as solvers:
        return Fuzzer(solvers, seed=0).replay(board).counterexample


def test_a_failure_shrinks_to_a_minimal_board():
    result = nqsolve.fuzz(faulty("IgnoresLastRow"), seed=1, max_size=5)
    found = result.counterexample
    assert result.status == "disagree"
    assert (found.culprit, found.board) == ("ignoreslastrow", Board(1, blocked=[(0, 0)]))


def test_a_backend_that_keeps_hanging_is_dropped():
    result = nqsolve.fuzz(faulty("Hang"), seed=0, runs=40, max_size=6, timeout=0.3)
    assert [name for name, _ in result.unfinished] == ["hang", "hang"]
    assert result.status == "inconclusive"


def test_a_function_is_fuzzed():
    assert nqsolve.fuzz(lambda board: right(board), runs=8, max_size=4).status == "agree"
    found = nqsolve.fuzz(lambda board: right(Board(board.n)), seed=1, max_size=4).counterexample
    assert found.culprit == "lambda"


def test_a_backend_that_never_ran_has_not_passed():
    absent = faulty("Honest", program="no-such-program")
    result = nqsolve.fuzz(["backtrack", absent], runs=2)
    assert (result.status, result.skipped) == ("inconclusive", {"honest": 2})


def test_a_program_that_takes_only_n_is_not_the_second_family(cli):
    command = shlex.join([sys.executable, "-m", "nqsolve", "count", "{n}"])
    options = "--runs", 8, "--seed", 1, "--max-size", 5
    result = cli("fuzz", "-b", "backtrack", "--external", command, *options)
    assert (result.status, "Fuzzing backtrack, constraint" in result.err) == (0, True)


def test_json_keeps_its_first_version(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("q.py").write_text("print('0 1 2 3')")
    command = f"q={shlex.quote(sys.executable)} -S q.py {{file}}"
    result = cli("fuzz", "-b", "backtrack", "--external", command, "--replay", 4, "--json")
    fields = json.loads(result.out)
    assert fields["counterexamples"][0]["findings"][0]["mistakes"].pop()["exact"] is False
    fixture = json.loads((Path(__file__).parents[1] / "fixtures" / "fuzz-1.json").read_text())
    assert result.status == 1
    assert without_prose(fields) == without_prose(fixture | {"seed": fields["seed"]})


def test_a_board_that_ctrl_c_cut_short_is_not_counted(monkeypatch):
    def interrupt(board, task):
        raise KeyboardInterrupt

    with start_solvers(choices_of("backtrack"), [], Settings()) as solvers:
        monkeypatch.setattr(solvers.by_name["backtrack"], "run", interrupt)
        result = Fuzzer(solvers, seed=1).search(5)
    assert (result.interrupted, result.boards) == (True, 0)
    assert repr(result) == "<Fuzzing of 0 boards with seed 1: inconclusive>"
