import json
import shlex
import sys

import pytest

SOLVER = """
from itertools import permutations
def solve(n):
    return [p for p in permutations(range(n))
            if len({r + c for r, c in enumerate(p)}) == len({r - c for r, c in enumerate(p)}) == n]
"""
GRID_SOLVER = """
grid = open(sys.argv[1]).read().split()
fits = lambda row, c: row[c] == "Q" or (row[c] == "." and "Q" not in row)
found = [p for p in solve(len(grid)) if all(map(fits, grid, p))]
"""


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Saves a Python program, and returns the options that compare it with backtrack."""
    monkeypatch.chdir(tmp_path)

    def save(code, *arguments):
        (tmp_path / "my queens.py").write_text(f"import sys, time\n{SOLVER}\n{code}")
        command = shlex.join([sys.executable, "-S", "my queens.py", *arguments])
        return "-b", "backtrack", "--external", command

    return save


def its_run(result):
    return json.loads(result.out)["boards"][0]["runs"][1]


def test_a_changed_program_does_not_inherit_its_recorded_verdict(cli, program):
    for _ in range(2):
        assert cli("compare", 4, *program("print(2)"), "--save", "r.jsonl").status == 0
    result = cli("compare", 4, *program("print(3)"), "--save", "r.jsonl")
    assert (result.status, "has changed since" in result.err) == (2, True)


def test_a_program_that_prints_one_board_is_pointed_to_the_first_task(cli, program):
    result = cli("compare", 5, *program("print(solve(5)[0])"))
    assert (result.status, "add --task first" in result.out) == (1, True)


def test_n_goes_to_standard_input_and_such_a_program_is_skipped_on_givens(cli, program):
    words = program("for p in solve(int(input())): print([c + 1 for c in p])")
    result = cli("compare", "1..5", *words)
    assert (result.status, "skipped" in result.out) == (0, False)
    assert its_run(cli("compare", 5, "--place", "a1", *words, "--json"))["status"] == "skipped"


def test_braces_are_filled_in_with_no_shell(cli, program):
    code = "assert sys.argv[2] == '$HOME; {x}'\nprint(len(solve(int(sys.argv[1][2:]))))"
    result = cli("compare", 6, *program(code, "n={n}", "$HOME; {x}"))
    assert result.status == 0
    assert "external:my queens.py and the published count agree on a count of 4" in result.out


def test_a_wrong_count_is_narrowed_through_the_file(cli, program):
    code = GRID_SOLVER + "print(len([p for p in found if p != (2, 0, 3, 1, 4)]))"
    result = cli("compare", 5, "--block", "0:0", *program(code, "{file}"))
    assert result.status == 1
    assert "counts 7 and leaves out a solution" in result.out
    assert "(2 0 3 1 4)" in result.out


@pytest.mark.parametrize(
    ("code", "status", "text"),
    [
        ("pass", 3, "gives no answer"),
        ("1 / 0", 1, "exited with status 1 (ZeroDivisionError: division by zero)"),
        ("print('hello')", 1, "unreadable output, line 1"),
        ("print(*solve(4), 'Total: 3', sep='\\n')", 1, "states a total of 3"),
        ("while True: print('spam ' * 9999, file=sys.stderr)", 1, "more than the limit"),
        ("print('0 1 2 3', flush=True); time.sleep(60)", 1, "gave 1 invalid solution"),
        ("print('1 3 0 2\\n2 0', end='', flush=True); time.sleep(60)", 3, "(timed out)"),
    ],
)
def test_a_misbehaving_program_spoils_only_its_own_run(cli, program, code, status, text):
    result = cli("compare", 4, "--timeout", 1 if "sleep" in code else 30, *program(code))
    assert (result.status, text in result.out) == (status, True)
    assert "backtrack and the published count agree" in result.out


@pytest.mark.parametrize("task", ["all", "count"])
def test_a_zero_at_size_one_is_a_board_only_from_a_program_that_lists(cli, program, task):
    lists = program("for p in solve(int(input())): print(*p)")
    assert cli("compare", 1, "--task", task, *lists).status == 0
    counts = program("n = int(input()); print(len(solve(n)) if n > 3 else 0)")
    assert cli("compare", 1, "--task", task, *counts).status == 1


@pytest.mark.parametrize(
    ("task", "output", "text"),
    [
        ("all", "1 3 0 2\n2 0 3 1\nTotal: 0", "states a total of 0"),
        ("count", "0 1 2 3\nTotal: 2", "gave 1 invalid solution"),
    ],
)
def test_what_judge_rejects_does_not_agree(cli, program, task, output, text):
    result = cli("compare", 4, "--task", task, *program(f"print({output!r})"))
    assert (result.status, text in result.out) == (1, True)


def test_the_last_line_does_not_pass_a_program_that_always_fails(cli, program):
    result = cli("compare", "4..5", *program("1 / 0"))
    assert result.out.endswith("Did not finish: external:my queens.py (failed on 2 boards).\n")


def test_fuzz_shrinks_saves_and_replays(cli, program, tmp_path):
    code = GRID_SOLVER.replace('== "."', 'in (".*" if len(grid) > 3 else ".")') + "print(found)"
    result = cli("fuzz", "--seed", 1, "--max-size", 4, *program(code, "{file}"))
    assert result.status == 1
    assert sorted((tmp_path / "fuzz-1.txt").read_text()) == sorted("\n" * 4 + "*" + "." * 15)
    _, *replay = shlex.split(result.out.rpartition("Replay it: ")[2])
    assert cli(*replay).status == 1


def test_fuzz_passes_sound_backends(cli):
    result = cli("fuzz", "--runs", 30, "--seed", 1, "-b", "constraint")
    assert (result.status, "Fuzzing constraint, backtrack" in result.err) == (0, True)
    assert result.out.startswith("No fault in 30 boards")
    assert cli("fuzz", "--replay", 5, "-b", "constraint").out == "Every law holds.\n"
