import errno
import io
import json
import random
import shutil
import subprocess
import sys
import tempfile
from itertools import combinations, pairwise, permutations, product

import pytest

import nqsolve
from nqsolve import Board, solutions
from nqsolve.comparisons.judging import submission
from nqsolve.comparisons.judging.diagnosis import WEAK_CHECKS
from nqsolve.comparisons.sets.solutions import SolutionSet
from nqsolve.writing.formats import Format

EIGHT = list(solutions(8, "backtrack"))
MATCH = "This is exactly what you get"


@pytest.fixture
def judge(cli, tmp_path):
    def invoke(n, output, *options):
        if isinstance(output, list):
            output = "".join(" ".join(map(str, placement)) + "\n" for placement in output)
        (tmp_path / "output.txt").write_text(str(output))
        return cli("judge", n, tmp_path / "output.txt", *options)

    return invoke


def neighbours_only(n):
    return [p for p in permutations(range(n)) if all(abs(a - b) != 1 for a, b in pairwise(p))]


def one_diagonal(n, sign):
    return [p for p in permutations(range(n)) if len({c + sign * r for r, c in enumerate(p)}) == n]


def test_shuffled_boards_are_accepted(judge):
    result = judge(8, random.Random(0).sample(EIGHT, 92))
    assert (result.status, result.err) == (0, "")
    assert "Read 92 solutions as lists of columns, counted from 0." in result.out
    assert "Accepted: the board has 92 solutions" in result.out


def test_missing_boards_are_counted_and_shown(judge):
    result = judge(8, EIGHT[40:])
    assert result.status == 1
    assert "lacks 40 solutions, such as:" in result.out
    assert "(0 4 7 5 2 6 1 3)" in result.out
    assert "8  Q  .  ." in result.out
    assert MATCH not in result.out


def test_a_repeat_cannot_stand_in_for_a_missing_board(judge):
    result = judge(8, [*EIGHT[1:], EIGHT[1]])
    assert result.status == 1
    assert "(0 5 7 2 6 3 1 4) given more than once" in result.out
    assert "(0 4 7 5 2 6 1 3) valid, but missing" in result.out


def test_an_attack_is_named_and_marked(judge):
    result = judge(4, "(0,1,2,3)")
    assert result.status == 1
    assert "the queens at 0:0 and 1:1 share a falling diagonal" in result.out
    assert result.out.count("[Q]") == 2


@pytest.mark.parametrize(
    ("n", "output", "options", "mistake"),
    [
        (5, neighbours_only(5), [], "diagonals only between neighbouring rows"),
        (5, 14, [], "diagonals only between neighbouring rows"),
        (4, one_diagonal(4, 1), [], "misses the falling one"),
        (5, one_diagonal(5, -1), [], "misses the rising one"),
        (4, 7, [], "only one diagonal direction."),
        (5, 23, [], "only one diagonal direction."),
        (5, 120, [], "does not check diagonals"),
        (4, 48, [], "labelled queens"),
        (4, [(1, 3, 0, 2), (2, 0, 3, 1)] * 24, [], "labelled queens"),
        (8, 12, [], "symmetry class"),
        (8, list(solutions(8, "backtrack", unique=True)), [], "symmetry class"),
        (8, 46, [], "mirror half"),
        (8, EIGHT[:46], [], "mirror half"),
        (7, [p for p in solutions(7, "backtrack") if p[0] <= 3], [], "mirror half"),
        (19, 4968057848 - 2**32, [], "32-bit"),
        (22, 2691008701644 % 2**32 - 2**32, [], "32-bit"),
        (8, 92, ["--place", "a1"], "ignores the given queens"),
        (8, EIGHT, ["--block", "0:1"], "ignores the blocked cells"),
        (5, [(2, 0, 3, 1, 4), (3, 0, 2, 4, 1)], ["--place", "0:1"], "rows and columns swapped"),
    ],
)
def test_mistakes_are_named(judge, n, output, options, mistake):
    result = judge(n, output, *options)
    assert result.status == 1
    assert mistake in result.out.partition(MATCH)[2]


def test_fourteen_boards_hold_four_invalid_ones(judge):
    assert "gave 4 invalid solutions" in judge(5, neighbours_only(5)).out


@pytest.mark.parametrize(
    ("n", "output"),
    [
        (5, 15),
        (5, [*neighbours_only(5)[1:], (0, 1, 2, 3, 4)]),
        (5, [*neighbours_only(5)[1:], neighbours_only(5)[1]]),
        (8, EIGHT[:12]),
        (8, EIGHT[:23] + EIGHT[-23:]),
        (4, [(1, 3, 0, 2)] * 25 + [(2, 0, 3, 1)] * 23),
        (19, 673090553),
    ],
)
def test_a_near_match_gets_no_diagnosis(judge, n, output):
    result = judge(n, output)
    assert result.status == 1
    assert MATCH not in result.out


@pytest.mark.parametrize("rules", WEAK_CHECKS.values())
def test_weak_checks_count_what_a_filter_finds(rules):
    board = Board(5, [(3, 1)], [(0, 2), (1, 4)])

    def allowed(p):
        for one, other in combinations(range(5), 2):
            slopes = rules.everywhere + (rules.next_row if other == one + 1 else ())
            if any(p[one] + slope * one == p[other] + slope * other for slope in slopes):
                return False
        return p[3] == 1 and p[0] != 2 and p[1] != 4

    assert rules.count(board) == sum(map(allowed, product(range(5), repeat=5))) > 0


@pytest.mark.parametrize(
    ("n", "output", "options", "status"),
    [
        (1, "No solution", [], 1),
        (1, "", [], 3),
        (1, "", ["--task", "all"], 1),
        (3, "", ["--task", "all"], 0),
        (1, "1", [], 0),
        (1, "0", ["--task", "count"], 1),
        (1, "0", ["--block", "a1"], 0),
        (0, "1", [], 0),
        (3, "No solution", [], 0),
        (3, "", ["--task", "first"], 3),
        (6, "0", ["--place", "a1"], 0),
        (8, "4", ["--place", "a1"], 0),
        (26, 22317699616364044, [], 0),
        (26, 22317699616364045, [], 1),
        (28, 5, [], 3),
        (8, EIGHT[:1], ["--task", "first"], 0),
        (8, EIGHT[-1:], ["--task", "first"], 0),
        (8, EIGHT[:1], [], 1),
        (8, [tuple(range(8))], ["--task", "first"], 1),
        (8, "No solution", ["--task", "first"], 1),
        (1000, "No solution", [], 1),
        (101, [tuple(2 * row % 101 for row in range(101))], [], 0),
        (8, 92, ["--task", "all"], 2),
        (8, 12, ["--unique"], 0),
        (8, EIGHT[:12], ["--unique"], 1),
        (4, 48, ["--labelled"], 0),
        (4, [(1, 3, 0, 2), (2, 0, 3, 1)] * 24, ["--labelled"], 0),
        (4, [(1, 3, 0, 2), (2, 0, 3, 1)], ["--labelled"], 1),
        (4, "1 3 0 2\n2 0 3 1\nTotal: 3", [], 1),
        (4, "1 3 0 2\n2 0 3 1\nTotal solutions for 4x4 board: 3", [], 1),
        (8, "8 91", [], 1),
        (3, '{"Q0": 0, "Q1": 1, "Q2": 2}', [], 1),
        (2, "2 0", [], 0),
        (4, "1 3 0 2\n2 0 3 1\nNo solution", [], 2),
        (4, "1 3 0 2\nTotal: 2", ["--task", "count"], 0),
        (4, "2 4 1 3\n3 1 4 2", ["--base", "0"], 1),
        (4, "1 3 0 2", ["--format", "gird"], 2),
        (5, [(2, 0, 3, 1, 4), (3, 0, 2, 4, 1)], ["--place", "0:1", "--transposed"], 0),
        (4, "s SATISFIABLE\nv 2 8 9 15 0", [], 0),
        (4, "s UNSATISFIABLE", [], 1),
        (4, "s UNKNOWN", [], 3),
        (3, "s UNKNOWN", [], 3),
        (5, "q = [1, 3, 5, 2, 4];\n----------\nq = [1, 4, 2, 5, 3];\n----------\n", [], 3),
        (5, "q = [1, 3, 5, 2, 4];\n----------\nq = [1, 2, 3, 4, 5];\n----------\n", [], 1),
        (5, "q = [1, 3, 5, 2, 4];\n----------\n==========\n", [], 1),
    ],
)
def test_exit_statuses(judge, n, output, options, status):
    assert judge(n, output, *options).status == status


@pytest.mark.parametrize("format", Format)
@pytest.mark.parametrize(
    "board", [[0], [1], [2], [4, "--labelled"], [5, "--block", "0:1"], [5, "--unique"]], ids=str
)
def test_whatever_solve_writes_is_accepted(cli, judge, format, board):
    written = cli("solve", *board, "--format", format)
    if format not in ("leetcode", "fen", "lizards") or board[-1] != "--labelled":
        assert judge(board[0], written.out, *board[1:], "--task", "all").status == 0


def test_pepcoding_needs_every_labelling(cli, judge):
    text = cli("solve", 4, "--format", "pepcoding").out
    assert "48 labelled solutions" in judge(4, text.replace("\t", "  ")).out
    first, second, rest = text.split("\n\n", 2)
    result = judge(4, "\n\n".join([second, second, rest]))
    assert result.status == 1
    assert "gave 1 repeated labelled solution" in result.out
    assert "(1 3 0 2) missing with the labels q1 q2 q3 q4" in result.out
    assert judge(4, first, "--task", "first").status == 0


def test_unreadable_output_is_one_line_with_its_number(judge):
    result = judge(4, "1 3 0 2\n2 0 ?\a 1\n")
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert "output.txt, line 2: cannot tell" in result.err
    assert "\a" not in result.err


def test_a_file_that_cannot_be_read(cli, tmp_path):
    for path in tmp_path, tmp_path / "absent.txt":
        result = cli("judge", 4, path)
        assert (result.status, "cannot read" in result.err) == (2, True)


def test_a_full_disk_is_inconclusive(judge, monkeypatch):
    class Full(io.BytesIO):
        def write(self, data):
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **_: Full())
    monkeypatch.setattr(submission, "SolutionSet", lambda b, rejects: SolutionSet(b, 64, rejects))
    result = judge(8, EIGHT)
    assert result.status == 3
    assert "Inconclusive: cannot keep solutions in a temporary file (No space left" in result.out


@pytest.mark.parametrize(
    ("line", "status"), [(b"1 3 0 2\n", 3), (b"0 1 2 3\n", 1), (b"1 3 0 2\n" * 2, 1)]
)
def test_a_pipe_that_never_ends_is_timed_out(line, status):
    command = [sys.executable, "-m", "nqsolve", "judge", "4", "--timeout", "0.5"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(line)
        process.stdin.flush()
        assert b"the time ran out before the output ended" in process.stdout.read()
        assert process.wait() == status


@pytest.mark.parametrize(
    ("line", "options", "status", "finding"),
    [
        ("1 3 0 2", [], 1, "repeated solutions"),
        ("0 1 2 3", [], 1, "invalid solutions"),
        ("1 3 0 2", ["--labelled"], 1, "more than 4! times"),
        ("1 3 0 2", ["--task", "first"], 3, "Inconclusive"),
    ],
)
def test_a_flood_is_cut_short(judge, line, options, status, finding):
    result = judge(4, f"{line}\n" * 300_000, *options)
    assert (result.status, finding in result.out) == (status, True)
    assert "the rest was not read" in " ".join(result.out.split())


def test_labelled_output_is_no_flood(judge):
    result = judge(7, [p for p in solutions(7, "backtrack") for _ in range(5040)])
    assert "labelled queens" in result.out.partition(MATCH)[2]


@pytest.mark.parametrize(
    ("target", "name", "command"),
    [("dimacs", "model.cnf", ["cadical"]), ("minizinc", "model.mzn", ["minizinc", "-a"])],
)
@pytest.mark.parametrize("board", [[6, "--block", "0:1"], [6, "--place", "a1"]], ids=str)
def test_real_solvers_output(cli, judge, tmp_path, target, name, command, board):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    (tmp_path / name).write_text(cli("export", *board, "--to", target).out)
    output = subprocess.run([*command, tmp_path / name], capture_output=True, text=True).stdout
    assert output
    assert judge(board[0], output, *board[1:]).status == 0


@pytest.mark.parametrize("task", ["all", "first"])
def test_a_count_where_boards_were_expected_is_a_result_and_stops_no_marking(cli, tmp_path, task):
    assert nqsolve.judge(4, "Total: 2", task=task).status == "unreadable"
    assert nqsolve.judge(4, 2, task=task).status == "unreadable"
    (output := tmp_path / "out.txt").write_text("Total: 2")
    result = cli("judge", 4, output, "--task", task)
    assert result.status == 2
    assert f"out.txt: expected solutions for --task {task}, found a count of 2" in result.err
    assert (
        json.loads(cli("judge", 4, output, "--task", task, "--json").out)["status"] == "unreadable"
    )
