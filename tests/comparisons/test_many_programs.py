"""A class of programs, none of which may change another's result."""

import csv
import json
import shlex
import sys
from pathlib import Path

import pytest

import nqsolve
from nqsolve import Board

RUN_EACH = f"{shlex.quote(sys.executable)} -S {{each}}"
BLOCKED = Board(5, blocked=[(0, 0), (3, 1)])

# As in a contest, it reads blocked cells from standard input, and knows nothing of givens.
COUNTER = """
import sys
grid = sys.stdin.read().split()
assert "Q" not in "".join(grid)
def count(above):
    r = len(above)
    if r == len(grid): return 1
    free = [c for c in range(len(grid)) if grid[ROW][c] != "*"]
    return sum(count([*above, c]) for c in free
               if all(abs(c - x) not in (0, r - i) for i, x in enumerate(above)))
print(count([]))
"""
RIGHT, WRONG = COUNTER.replace("ROW", "r"), COUNTER.replace("ROW", "min(r, 3)")
BLIND = RIGHT.replace('!= "*"', "")


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(**programs):
        for name, code in programs.items():
            (tmp_path / f"{name}.py").write_text(code)

    return save


def marked(board, backends="backtrack", command=" < {file}", **options):
    comparison = nqsolve.compare(
        board, backends, each="*.py", external=RUN_EACH + command, **options
    )
    return comparison.boards[0].verdict


def test_only_the_wrong_counter_is_wrong_and_none_is_handed_a_given(hand_in):
    hand_in(right=RIGHT, wrong=WRONG, twin=WRONG, blind=BLIND)
    verdict = marked(BLOCKED, task="count")
    assert verdict.between == ("backtrack", "right.py")
    findings = {finding.backend: finding for finding in verdict.findings}
    assert findings.keys() == {"wrong.py", "twin.py", "blind.py"}
    assert all(f.convicts and f.tried.added == "blocked" for f in findings.values())
    assert "with more blocked cells" in findings["wrong.py"].message
    assert "ignores the blocked cells" in [m.text for m in findings["blind.py"].mistakes]


def test_a_count_that_cannot_be_followed_is_no_doubt_on_a_classmate(hand_in):
    hand_in(right=RIGHT, odd="import sys; assert sys.stdin.read().count('*') == 2; print(99)")
    verdict = marked(BLOCKED, task="count")
    assert verdict.between == ("backtrack", "right.py")
    assert [(f.backend, f.convicts) for f in verdict.findings] == [("odd.py", False)]
    verdict = marked(BLOCKED, ["backtrack", "constraint"], task="count")
    assert [(f.backend, f.convicts) for f in verdict.findings] == [("odd.py", True)]


@pytest.mark.parametrize("backends", [[], ["formula"]], ids=["no backend", "skipped backend"])
def test_programs_given_one_by_one_check_each_other_if_no_backend_can(hand_in, backends):
    hand_in(right=RIGHT, twin=RIGHT, wrong=WRONG)

    def verdict(*names):
        external = [RUN_EACH.format(each=f"{name}.py") + " < {file}" for name in names]
        return nqsolve.compare(BLOCKED, backends, task="count", external=external).boards[0].verdict

    agreed, differing = verdict("right", "twin"), verdict("right", "wrong")
    assert (agreed.status, agreed.count) == ("agree", nqsolve.count(BLOCKED))
    assert (differing.status, differing.between) == ("disagree", ())
    assert [finding.convicts for finding in differing.findings] == [False, False]


def test_two_wrong_programs_do_not_confirm_each_other_beside_a_backend(hand_in):
    hand_in(wrong=WRONG, twin=WRONG)
    external = [RUN_EACH.format(each=name) + " < {file}" for name in ("wrong.py", "twin.py")]
    verdict = (
        nqsolve.compare(BLOCKED, "backtrack", task="count", external=external).boards[0].verdict
    )
    assert {finding.backend for finding in verdict.findings} == {
        "external:wrong.py",
        "external:twin.py",
    }
    assert not {"external:wrong.py", "external:twin.py"} & {*verdict.between}


def test_classmates_never_confirm_each_other(hand_in):
    hand_in(wrong=WRONG, twin=WRONG)
    verdict = marked(BLOCKED, "formula", task="count")  # which is skipped
    assert (verdict.status, verdict.between) == ("inconclusive", ())


def test_a_program_spoils_only_its_own_files(hand_in):
    spoiler = "import os, sys; os.remove(sys.argv[1]); os.mkdir(sys.argv[1])"
    hand_in(a=spoiler, b=RIGHT.replace("sys.stdin", "open(sys.argv[1])"))
    assert "b.py" in marked(BLOCKED, command=" {file}").between


def test_silence_is_no_solution_only_from_a_program_that_lists(hand_in):
    hand_in(mute="", lister="if input() == '4': print('1 3 0 2\\n2 0 3 1')")
    assert marked(3, command="").between == ("backtrack", "lister.py")
    assert not marked(4, command="").findings
    assert marked(4, command="", task="all").findings[0].message.startswith("printed nothing")
    assert "mute.py" in marked(3, command="", task="all").between


def test_an_exit_status_is_ignored_only_on_request_and_with_an_answer(hand_in):
    hand_in(
        void="print(0); exit(7)",
        crash="1 / 0",
        killed="import os; print(0, flush=True); os.abort()",
    )
    assert marked(3, command="").between == ("backtrack",)
    assert marked(3, command="", ignore_exit_status=True).between == ("backtrack", "void.py")


def test_the_terminal_the_reports_and_the_record_have_each_mark(cli, hand_in, tmp_path):
    hand_in(
        right="print([2, 10][int(input()) - 4])", mute="", weak="print([7, 23][int(input()) - 4])"
    )
    words = "-b", "backtrack", "--each", "*.py", "--external", RUN_EACH
    result = cli("compare", "4..5", *words, "--report", "r.csv", "--save", "r.jsonl")
    rows = [" ".join(line.split()) for line in result.out.splitlines()[:4]]
    assert rows[0] == "program boards passed first fault likely cause"
    assert rows[1].startswith("mute.py 0 of 2 n = 4: gave up (it gives no answer")
    assert rows[2] == "right.py 2 of 2"
    assert rows[3].endswith("checks only one diagonal direction")
    assert "from a program that checks only one diagonal direction" in result.out
    marks = list(csv.DictReader((tmp_path / "r.csv").read_text().splitlines()))[:3]
    assert [(m["program"], m["boards_passed"]) for m in marks][1] == ("right.py", "2")
    assert cli("report", "r.jsonl", "-o", "r.md").status == 1
    page = (tmp_path / "r.md").read_text()
    assert page.split("\n## ")[1].startswith("Marks")
    assert "checks only one diagonal direction" in page.split("\n## ")[1]


def test_fuzz_goes_on_after_a_wrong_program_and_keeps_to_its_boards(cli, hand_in):
    sized = "\nassert len(grid) == 4"
    hand_in(a=BLIND + sized, b=RIGHT + sized)
    words = "-b", "backtrack", "--each", "*.py", "--external", RUN_EACH + " < {file}"
    result = cli(
        "fuzz", *words, "--size", 4, "--cells", "blocked", "--runs", 6, "--seed", 1, "--json"
    )
    fields = json.loads(result.out)
    (found,) = fields["counterexamples"]
    assert (result.status, fields["boards"], found["culprit"]) == (1, 6, "a.py")
    assert (found["board"]["n"], found["board"]["queens"]) == (4, [])
    replayed = cli(*shlex.split(found["replay"])[1:])
    assert (replayed.status, "b.py" in replayed.out) == (1, False)


def test_a_right_total_hides_no_invalid_board_in_a_later_run_or_a_cut_record(hand_in, tmp_path):
    hand_in(
        fickle="import os\nprint('1 3 0 2\\n2 0 3 1')\n"
        "if os.path.exists('ran'): print('0 1 2 3')\n"
        "open('ran', 'w').close(); print('Total: 2')"
    )
    fickle = RUN_EACH.format(each="fickle.py")

    def verdict_of(**options):
        return nqsolve.compare(4, "backtrack", external=fickle, **options).boards[0].verdict

    assert verdict_of(repeat=2).findings[0].fault == "invalid"
    record = tmp_path / "runs.jsonl"
    verdict = verdict_of(save=record)
    record.write_text("".join(record.read_text().splitlines(keepends=True)[:-1]))
    assert verdict_of(save=record) == verdict
    assert verdict.findings[0].fault == "invalid"


def test_one_board_where_all_were_expected_has_its_cause(hand_in):
    hand_in(one="print('1 3 0 2')", both="print('1 3 0 2\\n2 0 3 1')")
    rows = str(nqsolve.compare(4, "backtrack", each="*.py", external=RUN_EACH)).splitlines()
    assert rows[2].endswith("n = 4: lacks 1 solution  stops at its first solution")


def test_the_recorded_call_has_the_patterns_that_were_given(hand_in):
    hand_in(a="print(2)", b="print(2)")
    each, ignore = iter([Path("*.py")]), iter(["#"])
    comparison = nqsolve.compare(4, [], each=each, external=RUN_EACH, ignore=ignore)
    assert "each=['*.py'], ignore=['#']" in comparison.header.command


def test_no_solver_loses_its_place_to_a_namesake():
    names = ["a=formula", "a=local", "a#2=backtrack"]  # the first two are skipped
    (result,) = nqsolve.compare(4, names).boards
    assert [run.backend for run in result.runs] == ["a", "a#2", "a#2#2"]


def test_advice_on_unreadable_output_names_the_option_as_it_is_typed(cli, hand_in):
    hand_in(odd="print('1 3 0 2\\nQ Q ? 3')")
    (run,) = nqsolve.compare(4, [], each="*.py", external=RUN_EACH).boards[0].runs
    assert run.outcome.error.endswith("with `ignore`")
    result = cli("compare", 4, "-b", "formula", "--each", "*.py", "--external", RUN_EACH)
    assert "with --ignore" in " ".join(result.out.split())


def test_ignored_lines_are_not_read(hand_in):
    hand_in(chatty="print('Count: 9\\nCount: 2')")
    assert marked(4, command="").between == ("backtrack",)
    assert marked(4, command="", ignore="9").between == ("backtrack", "chatty.py")


def test_fuzz_takes_one_solution_or_one_of_each_class():
    assert nqsolve.fuzz("backtrack", task="first", runs=8, seed=1, max_size=5).status == "agree"
    assert nqsolve.fuzz("backtrack", unique=True, runs=12, seed=1, max_size=5).status == "agree"
    every = nqsolve.fuzz(
        external="sh -c 'echo 2'", backends="backtrack", unique=True, size=4, runs=1
    )
    assert every.status == "disagree"
