"""Comparing, recording and fuzzing under other rules than the classic ones."""

import json
import shlex
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from puzzle_boards import brute_force

import nqsolve
from nqsolve import BackendInfo, Board, Rules
from nqsolve.board import VARIATIONS

LEVEL = Board(6, rules=Rules(regions=["BBBAAE", "BBBAAE", "CBAAEE", "CFDDEC", "CFFDCC", "CCCCCC"]))
MOST = Board(4, blocked=[(1, 1)], rules=Rules(5, walls=True, queens="max"))
HEAVY = Board(
    5, rules=Rules(weights=[[(3 * r + 7 * c) % 5 + r * c for c in range(5)] for r in range(5)])
)
MOST_QUEENS = len(brute_force(MOST)[0])
FIXTURES = Path(__file__).parents[1] / "fixtures"


def faulty(name):
    return BackendInfo(name, f"puzzle_backends:{name}", rules=set(VARIATIONS))


@pytest.mark.parametrize("task", ["all", "count", "first"])
def test_backends_agree_on_puzzles_and_the_record_keeps_the_rules(task, tmp_path):
    boards = [LEVEL, MOST, HEAVY, Board(3, rules=Rules(queens=0)), Board(5, rules=Rules(3))]
    record = tmp_path / "runs.jsonl"
    comparison = nqsolve.compare(boards, "backtrack,constraint,simd", task=task, save=record)
    assert comparison.status == "agree"
    assert [result.verdict.value for result in comparison.boards[:2]] == [None, MOST_QUEENS]
    assert {r.runs_of("simd")[0].state for r in comparison.boards} == {"skipped"}
    loaded = nqsolve.load(record)
    assert [result.board for result in loaded.boards] == boards
    assert [r.verdict for r in loaded.boards] == [r.verdict for r in comparison.boards]


@pytest.mark.parametrize("task", ["all", "count", "first"])
def test_a_backend_that_stops_short_of_the_optimum_is_convicted(task, tmp_path):
    record = tmp_path / "runs.jsonl"
    nqsolve.compare([MOST, HEAVY], ["backtrack", faulty("Modest")], task=task, save=record)
    for result in nqsolve.load(record).boards:
        assert [(f.backend, f.fault) for f in result.verdict.findings] == [("Modest", "value")]
        assert result.verdict.between == ()  # which takes a second family


def test_one_family_does_not_confirm_an_optimum():
    assert nqsolve.compare(MOST, "backtrack", task="first").status == "inconclusive"


def test_a_plug_in_that_declares_no_rules_is_skipped():
    plain = replace(faulty("Modest"), rules=())
    (result,) = nqsolve.compare(LEVEL, ["backtrack", plain, lambda board: []]).boards
    assert [run.state for run in result.runs] == ["unconfirmed", "skipped", "skipped"]


def test_a_bug_in_the_shared_model_cannot_make_everyone_agree():
    board = Board(4, rules=Rules(queens=2))
    (lenient,) = nqsolve.compare(board, [faulty("OnLenientModel")]).boards
    assert [finding.fault for finding in lenient.verdict.findings] == ["invalid"]
    on_strict_model = [faulty("SatOnStrictModel"), faulty("ConstraintOnStrictModel")]
    on_strict_model = [replace(info, posts_groups="always") for info in on_strict_model]
    (fooled,) = nqsolve.compare(board, on_strict_model).boards
    assert fooled.verdict.one_model and "share one model" in fooled.verdict.message
    (caught,) = nqsolve.compare(board, [*on_strict_model, "backtrack"]).boards
    assert [finding.fault for finding in caught.verdict.findings] == ["missing", "missing"]
    assert not nqsolve.compare(board, "backtrack,constraint").boards[0].verdict.one_model


def test_classes_are_compared_under_the_symmetries_that_the_puzzle_has():
    (result,) = nqsolve.compare(
        "2x3", "backtrack,constraint", rules=Rules(queens=1), unique=True
    ).boards
    assert (result.verdict.status, result.verdict.count) == ("agree", 2)


def test_a_program_gets_the_regions_as_a_file(tmp_path):
    script = "import sys; assert open(sys.argv[1]).read().startswith('BBBAAE'); print(1)"
    command = shlex.join([sys.executable, "-c", script]) + " {file}"
    assert nqsolve.compare(LEVEL, "backtrack", external=command, task="count").status == "agree"


def test_fuzzing_every_kind_of_rule_finds_no_fault():
    result = nqsolve.fuzz("backtrack,constraint", rules="any", runs=25, seed=1, max_size=5)
    assert (result.status, result.boards) == ("agree", 25)
    assert result.solvable > 12


def test_a_program_is_not_blamed_where_no_output_could_be_read():
    command = shlex.join([sys.executable, "-c", "print('Q..')", "{file}"])
    row = Board(1, rules=Rules(3))
    assert nqsolve.compare(row, "backtrack,constraint", external=command).status == "agree"


def test_fuzzing_shrinks_a_fault_to_the_rule_that_causes_it(tmp_path):
    from nqsolve.reading.sources import read_board, save_board

    result = nqsolve.fuzz(
        ["backtrack", faulty("SeesThroughWalls")], rules="any", seed=1, max_size=4
    )
    board = result.counterexample.board
    assert result.counterexample.culprit == "SeesThroughWalls"
    assert board.rules.walls and len(board.blocked) == 1 and not board.rules.weights
    (mine := tmp_path / "saved-weights.csv").write_text("kept")
    for each in board, LEVEL.adding([(0, 0)], [(1, 1)]), HEAVY, MOST:
        additions = save_board(each, tmp_path / "saved.txt")
        assert (
            additions.applied(read_board(str(tmp_path / "saved.txt"), None, additions.walls))
            == each
        )
    assert mine.read_text() == "kept"


def test_the_stored_formats_with_rules_still_open(cli):
    loaded = nqsolve.load(FIXTURES / "record-3-puzzles.jsonl")
    assert [result.board for result in loaded.boards] == [LEVEL, MOST, HEAVY]
    assert (loaded.status, loaded.boards[1].verdict.value) == ("agree", MOST_QUEENS)
    printed = cli(
        "4x5", "--block", "1:1", "--walls", "--queens", "max", "-f", "json", "-b", "backtrack"
    )
    assert json.loads(printed.out) == json.loads((FIXTURES / "solutions-2.json").read_text())
