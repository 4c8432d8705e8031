"""Success as a measurement: a seed that gives up is counted, and is no fault."""

import re
from dataclasses import replace
from statistics import mean

import pytest

import nqsolve
from nqsolve.comparisons.gate import Grade, overall
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.analysis.success import Success, successes
from nqsolve.outcome import Failed


@pytest.fixture(scope="module")
def climbs():
    backends = ["local:hill:restarts=0:sideways=0/100:seed=1..40", "propagate:forward"]
    return nqsolve.compare([6, 8], [*backends, "local:conflicts"], task="first")


def rates_of(comparison):
    boards = Study(comparison).boards
    return successes((b.result.n, m) for b in boards for m in b.measurements.values())


def test_the_table_has_the_share_and_the_steps_of_the_runs(climbs):
    runs = [run for run in climbs.boards[1].runs if "sideways=0" in run.backend]
    solved, failed = (
        [r.statistics["steps"] for r in runs if r.finished == f] for f in (True, False)
    )
    row = re.search(r"^n = 8: local:hill:sideways=0 \(40 seeds\) +(.*)", str(climbs), re.M)[
        1
    ].split()
    assert row[0] == f"{len(solved) / 40:.1%}" and 0 < len(solved) < 40
    wanted = mean(solved), mean(failed), sum(solved + failed) / len(solved)
    assert list(map(float, row[2:5])) == pytest.approx(wanted, rel=0.01)
    assert overall(climbs).grade is Grade.WELL
    assert "seed=" not in str(climbs)


def test_nodes_stand_beside_steps(climbs):
    assert re.search("[0-9] nodes", str(climbs)) and re.search("[0-9] steps", str(climbs))


def test_a_report_plots_the_share_against_effort_and_size(climbs, render):
    page = render(".html", climbs)
    assert "States evaluated" in page and "solved each size" in page and "95% interval" in page
    assert "least expected time" in page and "is fastest" not in page


def test_the_interval_is_wilsons():
    assert Success("", 8, [None] * 81, [None] * 182, "").interval == pytest.approx(
        (0.2553, 0.3662), abs=1e-4
    )
    assert Success("", 8, [], [None] * 20, "").interval == pytest.approx((0, 0.1611), abs=1e-4)


def test_no_rate_hides_a_crash(climbs):
    board = climbs.boards[1]
    crash = replace(board.runs[0], outcome=Failed("oops"), sound=False)
    spoilt = replace(climbs, boards=(replace(board, runs=(crash, *board.runs[1:])),))
    assert [rate.label for rate in rates_of(spoilt)] == ["local:hill:sideways=100 (40 seeds)"]


def test_seeds_that_all_give_up_confirm_nothing():
    comparison = nqsolve.compare(3, ["local:hill:restarts=0:seed=1..20", "backtrack"], task="first")
    assert overall(comparison).grade is Grade.UNSURE
    assert "20 seeds of local:hill:restarts=0 (gave up)" in str(comparison)
    assert [(rate.share, rate.cells()["expected steps"][0]) for rate in rates_of(comparison)] == [
        (0, "")
    ]
