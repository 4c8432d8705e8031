"""No format and no gate shows an interrupted, partly finished or wrong run as fine."""

import csv
from dataclasses import replace

import pytest
from junitparser import JUnitXml
from report_samples import TIMED_OUT, comparison, result, runs, save, sizes, timed

import nqsolve
from nqsolve import Board, Complete, Failed


def interrupted(study, path):
    """Its record, without the last board's verdict."""
    lines = save(study, path).read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:-1]))
    return nqsolve.load(path)


def two_sizes(*names):
    boards = (4, 2), (5, 10)
    own = ((n, [runs(name, Complete(count), 1)[0] for name in names]) for n, count in boards)
    return comparison([result(Board(n), each) for n, each in own])


def as_programs(study):
    infos = tuple(replace(info, program=True) for info in study.header.backends)
    return replace(study, header=replace(study.header, backends=infos))


@pytest.mark.parametrize("suffix", [".html", ".md", ".tex", ".xml"])
def test_a_report_says_that_the_comparison_was_interrupted(render, tmp_path, suffix):
    warning = "Incomplete: the comparison was interrupted"
    assert warning in render(suffix, interrupted(two_sizes("a"), tmp_path / "cut"))
    assert warning not in render(suffix, two_sizes("a"))


def test_an_interrupted_comparison_is_an_error_in_junit(tmp_path):
    interrupted(two_sizes("a"), tmp_path / "cut").write_report(tmp_path / "r.xml")
    assert JUnitXml.fromfile(str(tmp_path / "r.xml")).errors == 1


@pytest.mark.parametrize("kind", ["slower", "unsolved", "different"])
def test_an_interrupted_record_fails_the_gate(tmp_path, kind):
    whole, cut = two_sizes("a"), interrupted(two_sizes("a"), tmp_path / "cut")
    with pytest.raises(AssertionError, match="newer comparison was interrupted"):
        cut.require_no_regression(whole, kind)
    with pytest.raises(AssertionError, match="older comparison was interrupted"):
        whole.require_no_regression(cut, kind)


def test_a_newer_record_that_lacks_results_is_not_good_news(render):
    before = timed(a=[1, 2], b=[1, 2])
    assert '<p class="good">From' in render(".html", before, before)
    assert '<p class="unsure">Worse' in render(".html", before, timed(a=[1, 2]))


@pytest.mark.parametrize("boards", [[4], [4, 5]])
@pytest.mark.parametrize("suffix", ["terminal", ".md", ".tex"])
def test_a_time_that_leaves_out_a_repeat_says_so(render, suffix, boards):
    own = runs("a", Complete(2), 1) + runs("a", TIMED_OUT, 9)
    assert "(1 of 2 runs)" in render(suffix, comparison([result(Board(n), own) for n in boards]))


def test_a_table_for_a_paper_names_a_disagreement(render):
    assert r"Disagreement on 1 of 6 boards: \texttt{faulty}" in render(".tex", sizes())


def test_a_program_that_crashed_in_one_repeat_has_not_passed(render):
    own = runs("a", Complete(2), 1, 1) + runs("b", Complete(2), 1) + runs("b", Failed("boom"), 1)
    study = as_programs(comparison([result(Board(4), own)]))
    assert "1 of 2 programs passed every board" in str(study)
    rows = list(csv.DictReader(render(".csv", study).splitlines()))
    assert (rows[3]["check"], rows[3]["reason"], rows[3]["seconds"]) == ("crashed", "boom", "")


def test_a_program_has_not_passed_a_board_that_it_never_ran():
    study = as_programs(two_sizes("a", "b"))
    first, last = study.boards
    study = replace(study, boards=(first, replace(last, runs=last.runs[:1])))
    assert "1 of 2 programs passed every board" in str(study)


def test_a_crash_stays_in_a_table_that_is_cut(render):
    fine = runs("a", Complete(92), 1) + runs("b", Complete(92), 1)
    crash = runs("a", Complete(92), 0.1) + runs("b", Failed("boom"), 1)
    results = [result(Board(8), fine, name=f"b{k}") for k in range(200)]
    study = comparison([*results, result(Board(8), crash, name="last")])
    assert "| `last` | `b` |" in render(".md", study)


def test_the_report_command_mentions_a_crash(cli, tmp_path):
    own = runs("a", Complete(2), 1) + runs("b", Failed("boom"), 1)
    record = save(comparison([result(Board(4), own)]), tmp_path / "runs")
    assert "Failed: b crashed" in cli("report", record, "-o", tmp_path / "r.csv").err
