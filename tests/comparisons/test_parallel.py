"""Many boards at once give the verdicts of a serial run, whatever dies on the way."""

import os
import subprocess
import sys
import time

import psutil
import pytest
from dask_cluster import scheduling, wait_until, workers

import nqsolve
from nqsolve import Board, GaveUp

BOARDS = [Board(6, blocked=[(row, column)]) for row in range(6) for column in range(6)]


def careless(board):
    return nqsolve.solutions(Board(board.n, blocked=board.blocked - {(2, 5), (5, 4)}), "backtrack")


def verdicts(comparison):
    return [(board.name, board.verdict) for board in comparison.boards]


@pytest.fixture(scope="module")
def serial():
    comparison = nqsolve.compare(BOARDS, ["backtrack", careless])
    assert comparison.status == "disagree"
    return verdicts(comparison)


def test_verdicts_equal_a_serial_runs_and_the_record_says_how_they_ran(serial, tmp_path):
    record = tmp_path / "runs.jsonl"
    assert (
        verdicts(nqsolve.compare(BOARDS, ["backtrack", careless], parallel=2, save=record))
        == serial
    )
    saved = nqsolve.load(record)
    assert dict(verdicts(saved)) == dict(serial) and saved.header.settings.parallel == 2


def test_larger_sizes_are_skipped_as_in_a_serial_run():
    def slow(n):
        time.sleep(60)

    comparison = nqsolve.compare(range(4, 8), [slow], timeout=0.05, parallel=2)
    endings = [board.runs[0].ending for board in comparison.boards]
    assert endings == ["timed out", "timed out", "skipped", "skipped"]


@pytest.mark.slow
def test_a_board_whose_worker_dies_is_sent_again_unless_it_kills_them_all(tmp_path):
    def fatal_once(board):
        if not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getppid(), 9)
        return nqsolve.solutions(board, "backtrack")

    assert nqsolve.compare(BOARDS[:5], ["backtrack", fatal_once], parallel=2).status == "agree"
    with pytest.raises(GaveUp, match="workers keep dying on the board 4"):
        nqsolve.compare(4, lambda board: os.kill(os.getppid(), 9), parallel=2)


@pytest.mark.slow
def test_a_killed_client_leaves_no_process_and_carries_on(tmp_path):
    record = tmp_path / "runs.jsonl"
    (tmp_path / "wait.py").write_text(
        "import os, sys, time\n"
        "while sys.argv[1] == '3' and not os.path.exists('go'): time.sleep(1)\n"
        "print('no solution')"
    )
    words = ["compare", "2..3", "-b", "backtrack", "--parallel", "2", "--save", record]
    command = [
        sys.executable,
        "-m",
        "nqsolve",
        *words,
        "--external",
        f"'{sys.executable}' wait.py {{n}}",
    ]
    with subprocess.Popen(command, cwd=tmp_path) as client:
        wait_until(lambda: record.exists() and '"verdict"' in record.read_text())
        family = psutil.Process(client.pid).children(recursive=True)
        client.kill()

    def is_gone(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, family)))
    assert nqsolve.load(record).status == "inconclusive"
    (tmp_path / "go").touch()
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0 and "Took 1 finished board" in result.stderr
    assert nqsolve.load(record).status == "agree"


@pytest.mark.slow
def test_a_real_scheduler_gives_the_same_verdicts_when_a_worker_is_killed(serial, tmp_path):
    with scheduling(tmp_path) as (address, _), workers(address, 2) as processes:
        victim = processes[0].pid

        def careless(board):
            if (3, 3) in board.blocked:
                os.kill(victim, 9)
            blocked = board.blocked - {(2, 5), (5, 4)}
            return nqsolve.solutions(Board(board.n, blocked=blocked), "backtrack")

        comparison = nqsolve.compare(BOARDS, ["backtrack", careless], scheduler=address)
        assert processes[0].wait() == -9
    assert verdicts(comparison) == serial and comparison.header.settings.cluster
