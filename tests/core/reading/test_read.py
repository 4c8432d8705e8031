from pathlib import Path

import numpy as np
import pytest

import nqsolve
from nqsolve import Board, InputError


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("d.param").write_text("n = 5\ndiags = [[0, 1], [3, 0]]")
    Path("8").write_text(".*\n..")
    Path("bad.dzn").write_text("n = x;")
    Path("README").write_text("Boards")


def test_a_path_is_a_file_and_digits_are_a_size():
    found = nqsolve.read(Path("8"))
    assert (found.status, found.board) == ("complete", Board(2, blocked=[(0, 1)]))
    assert list(nqsolve.read(["8", np.int64(4), "5..6"])) == list(map(Board, [8, 4, 5, 6]))


def test_a_folder_with_a_malformed_file_is_partial():
    found = nqsolve.read(".")
    assert (found.status, found.names) == ("partial", ("./8", "d.param d=2"))
    assert found.passed_over == ("README",)
    assert found.unreadable[0].startswith("bad.dzn, line 1")


@pytest.mark.parametrize("diagonals", [range(3), "0..2"])
def test_diagonals_and_match(diagonals):
    found = nqsolve.read(".", diagonals=diagonals, match="d.*")
    assert [nqsolve.count(board) for board in found] == [10, 8, 2]
    assert found[1] == nqsolve.read("d.param", diagonals=np.int8(1)).board
    with pytest.raises(InputError, match="3 boards were read"):
        _ = found.board


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("bad.dzn", {}, "bad.dzn, line 1"),
        ([], {}, "no board"),
        (8, {"diagonals": 1}, "`diagonals` is for"),
        ("d.param", {"match": "*"}, "`match` picks"),
        ("d.param", {"diagonals": range(0, 4, 2)}, "counts up in ones"),
    ],
)
def test_no_board_is_an_error_that_names_no_flag(source, options, cause):
    with pytest.raises(InputError, match=cause):
        nqsolve.read(source, **options)
