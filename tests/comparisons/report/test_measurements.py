"""The figures behind a report: ties, growth, PAR-2 and the writing of times."""

from dataclasses import replace

import pytest
from report_samples import comparison, instances, result, runs, sizes, timed

from nqsolve import Board
from nqsolve.comparisons.report.analysis.measurements import Timing
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.results import FOUND_ONE
from nqsolve.outcome import StopReason
from nqsolve.solvers.interface import Task
from nqsolve.wording import duration


@pytest.mark.parametrize(
    "one, other, tie",
    [
        ([1.0, 1.0, 1.0], [1.04, 1.04, 1.04], True),
        ([1.0, 1.0, 1.0], [1.1, 1.1, 1.1], False),
        ([1.0, 1.0, 1.4], [1.3, 1.5, 1.6], True),
        ([1.0, 1.0, 1.0, 1.0, 9.0], [2.0] * 5, False),  # one outlier makes no tie
        ([1.0, 1.0, 30.0], [20.0, 21.0, 22.0], False),
        ([1.0], [1.15], True),
        ([1.0], [1.3], False),
        ([0.0], [4e-5], True),
    ],
)
def test_ties(one, other, tie):
    assert Timing.of(one).ties_with(Timing.of(other)) is tie
    assert Timing.of(other).ties_with(Timing.of(one)) is tie


def test_an_interrupted_board_is_not_charged_as_a_timeout():
    whole = instances()
    cut = result(Board(8), runs("sat", FOUND_ONE, 1) + runs("asp", FOUND_ONE, 1), between=[])
    cut = replace(cut, verdict=replace(cut.verdict, stopped_by=StopReason.INTERRUPTED))
    studies = Study(whole), Study(replace(whole, boards=(*whole.boards, cut)))
    assert [[s.par2 for s in study.solvers] for study in studies] == [[5, 17.5]] * 2


def test_fixed_costs_and_noise_are_not_growth():
    study = Study(
        timed(
            flat=[0.013, 0.014, 0.012, 0.013],
            late=[0.01, 0.011, 0.04, 0.2],
            lucky=[0.001, 0.002, 0.9, 0.5],
            long=[1, 2, 4, 8],
        )
    )
    growth = {solver.backend: study.growth(solver) for solver in study.solvers}
    assert growth == pytest.approx({"flat": None, "late": 5, "lucky": None, "long": 2})


def test_powers_of_ten_get_a_log_axis_and_an_exponent():
    results = [result(Board(10**k), runs("local", FOUND_ONE, 10.0 ** (k - 4))) for k in range(1, 7)]
    study = Study(comparison(results, task=Task.FIRST))
    assert study.log_sizes and not Study(sizes()).log_sizes
    assert study.growth(study.solvers[0]) == pytest.approx(1)


def test_a_half_rounds_up():
    assert [duration(value) for value in (0.1475, 0.01205)] == ["148 ms", "12.1 ms"]


@pytest.mark.parametrize(
    "value, text",
    [(0.0009996, "1.00 ms"), (0.032, "32.0 ms"), (4.2e-5, "0.0420 ms"), (1234.5, "20.6 min")],
)
def test_times_have_three_figures(value, text):
    assert duration(value) == text
