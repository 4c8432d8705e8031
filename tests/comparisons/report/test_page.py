"""A page's sections, figures and limits."""

import re
from xml.etree import ElementTree

import pytest
from report_samples import TIMED_OUT, comparison, grid, result, runs, sizes

from nqsolve import Board, Complete
from nqsolve.comparisons.api import compare
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.report.figures.charts import styles_for
from nqsolve.solvers.choosing.catalog import BUILT_IN

SUFFIXES = [".html", ".md", ".csv", ".tex"]


def test_the_sections_come_in_order(render):
    titles = re.findall("^## (.*)", render(".md", sizes()), re.MULTILINE)
    assert titles == ["Verdict", "Disagreements", "Performance", "Results", "Solutions", "Method"]


def test_a_real_comparison_is_drawn(drawn, tmp_path):
    text = drawn(".md", compare([5, 6], ["backtrack", "constraint"]))
    assert "All 2 boards are confirmed: the backends that finished gave exactly the same" in text
    assert "n = 6 has 4 solutions, in 1 class" in text
    files = re.findall(r"report-figures/[\w.-]+", text)
    assert {"report-figures/time.svg", "report-figures/heat-1.svg"} < set(files)
    assert all(ElementTree.parse(tmp_path / file).getroot().tag.endswith("svg") for file in files)


def test_the_table_explains_the_columns_that_it_has(render):
    caption = re.search("^Each board and backend.*", render(".md", sizes()), re.MULTILINE)[0]
    assert "Fingerprint is" in caption and "Spread is" in caption and "Model is" not in caption


def test_every_backend_has_a_look_of_its_own():
    families = {info.name: info.family for info in BUILT_IN} | {f"x{k}": f"x{k}" for k in range(6)}
    styles = styles_for(families)
    assert len({(style.colour, style.marker) for style in styles.values()}) == len(families)
    few = styles_for({"cpsat:textbook": "cpsat", "cpsat": "cpsat", "mine": "mine"})
    assert few["cpsat"] == styles["cpsat"]
    assert len({style.colour for style in few.values()}) == 3


def test_a_crowded_chart_shows_the_best_of_each_family(render, tmp_path):
    render(".md", grid(12, 6))
    main, panels = (
        tmp_path / "report-figures" / f"{name}.svg" for name in ("time", "time-by-family")
    )
    assert re.findall(r"variant(\d+)", main.read_text()) == list("0123")
    assert len(set(re.findall(r"variant\d+", panels.read_text()))) == 12


def test_the_gallery_can_be_left_out(render, tmp_path):
    assert "## Solutions" not in render(".md", sizes(), gallery=False)
    assert not list(tmp_path.glob("report-figures/solution*"))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_records_with_little_in_them_render(drawn, suffix):
    nothing = comparison([])
    stopped = comparison([result(Board(n), runs("a", TIMED_OUT, 1)) for n in (8, 9)], timeout=1)
    instant = comparison([result(Board(0), runs("a", Complete(1), 0.0))])
    for studies in [nothing], [stopped], [instant], [nothing, stopped], [instant, instant]:
        assert drawn(suffix, *studies).strip()


def test_a_long_table_is_cut_and_keeps_the_problems(render):
    many = [
        result(Board(8), runs("a", Complete(92), 0.1), name=f"b{k}", between=["a"] * (k < 2500))
        for k in range(2501)
    ]
    page, text = (render(suffix, comparison(many)) for suffix in (".html", ".md"))
    assert "Showing 2,000 of 2,501 rows" in page
    assert "Showing 300 of 2,501 rows" in text and "| `b2500` |" in text


def test_many_disagreements_on_crowded_boards_make_a_small_page(render):
    board = Board(56, blocked=[(r, c) for r in range(56) for c in range(56) if (r + c) % 5])
    witnesses = (Witness(tuple(range(56)), "in a line", ((0, 0), (1, 1))),) * 5
    findings = [
        Finding(Fault.INVALID, name, 5, "gave invalid solutions", witnesses) for name in "ab"
    ]
    own = runs("a", Complete(5), 1) + runs("b", Complete(5), 1)
    results = [result(board, own, name=f"b{k}", findings=findings) for k in range(20)]
    page = render(".html", comparison(results))
    assert len(page) < 3e6 and page.count('class="marked"') == 8
    assert "12 more such boards" in page


def test_a_notebook_gets_one_element_with_scoped_styles(render):
    fragment = sizes()._repr_html_().strip()
    assert fragment.startswith('<div class="nqsolve-report">') and "<script" not in fragment
    rules = re.findall(r"^\s*([^@}\s].*?) \{", fragment.partition("</style>")[0], re.MULTILINE)
    assert rules and all(rule.startswith(".nqsolve-report") for rule in rules)


def test_a_page_gives_the_terminals_hints_as_flags(render):
    study = compare([4], "backtrack", external="echo 1 3 0 2")
    text = render(".md", study)
    assert "gave one solution on 4: if that is its job, add `--task first`" in text
    study = compare([5], "backtrack", external="printf '0 2 4 1 3\\n1 4 2 0 3\\n'")
    assert "add `--unique`" in render(".md", study)
