"""Sweeps and seeds: how a line is named, and what it pools."""

import re
from dataclasses import replace

import pytest
from report_samples import TELLTALE, seeded, timed

from nqsolve import InputError, compare, load
from nqsolve.comparisons.report.analysis.configurations import configurations_of
from nqsolve.comparisons.report.analysis.study import Study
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
    spreads = r"1\.00(–|--| s - )4\.00 s|mine,3,1,confirmed.*,4\.0,|61\.0 s–4\.07 min"
    assert re.search(spreads, text) or (suffix, boards) == (".tex", 61)
    assert "mine:seed=2" not in text or suffix == ".csv"


@pytest.mark.parametrize("boards", [1, 2, 61])
@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    "odd, word", [("wrong", "wrong|lacks"), ("late", "timed out"), ("crash", "crashed|failed")]
)
def test_one_bad_seed_never_hides(render, suffix, boards, odd, word):
    text = render(suffix, seeded([TELLTALE, odd, TELLTALE], boards))
    assert re.search(word, text, re.IGNORECASE)
    assert str(TELLTALE) not in text or suffix == ".csv"


def test_a_pooled_line_says_which_seeds_fell_short(render):
    study = seeded([1.0, "wrong", "late", 1.0], 2)
    assert "WRONG on 1, timed out on 1 of 4 seeds" in str(study)
    assert "`mine:seed=2` wrong on 2 boards and `mine:seed=3` timed out" in render(".md", study)
    rows = [(row["seed"], row["check"], row["seconds"]) for row in study.rows()[:3]]
    assert rows == [(1, "confirmed", 1.0), (2, "wrong", None), (3, "timed out", None)]


def test_effort_is_headed_by_its_name_and_stands_beside_time(render):
    study = seeded([1.0, 2.0, 4.0], 2)
    assert re.search(r"^nodes .*\n4 +20 \(10–30\)", str(study), re.MULTILINE)
    assert "| Median | Spread | Nodes |" in render(".md", study)
    assert "Nodes for each n" in render(".tex", study)


def test_a_total_lies_within_its_range():
    orders = [1.0, 2.0, 2.0], [2.0, 1.0, 2.0], [2.0, 2.0, 1.0]
    studies = [seeded(seeds, 63) for seeds in orders]
    boards = tuple(studies[k % 3].boards[k] for k in range(63))
    assert "105 s (105–105 s)" in str(replace(studies[0], boards=boards))


def test_a_large_sweep_gets_a_panel_for_each_value_of_its_first_option():
    names = [f"a:order={o}:value={v}:lines={k}" for o in "xyz" for v in "lcr" for k in "12"]
    sweep = timed(**{name: [1, 2] for name in names})
    study = Study(replace(sweep, header=replace(sweep.header, backends=tuple(map(info, names)))))
    assert list(study.panels) == ["a, order=x", "a, order=y", "a, order=z"]
    for panel in study.panels.values():
        assert list(panel.values())[:2] == ["value=l:lines=1", "value=l:lines=2"]
        assert len({study.styles[line].colour for line in panel}) == 6


def test_seeds_and_boards_are_added_to_a_saved_study(tmp_path):
    def study(sizes, seeds):
        backends = ["backtrack", f"propagate:forward:value=random:seed={seeds}"]
        return compare(sizes, backends, save=tmp_path / "runs.jsonl")

    first = study([4, 5], "1..2").rows()
    study([5], "1..3")
    assert load(tmp_path / "runs.jsonl").status == "inconclusive"  # 4 lacks a seed
    study([4, 5, 6], "1..3")
    grown = load(tmp_path / "runs.jsonl")
    times = {(row["n"], row["backend"]): row["seconds"] for row in grown.rows()}
    assert grown.status == "agree" and len(grown.rows()) == 12
    assert all(times[row["n"], row["backend"]] == row["seconds"] for row in first)
    with pytest.raises(InputError, match=r"missing here.*seed=1"):
        study([4], "2..4")


def test_wide_characters_keep_a_table_aligned():
    rows = str(timed(雪の女王=[1], abcdefgh=[2])).splitlines()
    assert rows[1].removeprefix("雪の女王") == rows[2].removeprefix("abcdefgh").replace("2.", "1.")
