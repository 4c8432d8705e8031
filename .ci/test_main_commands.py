"""Each command as a real process, in ways that hold on every platform. .ci/platforms runs these."""

import json
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE

import psutil
import pytest

NQSOLVE = [sys.executable, "-m", "nqsolve"]
PATIENCE = 1800  # seconds; emulation is slow
QUEENS = """
import sys
from itertools import permutations
n = int(sys.argv[1])
assert sys.argv[2] == "--x=c d"
for p in permutations(range(n)):
    if len({r + c for r, c in enumerate(p)}) == n == len({r - c for r, c in enumerate(p)}):
        print(list(p))
"""
LEAVES_A_CHILD = """
import subprocess, sys
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(3600)"])
with open("child.txt", "w") as file:
    print(child.pid, file=file)
if sys.argv[1] == "waits":
    child.wait()
print("Total: 2")
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An awkward folder to work in, and a temporary folder that must end up empty."""
    (work := tmp_path / "Zoë's boards").mkdir()
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.chdir(work)
    monkeypatch.setenv("TMPDIR", str(scratch))
    yield
    assert eventually(lambda: not list(scratch.glob("nqsolve*")), 30)


def nqsolve(line, *more, status=0, given=b""):
    command = [*NQSOLVE, *line.split(), *more]
    ended = subprocess.run(command, input=given, capture_output=True, timeout=PATIENCE)
    assert ended.returncode == status and b"Traceback" not in ended.stderr, ended
    return ended.stdout.decode() + ended.stderr.decode()


def program(source, arguments):
    Path("my program.py").write_text(source)
    return "--external", f'"{sys.executable}" "my program.py" {arguments}'


def eventually(condition, seconds=PATIENCE):
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        time.sleep(0.1)
    return condition()


def child_has_ended():
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(int(Path("child.txt").read_text())).status() == psutil.STATUS_ZOMBIE
    return True


def test_solve():
    assert "92 solutions" in nqsolve("--backend cpsat 8")
    assert nqsolve("- -f columns", given=b"4\r\n").startswith("1 3 0 2\n2 0 3 1\n")


def test_count():
    assert nqsolve("count 12 -b simd").startswith("14200\n")


def test_count_with_a_checkpoint():
    for _ in "started", "resumed":
        assert nqsolve("count 13 --checkpoint q.db").startswith("73712\n")


def test_backends():
    assert {"cpsat", "propagate", "simd"} <= set(nqsolve("backends").split())


def test_compare_backends():
    backends = "backtrack,cpsat,sat,asp,mip,python-constraint,simd,propagate"
    assert "agree on 4 solutions" in nqsolve(f"compare 6 -b {backends}")


def test_compare_a_program():
    assert "agree on 4 solutions" in nqsolve(
        "compare 6 -b backtrack", *program(QUEENS, '{n} --x="c d"')
    )


def test_compare_in_parallel():
    printed = nqsolve("compare 5..6 -b backtrack,propagate:forward --parallel 2")
    assert "agree on 10 solutions" in printed and "agree on 4 solutions" in printed


def test_a_record_is_carried_on_and_reported():
    for name in "a.txt", "ферзь.txt":
        Path(name).write_text("....\n" * 4)
    line = "-b backtrack,propagate:forward --save runs.jsonl.gz"
    nqsolve(f"compare a.txt {line}")
    printed = nqsolve(f"compare *.txt {line}")
    assert "Took 1 finished board" in printed and "ферзь.txt" in printed
    nqsolve("report runs.jsonl.gz -o report.html")
    assert "ферзь.txt" in Path("report.html").read_text("utf-8")


def test_judge():
    powershell = "[1, 3, 0, 2]\r\n[2, 0, 3, 1]\r\n".encode("utf-16")
    nqsolve("judge 4", given=powershell)
    assert "4 too many" in nqsolve("judge 5", given=b"14\n", status=1)


def test_fuzz():
    assert "5 boards" in nqsolve("fuzz -b backtrack,propagate:forward --runs 5 --seed 1")


def test_export():
    assert re.search("^p cnf ", nqsolve("export 4 --to dimacs"), re.MULTILINE)


def test_trace():
    assert "2 solutions" in nqsolve("trace 4 -b propagate:forward")
    nqsolve("trace 4 -b propagate:arc -o tree.png")
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")


def test_generate():
    nqsolve("generate puzzle 6 --seed 3 -o puzzles")
    (puzzle,) = Path("puzzles").glob("*.txt")
    assert len(json.loads(nqsolve(f"{puzzle} -f json").rpartition("}")[0] + "}")["solutions"]) == 1


def test_prove_and_verify():
    nqsolve("prove 6 -o six.zip")
    assert "exactly 4 solutions" in nqsolve("verify six.zip")


@pytest.mark.parametrize(
    ("line", "status"), [("14 -b backtrack", 0), ("export 30 --to dimacs", 0), ("judge 5", 1)]
)
def test_a_closed_pipe_is_quiet_and_keeps_the_status(line, status):
    with subprocess.Popen([*NQSOLVE, *line.split()], stdin=PIPE, stdout=PIPE, stderr=PIPE) as run:
        run.stdout.close()
        run.stdin.write(b"14\n" if status else b"")
        run.stdin.close()
        assert (run.stderr.read(), run.wait()) == (b"", status)


def test_the_null_device_is_not_a_terminal():
    ended = subprocess.run([*NQSOLVE, "9"], stdout=DEVNULL, stderr=PIPE, timeout=PATIENCE)
    assert b"352 solutions" in ended.stderr


def test_a_timeout_ends_the_wait_for_standard_input():
    with subprocess.Popen([*NQSOLVE, "-", "--timeout", "3"], stdin=PIPE, stderr=PIPE) as run:
        assert run.wait(PATIENCE) == 3
        assert b"Timed out while waiting for the board" in run.stderr.read()


def test_what_a_program_leaves_running_is_killed():
    nqsolve("compare 4 -b backtrack", *program(LEAVES_A_CHILD, "leaves {n}"))
    assert eventually(child_has_ended, 30)


def test_nothing_outlives_a_killed_comparison():
    command = [*NQSOLVE, "compare", "4", "-b", "backtrack", *program(LEAVES_A_CHILD, "waits {n}")]
    with subprocess.Popen(command, stdout=DEVNULL, stderr=DEVNULL) as run:
        started = Path("child.txt")
        eventually(lambda: run.poll() is not None or (started.exists() and started.read_text()))
        run.kill()
    assert eventually(child_has_ended, 30)


@pytest.mark.skipif(sys.platform != "win32", reason="elsewhere, an open file can be replaced")
def test_an_output_that_another_program_has_open():
    Path("out.txt").write_text("kept")
    with Path("out.txt").open():
        assert "another program has it open" in nqsolve("4 -o out.txt", status=2)
    assert [path.read_text() for path in Path().iterdir()] == ["kept"]
