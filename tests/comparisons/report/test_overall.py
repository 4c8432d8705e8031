"""The banner, the last line and the exit status come from one verdict."""

import re
import sys
from pathlib import Path

import pytest

PYTHON = Path(sys.executable).as_posix()


@pytest.fixture
def compare(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(code, *words):
        Path("p.py").write_text(code)
        program = f"{PYTHON} -S p.py {{n}}"
        return cli(
            "compare", 4, "--task", "count", "-b", "backtrack", "--external", program, *words
        )

    return run


def banner(path):
    return re.search(r'<p class="(good|bad|unsure)">', Path(path).read_text("utf-8"))[1]


def test_a_program_that_hangs_is_not_green(compare):
    reports = "--report", "r.html", "--report", "r.csv"
    result = compare("import time; time.sleep(60)", "--timeout", 0.3, *reports)
    assert result.status == 3 and result.out.splitlines()[-1].startswith("Inconclusive")
    assert banner("r.html") == "unsure" and Path("r.csv").exists()


def test_a_change_report_is_green_for_a_repair_and_red_for_wrong_in_both(cli, compare):
    assert compare("print(3)", "--save", "wrong").status == 1
    assert compare("print(2)", "--save", "right").status == 0
    for records, status, tone, words in [
        (("wrong", "right"), 0, "good", "Repaired: 1"),
        (("wrong", "wrong"), 1, "bad", "Wrong in both: 1"),
        (("right", "wrong"), 1, "bad", "Different answer: 1"),
    ]:
        result = cli("report", *records, "--fail-on", "different,unsolved", "-o", "r.html")
        assert (result.status, banner("r.html")) == (status, tone)
        assert words in Path("r.html").read_text("utf-8")


def test_a_report_replaces_an_earlier_report_but_no_input(cli, compare):
    Path("boards").mkdir()
    Path("boards/a.csv").write_text(".,.,.,.\n" * 4)
    words = "compare", "boards", "-b", "backtrack", "--report"
    assert [cli(*words, "boards/out.csv").status for _ in range(2)] == [0, 0]
    assert "is an input" in cli(*words, "boards/a.csv").err
