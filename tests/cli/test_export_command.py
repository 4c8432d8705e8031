import shutil
import subprocess

import pytest


def test_cells_from_options_become_unit_clauses(cli):
    result = cli("export", 8, "--to", "DIMACS", "--place", "b4", "--block", "0:2")
    assert (result.status, result.err) == (0, "")
    assert {"p cnf 64 746", "34 0", "-3 0"} <= set(result.out.splitlines())


def test_diagonals_choose_the_instance(cli, tmp_path):
    (path := tmp_path / "family.param").write_text("n = 5\nnumdiags = 2\ndiags = [[0, 1], [3, 0]]")
    facts = cli("export", path, "--diagonals", 1, "--to", "asp").out.split("#show queen/2.")[1]
    assert facts.split() == ["blocked(0,0)."]


def test_a_files_suffix_can_name_the_format(cli, tmp_path):
    assert cli("export", 4, "-o", tmp_path / "four.mzn").out == ""
    assert (tmp_path / "four.mzn").read_text() == cli("export", 4, "--to", "minizinc").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([8], "--to"),
        ([8, "--to", "smt"], "smt"),
        ([501, "--to", "dimacs"], "to 500"),
        ([0, "--to", "lp"], "from n = 1"),
        ([8, "--to", "lp", "--place", "z9"], "off the"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(cli, tmp_path, arguments, cause):
    result = cli("export", *arguments, "-o", tmp_path / "model.lp")
    assert (result.status, result.err.count("\n")) == (2, 1)
    assert cause in result.err
    assert not any(tmp_path.iterdir())


def test_the_input_is_never_overwritten(cli, tmp_path):
    (path := tmp_path / "board.txt").write_text("..\n..\n")
    assert cli("export", path, "--to", "lp", "-o", path).status == 2
    assert path.read_text() == "..\n..\n"


@pytest.mark.parametrize(
    ("name", "command"),
    [("model.cnf", ["cadical"]), ("model.mzn", ["minizinc", "--solver", "gecode", "-a"])],
)
def test_judge_reads_the_other_solvers_answer_back(cli, tmp_path, name, command):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    board = 8, "--place", "b4,d5"
    cli("export", *board, "-o", tmp_path / name)
    done = subprocess.run([*command, tmp_path / name], capture_output=True)
    (answer := tmp_path / "answer.txt").write_bytes(done.stdout)
    assert cli("judge", board[0], answer, *board[1:]).status == 0
    assert cli("judge", 8, answer, "--place", "a1").status == 1
