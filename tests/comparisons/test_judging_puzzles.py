"""Answers to puzzles with other rules, whose boards are sets of cells."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from output_samples import without_prose
from puzzle_boards import brute_force, random_puzzles

from nqsolve import Board, Rules, export, judge
from nqsolve.outcome import Complete
from nqsolve.writing.formats import Format, writer_for


def written(board, answers, format):
    writer = writer_for(format, board)
    entries = (writer.entry(k, board.placement_of(q), None) for k, q in enumerate(answers))
    return writer.head() + "".join(entries) + writer.tail(Complete(len(answers)))


@pytest.mark.parametrize("format", [each for each in Format if each is not Format.PEPCODING])
def test_what_solve_writes_is_accepted_and_less_is_not(format):
    boards = [board for board in random_puzzles(30, 3) if min(board.n, board.width) > 2]
    for board in (board for board in boards if board.total != 0):
        right = brute_force(board)
        judgement = judge(board, written(board, right, format), task="all")
        assert judgement, (board, judgement)
        assert not judgement.mistakes
        if right:
            assert not judge(board, written(board, right[1:], format), task="all"), board


def test_a_valid_placement_that_is_not_the_best_is_rejected():
    board = Board(4, rules=Rules(queens="max"))
    assert judge(board, ".Q..\n...Q\nQ...\n..Q.\nQueens: 4\n")
    judgement = judge(board, "Q...\n..Q.\n....\n.Q..\n")
    assert [finding.fault for finding in judgement.findings] == ["value"]


def test_classic_counts_and_mistakes_do_not_apply():
    judgement = judge(Board(5, rules=Rules(attack="knight")), "10")
    assert (judgement.status, judgement.mistakes) == ("rejected", [])


def test_json_has_the_rules_in_its_second_version(cli, tmp_path):
    (tmp_path / "out.txt").write_text("0:0 1:2 3:1\n")
    result = cli("judge", 4, tmp_path / "out.txt", "--queens", "max", "--json")
    fixture = Path(__file__).parents[1] / "fixtures" / "judgement-2.json"
    assert result.status == 1
    assert without_prose(json.loads(result.out)) == without_prose(json.loads(fixture.read_text()))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "command"),
    [
        ("dimacs", "cadical m.dimacs"),
        ("asp", "clingo m.asp"),
        ("asp", "clingo m.asp --outf=2"),
        ("minizinc", "minizinc -a m.mzn"),
        ("lp", "glpsol --lp m.lp -o out"),
        ("lp", "glpsol --lp m.lp -w out"),
        ("lp", "cbc m.lp solve solu out"),
    ],
)
@pytest.mark.parametrize(
    "board",
    [
        Board(4, rules=Rules(6)),
        Board(5, rules=Rules(queens=3)),
        Board(5, blocked=[(2, 2), (1, 3)], rules=Rules(walls=True, queens="max")),
        Board(5, rules=Rules(weights=[[r * c % 7 for c in range(5)] for r in range(5)])),
    ],
)
def test_real_solvers_on_puzzles(tmp_path, model, command, board):
    words = command.split()
    if not shutil.which(words[0]):
        pytest.skip(f"{words[0]} is not installed")
    if model != "dimacs" or not board.optimises:  # plain SAT has no objective
        export(board, model, tmp_path / next(word for word in words if word.startswith("m.")))
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        text = (tmp_path / "out").read_text() if "out" in words else done.stdout
        assert judge(board, text, task="first"), text[-400:]


WALLED = Board(4, blocked=frozenset({(0, 2), (1, 1), (2, 2)}), rules=Rules(walls=True, queens=2))


@pytest.mark.parametrize(
    ("board", "text", "status"),
    [
        (Board(3, rules=Rules(width=5)), "4 1 5", "accepted"),
        (WALLED, "(4, 1) (1, 2)", "accepted"),  # the last row shows the base of the columns too
        (WALLED, "(1, 1) (2, 3)", "unreadable"),  # right from 1, and on a wall from 0
        (Board(4, rules=Rules(queens=2)), "(1, 0) (4, 1)", "rejected"),
        (WALLED, "* . . .\n. . * .\n. . . .\n. . . .", "unreadable"),
        (WALLED, "* . # .\n. # * .\n. . # .\n. . . .", "unreadable"),
    ],
)
def test_neither_the_base_nor_the_mark_is_guessed_into_a_verdict(board, text, status):
    assert judge(board, text + "\n", task="first").status == status


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("OK\n1020\n0210\n0020\n0000", "accepted"),
        ("OK\n1000\n0210\n0020\n0000", "unreadable"),  # a tree is gone
        ("OK\n1020\n0210\n0020\n0002", "unreadable"),
        ("OK\nFAIL", "unreadable"),
        ("FAIL", "rejected"),
    ],
)
def test_lizards_keep_their_trees_and_their_word(text, status):
    assert judge(WALLED, text + "\n", task="first").status == status
