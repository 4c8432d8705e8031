import json
import shlex
import sys

import pytest

import nqsolve
from nqsolve.cli.compare_options import parse_memory
from nqsolve.cli.output.progress import ProgressBar

TWO = "-b", "backtrack,constraint"


def test_the_default_backends_agree(cli):
    result = cli("compare", "0..6")
    assert result.status == 0
    assert result.out.split()[:5] == ["board", "backtrack", "cpsat", "constraint", "verdict"]
    assert "agree on 10 solutions" in result.out
    assert result.out.endswith("All 7 boards agree on sets.\n")


def test_json_has_everything_with_counts_as_strings(cli):
    result = cli("compare", 8, "--place", "b4,d5", *TWO, "--json")
    (board,) = json.loads(result.out)["boards"]
    assert board["queens"] == [[3, 3], [4, 1]]
    assert board["verdict"]["count"] == "2"
    assert len({run["fingerprint"] for run in board["runs"] if run["sound"]}) == 1


def test_an_unconfirmed_board_exits_3_and_shows_no_time(cli):
    result = cli("compare", 8, "--place", "a1", "-b", "backtrack")
    assert result.status == 3
    assert "unconfirmed" in result.out
    assert " ms" not in result.out


def test_cpsat_loses_boards_when_presolve_may_drop_them(cli):
    lossy = "cpsat:keep_all_feasible_solutions_in_presolve=false"
    result = cli("compare", 8, "-b", "backtrack", "-b", lossy)
    assert result.status == 1
    assert f"{lossy} lacks" in result.out


def test_skipping_applies_to_first_on_request(cli):
    sleeper = shlex.join([sys.executable, "-S", "-c", "import time; time.sleep(60)"])
    words = "compare", "4..5", "-b", "backtrack", "--external", sleeper, "--task", "first"
    assert "skipped" not in cli(*words, "--timeout", 0.2).out
    assert "it timed out at n = 4" in cli(*words, "--timeout", 0.2, "--skip-after", 1).out


def test_a_malformed_file_is_named_and_the_others_run(cli, tmp_path):
    (tmp_path / "good.param").write_text("letting n = 4\nletting blocks = [[1,2]]")
    (tmp_path / "bad.param").write_text("letting n = 4\nletting blocks = [[1,9]]")
    (tmp_path / "README.md").write_text("Two boards.")
    result = cli("compare", tmp_path, *TWO)
    assert result.status == 2
    assert "agree on 1 solution," in result.out
    assert "bad.param" in result.err
    assert "Passed over 1 file" in result.err
    assert cli("compare", tmp_path, *TWO, "--match", "good*").status == 0


def test_a_report_names_a_malformed_file_until_it_is_mended(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.param").write_text("letting n = 4\nletting blocks = [[1,2]]")
    (tmp_path / "bad.param").write_text("letting n = 4\nletting blocks = [[1,9]]")

    def reports_after(*boards):
        cli("compare", *boards, "-b", "backtrack", "--save", "r.jsonl", "--report", "now.md")
        cli("report", "r.jsonl", "-o", "later.md")
        texts = [(tmp_path / name).read_text() for name in ("now.md", "later.md")]
        return ["could not be read: `bad.param" in text for text in texts]

    assert reports_after("good.param", "bad.param") == [True, True]
    assert reports_after("good.param") == [False, True]
    (tmp_path / "bad.param").write_text("letting n = 4\nletting blocks = [[1,3]]")
    assert reports_after("good.param", "bad.param") == [False, False]


def test_published_verdicts_confirm_convict_and_can_be_wrong(cli, tmp_path):
    board, verdicts = tmp_path / "diag-4-4-1.param", tmp_path / "verdicts.csv"
    board.write_text("n = 4\nnumdiags = 3\ndiags = [[0, 1], [1, 1], [2, 1]]")
    words = "compare", board, "--diagonals", "1..3", "-b", "backtrack", "--task", "first"

    def score(*answers):
        rows = "".join(f"4,{d},1,{answer}\n" for d, answer in enumerate(answers, 1))
        verdicts.write_text("n,diagonals,seed,solvable\n" + rows)
        return cli(*words, "--expect", verdicts)

    assert (result := score(1, 0, 0)).status == 0
    assert "3 of 3 matched, 0 contradicted" in result.out
    assert (result := score(0, 0, 1)).status == 1
    assert "the published verdict says that there is no solution, but there is one" in result.out
    assert "backtrack finds no solution, but the published verdict is solvable" in result.out
    assert "1 of 3 matched, 2 contradicted" in result.out


def test_a_published_archive_matches_its_verdicts(cli, corpus):
    folder = corpus / "excluded-diagonals"
    words = folder / "diag-10.tar.gz", "--match", "*-4-1?.param", "--diagonals", "1..8"
    result = cli("compare", *words, *TWO, "--task", "first", "--expect", folder / "verdicts.csv.gz")
    assert result.status == 0
    assert "80 of 80 matched" in result.out


def test_ctrl_c_keeps_the_finished_boards_and_the_command_carries_on(cli, tmp_path, monkeypatch):
    record, report = tmp_path / "runs.jsonl", tmp_path / "report.csv"
    words = "compare", "4..6", "-b", "backtrack", "--save", record, "--report", report

    def interrupted(self, activity):
        if activity == "backtrack on 6":
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(ProgressBar, "show", interrupted)
        result = cli(*words)
    assert (result.status, report.exists()) == (130, False)
    assert "after 2 of 3 boards" in result.err
    result = cli(*words)
    assert (result.status, report.exists()) == (0, True)
    assert "Took 2 finished boards" in result.err
    assert nqsolve.load(record).header.command == "nqsolve compare 4..6 -b backtrack"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-b", "cpsta"], "did you mean cpsat"),
        (["-b", "backtrack:depth=2"], "no option 'depth'"),
        (["-b", ","], "from 1 to 10,064 solvers"),
        (["--memory", "lots"], "500MB"),
        (["--repeat", "99999"], "from 1 to 10,000"),
        (["--report", "report.docx"], ".html"),
        (["--external", "no-such-program {n}"], "no-such-program"),
        (["--external", "python 'x"], "closing quotation"),
        (["--external", "python x | sort"], "no shell"),
        (["--place", "a1", "--expect", "verdicts.csv"], "--place"),
    ],
)
def test_bad_usage_is_refused_before_anything_is_written(cli, tmp_path, words, cause):
    result = cli("compare", 4, "--save", tmp_path / "runs.jsonl", *words)
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert cause in result.err
    assert not list(tmp_path.iterdir())


def test_memory_sizes():
    assert list(map(parse_memory, ["500", "1.5 GB", "2g", "1MiB"])) == [5e8, 1.5e9, 2e9, 2**20]


def test_a_comparison_prints_and_draws_itself():
    comparison = nqsolve.compare(range(4, 6), backends=["backtrack"])
    assert "agree on 10 solutions" in str(comparison)
    assert "<table" in comparison._repr_html_()


@pytest.mark.parametrize("arguments", [{"task": "most"}, {"timeout": -1}, {"backends": [3]}])
def test_the_function_refuses_bad_arguments(arguments):
    with pytest.raises(nqsolve.InputError):
        nqsolve.compare(4, **arguments)
