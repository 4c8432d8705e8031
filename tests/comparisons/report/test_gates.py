"""JUnit results, and the gate between two records."""

import random
from dataclasses import replace

import pytest
from junitparser import JUnitXml
from report_samples import TIMED_OUT, comparison, result, runs, save, seeded, sizes

from nqsolve import Board, Complete, Failed, InputError

KINDS = "slower", "unsolved", "different"


def cases(study, path):
    study.write_report(path)
    found = {}
    for suite in JUnitXml.fromfile(str(path)):
        kinds = {case.name: "".join(type(r).__name__ for r in case.result) for case in suite}
        tally = [list(kinds.values()).count(kind) for kind in ("Failure", "Error", "Skipped")]
        assert [suite.tests, suite.failures, suite.errors, suite.skipped] == [len(kinds), *tally]
        found[suite.name] = list(kinds.values())
    return found


@pytest.mark.parametrize(
    "odd, required, expected",
    [
        (1.0, True, ""),
        ("wrong", False, "Failure"),
        ("crash", False, "Failure"),
        ("late", False, "Skipped"),
        ("late", True, "Failure"),
    ],
)
def test_junit(tmp_path, odd, required, expected):
    study = replace(seeded([1.0, odd], 2), required=("mine:seed=2",) if required else ())
    found = cases(study, tmp_path / "r.xml")
    assert found.pop("comparison", None) == (["Error"] if expected == "Skipped" else None)
    assert found == {"mine": [expected] * 2, "other": [""] * 2}


def test_junit_shows_a_crash_in_one_repeat_and_an_unreadable_file(tmp_path):
    name = 'a <&"> \x1b \udc80 \ufffe'
    own = runs(name, Complete(2), 1) + runs(name, Failed(f"]]> {name}"), 1)
    study = comparison([result(Board(4), own, name=name)])
    study = replace(study, header=replace(study.header, unreadable=("x.txt: no board",)))
    assert list(cases(study, tmp_path / "r.xml").values()) == [["Failure"], ["Error"]]


def record(*boards, count=2, confirmed=True, timeout=10.0):
    """Each board is a list of its repeats' times, where None is a timeout."""
    results = []
    for n, times in enumerate(boards, 4):
        own = [runs("a", Complete(count) if t else TIMED_OUT, t or timeout)[0] for t in times]
        results.append(result(Board(n), own, None if confirmed else []))
    return comparison(results, timeout=timeout)


def tripped(before, after):
    found = []
    for kind in KINDS:
        try:
            after.require_no_regression(before, kind)
        except AssertionError:
            found.append(kind)
    return " ".join(found)


@pytest.mark.parametrize(
    "before, after, kinds",
    [
        (record([1] * 3), record([1.4] * 3), "slower"),
        (record([1] * 3), record([1.2] * 3), ""),
        (record([1] * 3), record([1, 1, 9]), ""),
        (record([1]), record([1.4]), ""),
        (record([1]), record([2]), "slower"),
        (record([0.001] * 3), record([0.005] * 3), ""),
        (record([9], [0.1]), record([9], [0.9]), "slower"),
        (record(*[[0.001] * 3] * 50), record(*[[0.002] * 3] * 50), "slower"),
        (record([2]), record([1]), ""),
        (record([1]), record([None]), "slower unsolved"),
        (record([9.5]), record([None]), ""),
        (record([9.5]), record([None], timeout=1.0), "unsolved"),
        (record([1, 1]), record([1, None]), "unsolved"),
        (record([None]), record([None]), ""),
        (record([1]), record([1], count=3), "different"),
        (record([1], confirmed=False), record([None]), "unsolved"),
        (record([1], confirmed=False), record([9], confirmed=False), "slower"),
        (seeded([1.0, 1.0], 2), seeded([1.0, "wrong"], 2), "unsolved different"),
        (seeded([1.0], 2), seeded(["crash"], 2), "slower unsolved"),
        (record([1]), record([1], [1]), ""),
        (record([1], [1]), record([1]), " ".join(KINDS)),
        (seeded([1.0] * 3, 2), seeded([1.0] * 2, 2), " ".join(KINDS)),
        (record(), record([1]), " ".join(KINDS)),
    ],
)
def test_what_trips_the_gate(before, after, kinds):
    assert tripped(before, after) == kinds


def test_noise_on_many_boards_does_not_trip_the_gate():
    chance = random.Random(1)
    for repeat in 1, 3, 5:
        before, after = (
            record(
                *([0.01 * chance.lognormvariate(0, 0.5) for _ in range(repeat)] for _ in range(200))
            )
            for _ in range(2)
        )
        after.require_no_regression(before)


def test_an_unknown_kind_is_refused():
    with pytest.raises(InputError, match="'slow' is not a regression"):
        record().require_no_regression(record(), "slow")


def test_the_command_needs_no_output(cli, tmp_path):
    old, new = save(sizes(), tmp_path / "old"), save(sizes(cpsat_factor=2), tmp_path / "new")
    failed = cli("report", old, new, "--fail-on", "slower,unsolved,different")
    assert failed.status == 1 and "slower: cpsat on 9: 2.43 s before, 4.86 s now" in failed.err
    passed = cli("report", old, new, "--fail-on", "unsolved,different")
    assert "No regression" in passed.err and "has wrong answers" in passed.err
    assert passed.status == 1
    assert cli("report", old, new, "--fail-on", "slower", "-o", tmp_path / "r.xml").status == 1
    assert list(JUnitXml.fromfile(str(tmp_path / "r.xml")))[-1].failures == 1
    for words in [old], [old, "--fail-on", "slower"], [old, new, "--fail-on", ""]:
        refused = cli("report", *words)
        assert (refused.status, refused.err.count("\n")) == (2, 1)
