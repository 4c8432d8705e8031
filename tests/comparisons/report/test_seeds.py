"""Sweeps and seeds: how a line is named, and what it pools."""

import csv
import re

import pytest
from report_samples import TELLTALE, seeded

from nqsolve.comparisons.report.analysis.configurations import configurations_of
from nqsolve.comparisons.results import SolverInfo

FORMATS = ["terminal", ".html", ".md", ".csv", ".tex", ".xml"]


def info(name):
    head, *parts = name.split(":")
    short, _, backend = head.rpartition("=")
    options = dict(part.split("=") for part in parts)
    shown = name.replace(f"={backend}", "", 1) if short else name
    return SolverInfo(
        shown, backend, "", backend=backend, options=options, short_name=short or None
    )


@pytest.mark.parametrize(
    "names, labels",
    [
        ("a:x=1", "a:x=1"),
        ("a:x=1:y=0 a:x=2:y=0", "x=1, x=2"),
        ("a:x=1:y=0 a:x=2:y=0 b", "a:x=1, a:x=2, b"),
        ("a:y=0 a:x=2:y=0", "a:y=0, a:x=2:y=0"),
        ("a a:seed=1 a:seed=2", "a, a (2 seeds)"),
        ("a:x=1:seed=1 a:x=1:seed=2 a:x=2:seed=1", "x=1 (2 seeds), x=2:seed=1"),
        ("a:random_seed=1 b:random_seed=1", "a:random_seed=1, b:random_seed=1"),
        ("f=a:x=1:seed=1 f=a:x=1:seed=2 g=a:x=1:seed=3", "f (2 seeds), g"),
        ("f=a:seed=1 f=b:seed=2", "f:seed=1, f:seed=2"),
    ],
)
def test_a_line_is_named_by_what_sets_it_apart(names, labels):
    lines = configurations_of([info(name) for name in names.split()])
    assert ", ".join(line.label for line in lines) == labels


@pytest.mark.parametrize("boards", [1, 2, 61])
@pytest.mark.parametrize("suffix", FORMATS)
def test_seeds_pool_into_one_line_with_its_spread(render, suffix, boards):
    text = render(suffix, seeded([1.0, 2.0, 4.0], boards))
    spreads = r"1\.00(–|--| s - )4\.00 s|2\.0,1\.0,4\.0|61\.0 s–4\.07 min"
    assert re.search(spreads, text) or (suffix, boards) == (".tex", 61)
    assert "mine:seed=2" not in text


@pytest.mark.parametrize("boards", [1, 2, 61])
@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "odd, word", [("wrong", "wrong|lacks"), ("late", "timed out"), ("crash", "crashed|failed")]
)
def test_one_bad_seed_never_hides(render, suffix, boards, odd, word):
    text = render(suffix, seeded([TELLTALE, odd, TELLTALE], boards))
    assert re.search(word, text, re.IGNORECASE)
    assert str(TELLTALE) not in text


def test_a_pooled_line_says_which_seeds_fell_short(render):
    study = seeded([1.0, "wrong", "late", 1.0], 2)
    assert "WRONG on 1, timed out on 1 of 4 seeds" in str(study)
    assert "`mine:seed=2` wrong on 2 boards and `mine:seed=3` timed out" in render(".md", study)
    row = next(csv.DictReader(render(".csv", study).splitlines()))
    assert (row["backend"], row["seeds"], row["seeds_passed"]) == ("mine", "4", "2")


def test_effort_is_headed_by_its_name_and_stands_beside_time(render):
    study = seeded([1.0, 2.0, 4.0], 2)
    assert re.search(r"^nodes .*\n4 +20 \(10–30\)", str(study), re.MULTILINE)
    assert "| Median | Spread | Nodes |" in render(".md", study)
    assert "Nodes for each n" in render(".tex", study)
