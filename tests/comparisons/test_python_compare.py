"""`nqsolve.compare` does all that the command does, and takes what Python users have."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from faulty_backends import faulty, right

import nqsolve
from nqsolve import Board, InputError, Skipped
from nqsolve.comparisons.report.formats.terminal import table

OPEN = Board(5, blocked=[(0, 0)])


def test_numpy_numbers_from_a_thread(tmp_path):
    numbers = {"timeout": np.int64(50), "repeat": np.int8(1), "memory": np.float32(4e9)}
    with ThreadPoolExecutor(1) as pool:
        arguments = np.arange(4, 6), "backtrack"
        future = pool.submit(nqsolve.compare, *arguments, save=tmp_path / "r", **numbers)
    assert [result.verdict.count for result in future.result().boards] == [2, 10]
    nqsolve.load(tmp_path / "r").write_report(tmp_path / "r.csv")
    assert (tmp_path / "r.csv").read_text().count("confirmed") == 2


def test_files_with_diagonals_and_published_verdicts(tmp_path):
    board, verdicts = tmp_path / "diag-4-4-1.param", tmp_path / "verdicts.csv"
    board.write_text("n = 4\nnumdiags = 3\ndiags = [[0, 1], [1, 1], [2, 1]]")
    verdicts.write_text("n,diagonals,seed,solvable\n4,1,1,1\n4,2,1,0\n")
    choice = {"diagonals": range(1, 3), "match": "diag*"}
    for boards, more in (tmp_path, choice), (nqsolve.read(tmp_path, **choice), {}):
        comparison = nqsolve.compare(boards, "backtrack", task="first", expect=verdicts, **more)
        assert "2 of 2 matched" in str(comparison)
    with pytest.raises(InputError, match="`diagonals` is for boards in files"):
        nqsolve.compare(4, "backtrack", diagonals=2)


def test_a_malformed_file_is_not_left_out_silently(tmp_path):
    (tmp_path / "bad.param").write_text("letting n = 4\nletting blocks = [[1,9]]")
    with pytest.warns(UserWarning, match="bad.param"):
        comparison = nqsolve.compare(["4", tmp_path / "bad.param"], "backtrack")
    assert len(comparison.header.unreadable) == 1


def test_functions_that_share_a_name_all_run():
    class Mine(nqsolve.Backend):
        def solutions(self, board):
            return right(board)

    backends = [Mine, lambda board: right(board), lambda board: list(right(board))[1:]]
    comparison = nqsolve.compare(OPEN, backends)
    verdict = comparison.boards[0].verdict
    assert verdict.between == ("Mine", "lambda")
    assert [finding.backend for finding in verdict.findings] == ["lambda#2"]
    assert "\x1b[1;31mWRONG\x1b[0m" in table(comparison, colour=True)[-1]


def test_a_changed_function_does_not_carry_on_a_record(tmp_path):
    nqsolve.compare(4, lambda board: right(board), save=tmp_path / "r")
    with pytest.raises(InputError, match="lambda has changed"):
        nqsolve.compare(4, lambda board: [], save=tmp_path / "r")


def test_a_missing_program_is_a_skip():
    (result,) = nqsolve.compare(4, ["backtrack", faulty("Honest", program="no-such")]).boards
    assert isinstance(result.runs[1].outcome, Skipped)
