import csv
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from report_samples import TELLTALE, TIMED_OUT, comparison, instances, result, runs, sizes

from nqsolve import Board, Complete, Failed, InputError
from nqsolve.comparisons.api import compare
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.crosscheck.verdicts import decide
from nqsolve.comparisons.findings import Fault, Finding, Witness
from nqsolve.comparisons.report.analysis.measurements import Timing
from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.figures import charts
from nqsolve.comparisons.report.figures.palette import styles_for
from nqsolve.comparisons.report.render import notebook_html, write_report
from nqsolve.comparisons.report.sections import tables
from nqsolve.comparisons.results import FOUND_ONE
from nqsolve.outcome import StopReason
from nqsolve.solvers.catalog import BUILT_IN
from nqsolve.solvers.interface import Task
from nqsolve.wording import duration

SUFFIXES = [".html", ".md", ".csv", ".tex"]
HOSTILE = "=1+1;@x <img src=x> `|*[a](b)_$\\input{x}%#&~^ \x1b[31m\x02 \udc80 雪"


@pytest.fixture
def drawn(tmp_path):
    def write(suffix, *comparisons):
        write_report(comparisons, tmp_path / f"report{suffix}")
        return (tmp_path / f"report{suffix}").read_text(encoding="utf-8")

    return write


@pytest.fixture
def render(drawn, monkeypatch):
    """As `drawn`, but each chart is a listing of its data, which is quicker and can be read."""
    monkeypatch.setattr(charts.Chart, "svg", lambda self, narrow=False: f"<svg>{self!r}</svg>")
    return drawn


def test_the_sections_come_in_order(render):
    titles = re.findall("^## (.*)", render(".md", sizes()), re.MULTILINE)
    assert titles == ["Verdict", "Disagreements", "Performance", "Results", "Solutions", "Method"]


def test_the_findings_are_computed_from_the_data(render):
    text = render(".md", sizes())
    assert "Disagreement on 1 of 6 boards: `faulty` gave wrong answers." in text
    assert "On n = 9, `simd` is fastest at 32.0 ms: 75.9× as fast as `cpsat`." in text
    assert "n = 9 for `simd` and `cpsat`; n = 6 for `slow`" in text
    assert "| `simd` | 9 | 32.0 ms | 2.0× |" in text
    assert "| `cpsat` | 9 | 2.43 s | 3.0× |" in text


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_only_confirmed_answers_have_a_time(render, tmp_path, suffix):
    alone = result(Board(30), runs("simd", Complete(5), TELLTALE), between=[])
    partly = result(
        Board(10), runs("simd", Complete(724), 1.25) + runs("simd", TIMED_OUT, TELLTALE)
    )
    study = replace(sizes(), boards=(*sizes().boards, alone, partly))
    text = render(suffix, study) + "".join(f.read_text() for f in tmp_path.glob("*/*.svg"))
    assert str(TELLTALE) not in text
    assert "1.25" in text
    assert suffix in (".csv", ".tex") or "finished only some of the repeats" in text
    assert all(state in text for state in ("wrong", "unconfirmed", "timed out", "skipped"))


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
    assert [[study.par2(s) for s in study.solvers] for study in studies] == [[5, 17.5]] * 2


def test_auto_is_not_an_independent_family(render):
    own = runs("auto", Complete(92), 1, chosen="backtrack") + runs("backtrack", Complete(92), 1)
    assert "in one family, `backtrack`" in render(".md", comparison([result(Board(8), own)]))


def test_a_faulty_backend_does_not_count_against_the_published_verdict(render):
    own = runs("sat", Complete(0), 1) + runs("faulty", FOUND_ONE, TELLTALE)
    findings = [Finding(Fault.INVALID, "faulty", 1, "gave 1 invalid board")]
    study = comparison([result(Board(3), own, findings=findings, expected=False)], task=Task.FIRST)
    assert "1 of 1 published verdict reproduced, with no mismatch" in render(".md", study)
    assert "1 of 1 matched, 0 contradicted" in str(study)


def test_undecided_boards_do_not_inflate_the_solvable_share(render):
    whole = instances()
    boards = [
        b if b.expected else result(b.board, b.runs, [], b.name, diagonals=b.diagonals)
        for b in whole.boards
    ]
    assert render(".md", replace(whole, boards=tuple(boards))).count("100.0%") == 1


def test_losing_a_witness_is_not_losing_a_solution(render):
    board, own = Board(8, [(0, 0)]), runs("sat", Complete(4), 1)
    before, after = (comparison([result(board, own, between)]) for between in (["sat"], []))
    assert "Same answer without confirmation: 1." in render(".md", before, after)


def test_threads_that_a_backend_starts_itself_are_shown(render):
    study = comparison([result(Board(8), runs("cpsat", Complete(92), 1, cpu_seconds=3.21))])
    text = render(".md", study)
    assert "3.21 s" in text and "one thread" not in text


def test_counts_that_merely_differ_blame_nobody(render):
    own = runs("a", Complete(5), TELLTALE) + runs("b", Complete(6), TELLTALE)
    board = Board(30, queens=[(0, 0)])
    checked = [CheckedRun(run, run.backend) for run in own]
    findings = decide(board, Task.COUNT, checked).findings
    text = render(".md", comparison([result(board, own, findings=findings)], task=Task.COUNT))
    assert "nothing shows who is wrong" in text and text.count("**disputed**") == 2
    assert "WRONG" not in str(comparison([result(board, own, findings=findings)]))
    assert str(TELLTALE) not in text


def test_a_real_comparison_is_drawn(drawn, tmp_path):
    text = drawn(".md", compare([5, 6], ["backtrack", "constraint"]))
    assert "All 2 boards are confirmed: the backends that finished gave exactly the same" in text
    assert "n = 6 has 4 solutions, in 1 class" in text
    files = re.findall(r"report-figures/[\w.-]+", text)
    assert {"report-figures/time.svg", "report-figures/heat-1.svg"} < set(files)
    assert all(ElementTree.parse(tmp_path / file).getroot().tag.endswith("svg") for file in files)


def test_a_tie_is_called_a_tie(render):
    own = runs("a", Complete(92), 1.0) + runs("b", Complete(92), 1.1) + runs("c", Complete(92), 3)
    text = render(".md", comparison([result(Board(8), own)]))
    assert "`a` and `b` tie at 1.00 s: 3.0× as fast as `c`" in text
    assert text.count("**tie**") == 2


def timed(**seconds_of):
    """A comparison from each backend's times for n = 4, 5, ...; None is a timeout."""
    results = []
    for n, column in enumerate(zip(*seconds_of.values(), strict=True), 4):
        own = []
        for key, seconds in zip(seconds_of, column, strict=True):
            outcome = Complete(1) if seconds else TIMED_OUT
            own += runs(key.replace("_", ":"), outcome, seconds or TELLTALE)
        results.append(result(Board(n), own))
    return comparison(results, timeout=10.0)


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


def test_the_findings_mention_those_that_stopped_short(render):
    variants = {f"b_{k}": [0.5, 2.0 + k] for k in range(9)}
    text = render(".md", timed(a=[0.1, 1.0], a_slow=[1.0, None], **variants))
    assert "as fast as `b:8`, the slowest to solve it." in text
    assert "Every family reached n = 5. Stopped short: `a:slow` at n = 4." in text


def test_single_samples_come_with_a_warning(render):
    once = timed(a=[1, 2], b=[2, 4])
    assert "Each time is a single sample" in render(".md", once)
    assert "may be noise" in render(".md", once, once)
    assert not re.search("single sample|may be noise", render(".md", sizes(), sizes()))


def test_a_backend_that_was_wrong_is_no_witness(render):
    right = runs("a", Complete(2), 1) + runs("b", Complete(2), 1)
    missing = Finding(
        Fault.MISSING, "c", 9, "lacks 9 valid boards", (Witness((0, 2, 4, 1, 3), ""),)
    )
    results = [
        result(Board(4), right + runs("c", Complete(2), 1)),
        result(Board(5), right + runs("c", Complete(1), 1), findings=[missing]),
    ]
    text = render(".md", comparison(results))
    assert "2 backends with no wrong answer, in 2 independent families: `a` and `b`." in text
    assert "On n = 4" not in text
    assert "`c` lacks 9 valid boards. Drawn: 1 of them." in text


def test_one_outlier_does_not_make_a_backend_slower_overall(render):
    text = render(".md", timed(a=[0.001, 1, 2]), timed(a=[0.03, 1, 1]))
    assert "| `a` | mixed |" in text and ", before and after" in text


def test_the_table_explains_the_columns_that_it_has():
    caption = tables.details(Study(sizes())).caption
    assert "Fingerprint is" in caption and "Spread is" in caption and "Model is" not in caption


def test_a_wide_latex_table_is_set_tight(render):
    assert "tabcolsep" in render(".tex", timed(**{f"b{k}": [1] * 9 for k in range(9)}))
    assert not re.search("shortstack|tabcolsep", render(".tex", timed(a=[1, 2], b=[2, 3])))
    one = render(".tex", replace(sizes(), boards=sizes().boards[-1:]))
    assert "Backend & Solutions & Check & Median & Spread & Nodes & Ratio & Memory \\" in one


def test_a_half_rounds_up():
    assert [duration(value) for value in (0.1475, 0.01205)] == ["148 ms", "12.1 ms"]


def test_instances_get_par2_and_the_phase_transition(render, tmp_path):
    text = render(".md", instances())
    assert "| `sat` | 5.00 s | 16 |" in text
    assert "| `asp` | 17.5 s | 12 |" in text  # 12 × 0.125 + 4 × 2 × 2
    assert "16 of 16 published verdicts reproduced, with no mismatch." in text
    assert "below a half at d = 3, and `sat` takes longest at d = 3 (median 500 ms)" in text
    figures = {path.stem: path.read_text() for path in tmp_path.glob("report-figures/*")}
    assert "[(1, 100.0), (2, 75.0), (3, 25.0), (4, 0.0)]" in figures["solvable"]
    assert "[(1, 0.125), (2, 0.125), (4, 0.125)]" in figures["time-by-diagonals"]
    assert {"cactus", "effort-by-diagonals"} < set(figures)


def test_a_mismatch_with_a_published_verdict_is_counted(render):
    first, *rest = instances().boards
    text = render(".md", replace(instances(), boards=(replace(first, expected=False), *rest)))
    assert "15 of 16 published verdicts reproduced, with 1 mismatch." in text


def test_powers_of_ten_get_a_log_axis_and_an_exponent():
    results = [result(Board(10**k), runs("local", FOUND_ONE, 10.0 ** (k - 4))) for k in range(1, 7)]
    study = Study(comparison(results, task=Task.FIRST))
    assert study.log_sizes and not Study(sizes()).log_sizes
    assert study.growth(study.solvers[0]) == pytest.approx(1)


def test_two_records_show_what_changed(render):
    after = sizes(cpsat_factor=2, version="2.0")
    other = result(Board(9), runs("simd", Complete(352), 1, fingerprint="0" * 32))
    text = render(".md", sizes(), replace(after, boards=(*after.boards[:-1], other)))
    assert "Different answer: 1, slower: 5, tie: 8, unsolved in both: 3." in text
    assert "`ortools` changed from `1.0` to `2.0`" in text
    assert "| `cpsat` | 2.0× slower |" in text
    assert "352 solutions `f9f9f9f9`, confirmed | 352 solutions `00000000`" in text
    with pytest.raises(InputError, match="tasks are all and first"):
        render(".md", sizes(), instances())


def test_every_backend_has_a_look_of_its_own():
    families = {info.name: info.family for info in BUILT_IN} | {f"x{k}": f"x{k}" for k in range(6)}
    styles = styles_for(families)
    assert len({(style.colour, style.marker) for style in styles.values()}) == len(families)
    few = styles_for({"cpsat:textbook": "cpsat", "cpsat": "cpsat", "mine": "mine"})
    assert few["cpsat"] == styles["cpsat"]
    assert len({style.colour for style in few.values()}) == 3


def hostile():
    own = runs(HOSTILE, Complete(2), 0.5) + runs("b", Failed(HOSTILE), 1)
    results = [result(Board(n), own, name=HOSTILE) for n in (4, 5)]
    return comparison(results, command=f"``` {HOSTILE}")


def test_users_text_stays_text_in_markdown_and_figures(drawn, tmp_path):
    page = MarkdownIt("commonmark").enable("table").render(drawn(".md", hostile()))
    assert "<img src=x>" not in page and "<a " not in page and "\x1b" not in page
    assert '<td style="text-align:left">=1+1;@x &lt;img src=x&gt; `|*[a](b)_$\\input' in page
    figure = ElementTree.parse(tmp_path / "report-figures" / "time.svg")
    assert "=1+1;@x <img sr" in "".join(figure.getroot().itertext())


def test_users_text_stays_text_in_html(drawn):
    page = drawn(".html", hostile())
    assert "<img" not in page and "\x1b" not in page
    assert "&lt;img src=x&gt;" in page


def test_no_cell_of_a_csv_is_a_formula(render):
    text = render(".csv", hostile())
    for separator in ",;":
        rows = csv.reader(text.splitlines(), delimiter=separator)
        assert not [cell for row in rows for cell in row if cell.startswith(tuple("=+-@"))]


def test_csv_has_the_records_numbers(render):
    rows = list(csv.DictReader(render(".csv", sizes()).splitlines()))
    row = next(row for row in rows if (row["n"], row["backend"]) == ("8", "cpsat"))
    wanted = {"solutions": "92", "median_seconds": "0.81", "ratio": "50.625", "stat_nodes": "65536"}
    assert len(rows) == 19 and wanted.items() <= row.items()


def test_latex_is_escaped(render):
    text = render(".tex", hostile())
    assert r"\_\$\textbackslash{}input\{x\}\%\#\&\textasciitilde{}" in text
    assert text.isascii()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(render, tmp_path):
    body = "".join(render(".tex", study) for study in (hostile(), sizes(), instances()))
    paper = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(paper, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout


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
    assert f"Showing {tables.MAX_ROWS:,} of 2,501 rows" in page
    assert "Showing 300 of 2,501 rows" in text and "| `b2500` |" in text


def test_many_disagreements_on_crowded_boards_make_a_small_page(render):
    board = Board(56, blocked=[(r, c) for r in range(56) for c in range(56) if (r + c) % 5])
    witnesses = (Witness(tuple(range(56)), "in a line", ((0, 0), (1, 1))),) * 5
    findings = [Finding(Fault.INVALID, name, 5, "gave invalid boards", witnesses) for name in "ab"]
    own = runs("a", Complete(5), 1) + runs("b", Complete(5), 1)
    results = [result(board, own, name=f"b{k}", findings=findings) for k in range(20)]
    page = render(".html", comparison(results))
    assert len(page) < 3e6 and page.count('class="marked"') == 8
    assert "12 more such boards" in page


def test_a_notebook_gets_one_element_with_scoped_styles(render):
    fragment = notebook_html(sizes()).strip()
    assert fragment.startswith('<div class="nqsolve-report">') and "<script" not in fragment
    rules = re.findall(r"^\s*([^@}\s].*?) \{", fragment.partition("</style>")[0], re.MULTILINE)
    assert rules and all(rule.startswith(".nqsolve-report") for rule in rules)


@pytest.mark.parametrize(
    "value, text",
    [(0.0009996, "1.00 ms"), (0.032, "32.0 ms"), (4.2e-5, "0.0420 ms"), (1234.5, "20.6 min")],
)
def test_times_have_three_figures(value, text):
    assert duration(value) == text
