"""A class as it was handed in, and what its students get back."""

import csv
import io
import json
import re
import zipfile

import pytest

import nqsolve
from nqsolve import InputError
from nqsolve.comparisons.crosscheck.programs.commands import programs_of
from nqsolve.comparisons.report.analysis.marks import marks_of, students_of

SOLVE = """
from itertools import permutations
def solve(n):
    pairs = [(a, b) for a in range(n) for b in range(a)]
    return [p for p in permutations(range(n)) if all(abs(p[a] - p[b]) != a - b for a, b in pairs)]
def show(n):
    for p in solve(n): print(*(" ".join(".Q"[c == q] for c in range(n)) for q in p), "", sep="\\n")
    print("Total solutions:", len(solve(n)))
"""
RIGHT = SOLVE + "show(int(input()))"
ONE_DIAGONAL = RIGHT.replace("abs(", "(")
# Valid in C, C++ and, once `int` is changed, in Java and JavaScript.
COUNT = """
int go(int n, int row, int a, int b, int c) {
    if (row == n) return 1;
    int total = 0;
    for (int bit = 1; bit < 1 << n; bit *= 2)
        if (((a | b | c) & bit) == 0) total += go(n, row + 1, a | bit, (b | bit) * 2, (c | bit) >> 1);
    return total;
}
"""  # noqa: E501
JS_COUNT = re.sub(r"int (total|bit)", r"let \1", COUNT).replace("int go", "function go")
JS_COUNT = JS_COUNT.replace("int ", "")


@pytest.fixture
def hand_in(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(files):
        for name, code in files.items():
            (path := tmp_path / "work" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(code.encode() if isinstance(code, str) else code)

    return save


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


def rows(boards="4..5", each="work", **options):
    marks = marks_of(nqsolve.compare(boards, [], each=each, **options))
    return {mark.student: f"{mark.score} {mark.note}".strip() for mark in marks}


def test_each_way_of_taking_n(hand_in):
    ways = {
        "argument": "import sys; show(int(sys.argv[1])); input('Press Enter')",
        "prompt": "show(int(input('How many queens (1-12)? '))); input('Press Enter to close')",
        "default": "import sys; show(int(sys.argv[1]) if sys.argv[1:] else 4)",
        "lines": "import sys\nfor line in sys.stdin: show(int(line))",
        "cases": "for _ in range(int(input())): show(int(input()))",
        "again": "while True: show(int(input('Size? ')))",
        "status": "show(int(input())); exit(1)",
    }
    hand_in({f"{name}.py": SOLVE + code for name, code in ways.items()})
    assert rows() == dict.fromkeys(ways, "2 of 2")


def test_a_padded_list_is_no_sign_of_a_hard_coded_size(hand_in):
    hand_in(
        {
            "a.py": SOLVE
            + "n = int(input())\nfor p in solve(n): print(*[*(c + 1 for c in p), 0][:5])"
        }
    )
    assert "solves only" not in rows()["a"]


def test_a_board_that_was_not_run_or_not_read_is_not_failed(hand_in):
    hand_in(
        {
            "fixed.py": SOLVE + "show(5)",
            "counts.py": SOLVE + "N = 4\nprint(len(solve(N)) + 2)",  # right for n = 6
            "declines.py": SOLVE
            + "n = int(input())\nassert n > 3, 'n must be at least 4'\nshow(n)",
            "denies.py": SOLVE + "n = int(input())\nshow(n) if n > 3 else print('No solution')",
            "essay.docx": "",
            "odd.py": "input(); print('1 3 0 2\\nQ Q ? 3 0 0')",
            "typo.py": "N = 4\nprint N",
        }
    )
    found = rows([1, 4, 5])
    assert found.pop("odd").startswith("not marked")
    assert found == {
        "typo": "0 of 3",
        "fixed": "1 of 1 it solves only n = 5",
        "counts": "0 of 1 it solves only n = 4",
        "declines": "2 of 2 it declines n < 4",
        "denies": "2 of 3",
        "essay": "not marked it holds no program in Python, C, C++, Java or JavaScript",
    }


@pytest.mark.slow
def test_a_hang_costs_only_its_own_size(hand_in):
    hand_in({"a.py": SOLVE + "import time\nn = int(input())\nshow(n) if n > 3 else time.sleep(9)"})
    assert rows("2..5", timeout=1) == {"a": "2 of 4"}


def test_a_method_is_called_unless_the_program_takes_n_itself(hand_in):
    pasted = """
class Solution:
    def solveNQueens(self, n: int) -> List[List[str]]:
        '''Input: n = 4'''
        print(deque([n]))
        return [["." * c + "Q" + "." * (n - 1 - c) for c in p] for p in solve(n)]
"""
    own = "\nprint(len(Solution().solveNQueens(int(input()))) + 1)"
    own = SOLVE + pasted.replace("List", "list").replace("print(deque", "(list") + own
    hand_in(
        {
            "pasted.py": SOLVE + pasted,
            "own.py": own,
            "idle.py": SOLVE
            + pasted.replace("List", "list").replace("deque", "list")
            + "prompt = 0",
        }
    )
    assert rows() == {"pasted": "2 of 2", "own": "0 of 2", "idle": "2 of 2"}


@pytest.mark.slow
def test_every_language(hand_in):
    method = "int totalNQueens(int n) { return go(n, 0, 0, 0, 0); }"
    java_main = """public static void main(String[] a) {
        System.out.println(new Counter().go(new java.util.Scanner(System.in).nextInt(), 0, 0, 0, 0));
    }"""  # noqa: E501
    c_main = 'void main() { int n; scanf("%d", &n); printf("%d", go(n, 0, 0, 0, 0)); getch(); }'
    four = '{{".Q..", "...Q", "Q...", "..Q."}, {"..Q.", "Q...", "...Q", ".Q.."}}'
    right = {
        "a.c": COUNT + c_main,
        "b/main.cpp": '#include <conio.h>\n#include "go.h"\n' + c_main,
        "b/go.h": "int go(int, int, int, int, int);",
        "b/go.cpp": COUNT.encode("utf-16"),
        "l.c": COUNT + 'int main(int k, char **v) { printf("%d", go(atoi(v[1]), 0, 0, 0, 0)); }',
        "c.cpp": f"class Solution {{ vector<int> v; public: {COUNT} {method} }};",
        "d.java": f"class Solution {{ List<String> v; {COUNT} public {method} }}",
        "e/src/renamed.java": f"package hw; public class App {{ {java_main} }}",
        "e/src/Counter.java": f"package hw; class Counter {{ {COUNT} }} // é".encode("cp1252"),
        "e/src/Old.java": "does not compile",
        "f.js": JS_COUNT + "var totalNQueens = function(n) { return go(n, 0, 0, 0, 0); };",
        "g.js": JS_COUNT + "console.log(go(+require('fs').readFileSync('/dev/stdin'), 0, 0, 0, 0))",
    }  # fmt: skip
    lists = {
        "h.cpp": "class Solution { public: vector<vector<string>> solveNQueens(int n) {"
        f" return {four}; }} }};",
        "i.java": "class Solution { public List<List<String>> solveNQueens(int n) { return "
        + four.replace("{", "List.of(").replace("}", ")")
        + "; } }",
        "j.js": f"function solveNQueens(n) {{ return {four.replace('{', '[').replace('}', ']')} }}",
    }
    hand_in({**right, "k.c": "int main() { return x; }"})
    assert rows() == {**dict.fromkeys("abcdefgl", "2 of 2"), "k": "0 of 2"}
    hand_in(lists)
    assert rows(4, "work/[h-j].*") == dict.fromkeys("hij", "1 of 1")


def test_a_missing_compiler_is_the_marker_s_error(hand_in, monkeypatch):
    hand_in({"a.py": RIGHT, "b.java": "class B {}"})
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="1 Java submission: javac is not installed"):
        programs_of((), "work")


@pytest.mark.parametrize(
    ("files", "students"),
    [
        (["ada_11_501_main-1.py", "ada_11_502_go.py", "bo_LATE_12_503_q.py"], "ada_11 bo_LATE_12"),
        (
            ["Ada_1_assignsubmission_file_/main.py", "Ada_1_assignsubmission_file_/go.py", "b.py"],
            "Ada_1 b",
        ),
        (["hw/ada/main.py", "hw/ada/go.py", "hw/b.py", "__MACOSX/hw/._b.py"], "ada b"),
        (
            [f"HW 1_ada_attempt_2026-01-02-03-04-05{x}" for x in ("_main.py", "_go.py", ".txt")],
            "ada",
        ),
    ],
    ids=["Canvas", "Moodle", "a folder", "Blackboard"],
)
def test_a_course_site_s_zip(hand_in, files, students):
    hand_in({"all.zip": zipped(dict.fromkeys(files, ""))})
    programs = programs_of((), "work/all.zip")
    assert students_of([program.name for program in programs]) == students.split()
    assert set(programs[0].submission.files) == {"main.py", "go.py"}


def test_a_student_s_folder_or_zip_and_one_that_cannot_be_used(hand_in, tmp_path):
    project = {"hw/go.py": SOLVE, "hw/run.py": "from go import *\nshow(int(input()))"}
    project |= {"hw/test_go.py": "import go\nprint('ok')"}
    hand_in({f"ada/{name}": code for name, code in project.items()})
    hand_in({"bo.zip": zipped({**project, "../out.py": ""}), "cy.zip": "PK", "marks.csv": ""})
    (tmp_path / "work/di.py").symlink_to("ada/hw/run.py")
    assert rows() == {
        "ada": "2 of 2",
        "bo": "2 of 2",
        "cy": "not marked it cannot be read: File is not a zip file",
        "di": "not marked it is a link, and links are not followed",
    }


def test_a_helper_is_allowed_or_lies_in_the_student_s_own_folder(hand_in):
    using = "from {} import *\nshow(int(input()))".format
    hand_in({"a.py": using("given"), "given.py": SOLVE})
    assert rows(4, allow="work/given.py") == {"a": "1 of 1"}
    hand_in({"b/q.py": using("parts.go"), "b/parts/go.py": SOLVE, "c/q.py": using("given")})
    assert rows(4, "work/*/q.py") == {"b": "1 of 1", "c": "0 of 1"}
    assert rows(4, "work/c/q.py", allow="work/given.py") == {"q": "1 of 1"}


@pytest.mark.parametrize("kept", ["work/a/README.md", "table.csv"])
def test_no_report_replaces_a_file_that_a_student_handed_in_or_may_read(hand_in, cli, kept):
    hand_in({"a/q.py": RIGHT, "a/README.md": "mine", "../table.csv": "1"})
    result = cli("compare", 4, "--each", "work", "--allow", "table.csv", "--report", kept)
    assert (result.status, "is an input" in result.err) == (2, True)


def test_students_have_different_names():
    assert students_of(["ada/q.py", "bo/q.c"]) == ["ada", "bo"]
    assert students_of(["a.py", "A.c", "x/y.py", "x-y.py"]) == ["a.py", "A.c", "x-y", "x-y-2"]


def test_everyone_s_fault_is_drawn_and_a_page_names_nobody_else(hand_in, cli, tmp_path):
    wrong = [f"wrong{i}" for i in range(7)]
    hand_in({"=right.py": RIGHT, "crash.py": "input(); raise OSError('<b>')"})
    hand_in({f"{name}.py": ONE_DIAGONAL for name in wrong})
    reports = "--report", "marks.html", "--report", "marks.csv", "--feedback", "back"
    result = cli("compare", 5, "-b", "backtrack", "--each", "work", *reports)
    assert (result.status, result.out.splitlines()[-1][:16]) == (1, "1 of 9 programs ")
    page = (tmp_path / "marks.html").read_text()
    parts = re.split(r'<h3 id="(program-\d+)">', page)[1:]
    assert parts[::2] == re.findall(r'href="#(program-\d+)"', page)
    assert ["<svg" in part for part in parts[1::2]].count(True) == 8
    assert not re.search("(?i)fastest|(?<!font-)famil|<b>", page)
    for name in wrong:
        own = (tmp_path / "back" / f"{name}.html").read_text()
        assert set(re.findall(r"wrong\d|crash|=right", own)) == {name}
        assert "<svg" in own and "checks only one diagonal direction" in own
    book = list(csv.DictReader((tmp_path / "marks.csv").read_text().splitlines()))
    assert len(book) == 9
    assert {"'=right": "1", "wrong0": "0"}.items() <= {
        row["student"]: row["boards_passed"] for row in book
    }.items()


def test_gradescope_gets_one_submission(hand_in, cli, tmp_path):
    hand_in({"a.py": ONE_DIAGONAL})
    words = "compare", 1, 4, "-b", "backtrack", "--each", "work"
    assert cli(*words, "--report", "results.json").status == 1
    results = json.loads((tmp_path / "results.json").read_text())
    tests = [(t["name"], t["score"], t["max_score"], t["status"]) for t in results["tests"]]
    assert (results["score"], tests) == (1, [("n = 1", 1, 1, "passed"), ("n = 4", 0, 1, "failed")])
    assert "[Q]" in results["tests"][1]["output"]
    hand_in({"b/q.py": RIGHT})
    assert "for one submission and not 2" in cli(*words, "--report", "results.json").err
    assert "names a submission" in cli(*words, "--feedback", "work/b").err
