import os
import platform
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest.mock import patch

import faulty_backends
import psutil
import pytest
from faulty_backends import faulty

import nqsolve
from nqsolve import Skipped
from nqsolve.outcome import StopReason
from nqsolve.solvers.running.isolation.channel import Child


def test_repeats_warm_up_and_interleave_in_kept_workers(tmp_path, monkeypatch):
    monkeypatch.setenv("RUN_LOG", str(log := tmp_path / "log"))
    comparison = nqsolve.compare([4, 5], [faulty("Logged"), faulty("AlsoLogged")], repeat=2)
    names, sizes, processes = zip(*map(str.split, log.read_text().splitlines()), strict=True)
    assert names == ("Logged", "AlsoLogged") * 6
    assert sizes == ("4",) * 6 + ("5",) * 6
    assert len(set(processes)) == 2
    assert [len(result.runs) for result in comparison.boards] == [4, 4]


def test_a_warm_up_that_the_verdict_rests_on_is_recorded():
    (result,) = nqsolve.compare(4, [faulty("OnlyOnce")], repeat=3, timeout=0.5).boards
    assert [(run.sound, run.stopped_by) for run in result.runs] == [
        (True, None),
        (False, StopReason.TIME),
    ]


def test_one_choice_of_auto_does_not_add_to_the_memory_of_the_next():
    large, small = (b.runs[0] for b in nqsolve.compare([14, 6], "auto", task="count").boards)
    assert (large.chosen, small.chosen) == ("simd", "backtrack")
    assert small.peak_bytes < large.peak_bytes / 2


def test_a_sample_has_every_measure():
    (run,) = nqsolve.compare(8, "backtrack").boards[0].runs
    assert run.statistics == {"nodes": 2057}
    assert 0 < run.build_seconds <= run.first_seconds
    assert None not in (run.seconds, run.cpu_seconds, run.startup_seconds, run.check_seconds)
    assert run.peak_bytes > 1e6


def test_start_up_is_outside_the_time_limit():
    (run,) = nqsolve.compare(4, [faulty("SlowStart")], timeout=0.5).boards[0].runs
    assert run.sound
    assert run.startup_seconds >= 0.6


def test_peak_memory_is_not_inherited_from_an_earlier_board():
    heavy, light = nqsolve.compare([5, 6], [faulty("Hog"), faulty("Spike")]).boards
    assert all(run.peak_bytes > 150e6 for run in heavy.runs)
    assert all(run.peak_bytes < 100e6 for run in light.runs)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="it is about glibc's allocator")
def test_memory_that_a_library_has_freed_does_not_cost_it_its_worker():
    pytest.importorskip("z3")  # it takes and frees 16 MB for each search
    with patch.object(Child, "__init__", autospec=True, side_effect=Child.__init__) as launch:
        comparison = nqsolve.compare(range(1, 7), "z3", repeat=2)
    assert all(run.sound for board in comparison.boards for run in board.runs)
    assert launch.call_count == 1


def test_a_memory_limit_stops_only_the_run_that_passes_it():
    heavy, light = nqsolve.compare([5, 6], [faulty("Hog")], memory=100_000_000).boards
    assert heavy.runs[0].stopped_by is StopReason.MEMORY
    assert light.runs[0].sound


def test_two_timeouts_skip_larger_sizes_only():
    runs = [r.runs[0] for r in nqsolve.compare([5, 6, 7, 4], [faulty("Hang")], timeout=0.2).boards]
    assert [run.stopped_by for run in runs[:2]] == [StopReason.TIME] * 2
    assert runs[2].outcome == Skipped("it timed out at n = 5 and 6")
    assert runs[3].sound


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.skipif(os.name != "posix", reason="it sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_nothing_outlives_a_script_with_no_main_guard(how, tmp_path):
    script, pids, scratch = tmp_path / "script.py", tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    script.write_text(
        "import signal, nqsolve, faulty_backends\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "nqsolve.compare(6, [faulty_backends.faulty('HangWithChild')])\n"
    )
    tests = Path(faulty_backends.__file__).parent
    variables = {"PID_FILE": str(pids), "TMPDIR": str(scratch), "PYTHONPATH": str(tests)}
    command = [sys.executable, script]
    with subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.DEVNULL) as parent:
        try:
            eventually(lambda: pids.exists() and pids.read_text().endswith("\n"))
            family = psutil.Process(parent.pid).children(recursive=True)
        finally:
            parent.send_signal(getattr(signal, how))
    assert {int(pid) for pid in pids.read_text().split()} < {process.pid for process in family}
    eventually(lambda: all(map(is_gone, family)))
    assert not list(scratch.iterdir())
