"""Reports on a study: sweeps, transitions, crowds, and tables for a paper."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from report_samples import TELLTALE, TIMED_OUT, comparison, instances, result, runs, seeded, sizes

from nqsolve import Board, Complete, InputError
from nqsolve.comparisons.report.analysis.configurations import configurations_of
from nqsolve.comparisons.report.figures import charts
from nqsolve.comparisons.results import FOUND_ONE, ClassMembers, SolverInfo
from nqsolve.solvers.interface import Task

FORMATS = ["terminal", ".html", ".md", ".csv", ".tex", ".xml"]


@pytest.fixture
def render(tmp_path, monkeypatch):
    """Each chart is a listing of its data."""
    monkeypatch.setattr(charts.Chart, "svg", lambda self, narrow=False: f"<svg>{self!r}</svg>")

    def write(suffix, study, **options):
        if suffix == "terminal":
            return str(study)
        study.write_report(tmp_path / f"r{suffix}", **options)
        return (tmp_path / f"r{suffix}").read_text(encoding="utf-8")

    return write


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


@pytest.mark.parametrize("suffix", ["terminal", ".md", ".tex", ".xml"])
def test_classes_shared_machines_and_proofs_are_stated(render, suffix):
    plain = seeded([1.0, 2.0], 2)
    words = "symmetry classes", "shared a machine", "proved", "on a cluster"
    assert not any(word in render(suffix, plain) for word in words)
    flags = {"of_classes": True, "proved": True}
    boards = tuple(replace(b, verdict=replace(b.verdict, **flags)) for b in plain.boards)
    for cluster in False, True:
        settings = replace(plain.header.settings, classes=ClassMembers.ONE, parallel=2)
        header = replace(plain.header, settings=replace(settings, cluster=cluster))
        text = render(suffix, replace(plain, header=header, boards=boards))
        assert [word in text for word in words] == [True, not cluster, True, cluster]


def test_effort_is_headed_by_its_name_and_stands_beside_time(render):
    study = seeded([1.0, 2.0, 4.0], 2)
    assert re.search(r"^nodes .*\n4 +20 \(10–30\)", str(study), re.MULTILINE)
    assert "| Median | Spread | Nodes |" in render(".md", study)
    assert "Nodes for each n" in render(".tex", study)


def test_transitions_against_blocks_and_givens_are_kept_apart(render, tmp_path):
    results = []
    for kind in "blocked", "queens":
        for amount in 1, 2, 20:  # the last is packed as a bit mask
            for k in range(2):
                board = Board(8, **{kind: [divmod(k + cell, 8) for cell in range(amount)]})
                solvable = amount + k < (3 if kind == "blocked" else 2)
                answer = FOUND_ONE if solvable else Complete(0)
                own = runs("a", answer, 1.0, statistics={"nodes": amount})
                results.append(result(board, own, name=f"{kind}-{amount}-{k}"))
    study = comparison(results, task=Task.FIRST)
    render(".md", study)
    figures = {path.stem: path.read_text() for path in tmp_path.glob("r-figures/*")}
    assert "[(1, 100.0), (2, 50.0), (20, 0.0)]" in figures["solvable"]
    assert "[(1, 50.0), (2, 0.0), (20, 0.0)]" in figures["solvable-by-givens"]
    assert "[(1, 1.0), (2, 2.0), (20, 20.0)]" in figures["effort-by-blocked"]
    rows = list(csv.DictReader(render(".csv", study).splitlines()))
    assert [(r["blocked"], r["givens"]) for r in (rows[5], rows[8])] == [("20", "0"), ("0", "2")]
    assert r"2 & 2 & 50.0\% & 1.00 s & 2 \\" in render(".tex", study)


def grid(backends, last):
    results = []
    for n in range(4, last + 1):
        own = []
        for k in range(backends):
            outcome = TIMED_OUT if n + k > 40 else Complete(1000 * n)
            name, steps = f"family{k % 4}:variant{k}", {"nodes": 1000 * n}
            own += runs(name, outcome, (k + 1) * n / 1000, statistics=steps)
        results.append(result(Board(n), own))
    return comparison(results, timeout=10.0)


def test_a_crowded_chart_shows_the_best_of_each_family(render, tmp_path):
    render(".md", grid(12, 6))
    main, panels = (tmp_path / "r-figures" / f"{name}.svg" for name in ("time", "time-by-family"))
    assert re.findall(r"variant(\d+)", main.read_text()) == list("0123")
    assert len(set(re.findall(r"variant\d+", panels.read_text()))) == 12


def test_a_table_turns_to_stay_in_one_piece(render):
    text = render(".tex", grid(2, 20))
    assert text.count(r"\caption") == text.count(r"\begin{tabular}") == 2  # time, and nodes
    assert "\n20 & 20,000 & " in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_fits_the_page(render, tmp_path):
    studies = [grid(*shape) for shape in ((3, 9), (6, 16), (33, 13), (120, 6), (12, 60))]
    studies += [sizes(), instances(), seeded([1.0, "wrong", "late"], 2), seeded([1.0, 2.0], 1)]
    body = r"\clearpage".join(render(".tex", study) for study in studies)
    paper = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and not re.findall("Overfull.*|Float too large.*", done.stdout)


def test_figures_as_pdf(tmp_path):
    seeded([1.0, 2.0], 2).write_report(tmp_path / "f.pdf")
    content = (tmp_path / "f.pdf").read_bytes()
    assert b"/Count 2" in content and b"/Type3" not in content
    with pytest.raises(InputError, match="no figure"):
        comparison([]).write_report(tmp_path / "none.pdf")


def test_the_gallery_can_be_left_out(render, tmp_path):
    assert "## Solutions" not in render(".md", sizes(), gallery=False)
    assert not list(tmp_path.glob("r-figures/solution*"))
