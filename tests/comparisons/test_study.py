"""Sweeps, symmetry classes and the gate."""

import itertools
import sys
from pathlib import Path

import pytest

import nqsolve
from nqsolve import Board, InputError
from nqsolve.solvers.choosing.sweeps import expand

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a:b:x=1/2:y=p/q", "a:b:x=1:y=p a:b:x=1:y=q a:b:x=2:y=p a:b:x=2:y=q"),
        ("a:seed=-1..1/7/1", "a:seed=-1 a:seed=0 a:seed=1 a:seed=7"),
        ("a:rate=0.1/0.5", "a:rate=0.1 a:rate=0.5"),
        ("a:model=my/queens.mzn", None),
        ("a:model=../1..3/queens", None),
        ("a:model=/models/queens", None),
        (r"a:model=C:\models\queens", None),
        ('a:text="x/y:1..2"', None),
        ("a:empty=", None),
    ],
)
def test_a_sweep_is_every_combination_and_a_path_is_never_split(text, names):
    assert expand(text) == (names.split() if names else [text])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("-b sat:seed=5..1", "is empty"),
        ("-b sat:seed=1..", "is not a sweep"),
        ("-b sat:seed=1//2", "is not a sweep"),
        ("-b sat:seed=1..99999999999999", "the limit is 10,000"),
        ("-b cpsat:random_seed=1..200:num_workers=1..100", "20,000 backends"),
        ("-b backtrack --require bactrack", "no solver here is called 'bactrack'"),
        ("--unique --cover", "choose one of --unique and --cover"),
        ("--cover --task count", "--cover cannot go with --task count"),
        ("--parallel 2 --scheduler 127.0.0.1:1", "choose one of --parallel and --scheduler"),
        ("--parallel 999", "from 1 to 256"),
    ],
)
def test_bad_requests_are_refused_before_anything_runs(cli, tmp_path, words, cause):
    result = cli("compare", 4, *words.split(), "--save", tmp_path / "runs.jsonl")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err and not list(tmp_path.iterdir())


def test_a_sweep_is_one_family_and_can_have_a_short_name():
    sweep = "fc=propagate:forward:lines=both:order=rows/smallest"
    comparison = nqsolve.compare(Board(6, blocked=[(0, 1)]), [sweep, "plain=propagate:none"])
    infos = comparison.header.backends
    assert [info.name for info in infos] == ["fc:order=rows", "fc:order=smallest", "plain"]
    assert {info.family for info in infos} == {"propagate"}
    assert comparison.status == "inconclusive"


def test_a_short_name_cannot_carry_on_another_backends_record(tmp_path):
    nqsolve.compare(4, "mine=propagate:forward", save=tmp_path / "runs.jsonl")
    with pytest.raises(InputError, match="mine has changed"):
        nqsolve.compare(4, "mine=propagate:forward:order=centre", save=tmp_path / "runs.jsonl")


def left_half(board):
    return (p for p in nqsolve.solutions(board, "backtrack") if p[0] < board.n / 2)


def corner_or_nothing(board):
    return (p for p in nqsolve.solutions(board, "backtrack") if p[0] == 0)


def test_cover_proves_a_partial_symmetry_break_sound_or_draws_the_lost_class():
    comparison = nqsolve.compare(5, ["backtrack", left_half, corner_or_nothing], cover=True)
    verdict = comparison.boards[0].verdict
    assert (verdict.between, verdict.count) == (("backtrack", "left_half"), 2)
    (finding,) = verdict.findings
    assert (finding.backend, finding.message) == ("corner_or_nothing", "lacks 1 symmetry class")
    assert finding.witnesses[0].placement == (1, 4, 2, 0, 3)


def test_a_break_of_a_symmetry_that_the_board_lacks_loses_solutions():
    board = Board(6, blocked=[(0, 1)])
    assert nqsolve.compare(board, ["backtrack", left_half], cover=True).status == "disagree"


@pytest.mark.parametrize("task", ["all", "count"])
def test_unique_compares_classes_whichever_member_stands_for_each(task):
    def last_members(board):
        return [p[::-1] for p in nqsolve.solutions(board, "backtrack", unique=True)]

    comparison = nqsolve.compare([0, 1, 3, 8], ["constraint", last_members], task=task, unique=True)
    assert comparison.status == "agree"
    assert [board.verdict.count for board in comparison.boards] == [1, 1, 0, 12]
    assert "12 symmetry classes" in comparison.boards[-1].verdict.message


def test_a_backend_may_give_a_class_again_but_not_a_board():
    def both(n):
        return [(1, 3, 0, 2), (2, 0, 3, 1)]

    def again(n):
        return [*both(n), (2, 0, 3, 1)]

    def endless(n):
        return itertools.repeat((1, 3, 0, 2))

    (result,) = nqsolve.compare(4, [both, again, endless], unique=True).boards
    assert result.verdict.between == ("both",)
    assert [(f.backend, f.fault, f.witnesses[0].placement) for f in result.verdict.findings] == [
        ("again", "repeated", (2, 0, 3, 1)),
        ("endless", "repeated", (1, 3, 0, 2)),
    ]
    assert result.runs[2].ending == "too much output"


@pytest.mark.parametrize(
    ("flag", "printed", "status"),
    [
        ("--unique", "2 0 3 1", 0),
        ("--unique", r"2 0 3 1\n1 3 0 2", 1),
        ("--cover", r"2 0 3 1\n1 3 0 2", 0),
        ("--cover", r"2 0 3 1\n1 3 0 2\n1 solution", 1),
        ("--cover", r"2 0 3 1\n0 1 2 3", 1),
        ("--cover", "1", 1),
    ],
)
def test_a_program_is_held_to_the_members_that_were_asked_for(cli, flag, printed, status):
    command = f"{Path(sys.executable).as_posix()} -Sc \"print('{printed}')\""
    assert cli("compare", 4, "-b", "backtrack", "--external", command, flag).status == status


def test_a_record_of_classes_opens(tmp_path):
    nqsolve.compare(range(4, 7), "backtrack", unique=True, save=tmp_path / "runs.jsonl")
    for path in tmp_path / "runs.jsonl", FIXTURES / "record-2.jsonl":
        assert [board.verdict.count for board in nqsolve.load(path).boards] == [1, 2, 1]
    with pytest.raises(InputError, match="save to another file"):
        nqsolve.compare(4, "backtrack", save=tmp_path / "runs.jsonl")


def test_the_gate_fails_for_a_solver_that_gave_no_answer(cli):
    words = "compare", "4..5", "--block", "0:0", "-b", "backtrack,propagate:none,formula"
    assert cli(*words).status == cli(*words, "--require", "backtrack").status == 0
    result = cli(*words, "--require", "backtrack", "--require", "FORMULA")
    assert result.status == 3
    assert "formula was not confirmed on 2 of 2 boards:\n  4: skipped" in result.err


def test_the_gate_in_python_raises_with_the_findings():
    def gives_up(board):
        raise nqsolve.GaveUp("too hard")

    comparison = nqsolve.compare(6, ["backtrack", left_half, gives_up])
    comparison.require("backtrack")
    with pytest.raises(AssertionError, match=r"6: it lacks 2 solutions, such as \(3, 0, 4"):
        comparison.require("left_half")
    with pytest.raises(AssertionError, match="6: gave up: too hard"):
        comparison.require()
    with pytest.raises(InputError, match="no solver here"):
        comparison.require("absent")
