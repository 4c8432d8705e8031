"""LaTeX tables, PDF figures and CSV."""

import csv
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from report_samples import comparison, grid, hostile, instances, seeded, sizes, timed

from nqsolve import InputError, Rules, compare

needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")


def compiled(body, folder):
    paper = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (folder / "paper.tex").write_text(paper, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")


def test_a_wide_latex_table_is_set_tight(render):
    assert "tabcolsep" in render(".tex", timed(**{f"b{k}": [1] * 9 for k in range(9)}))
    assert not re.search("shortstack|tabcolsep", render(".tex", timed(a=[1, 2], b=[2, 3])))
    one = render(".tex", replace(sizes(), boards=sizes().boards[-1:]))
    assert "Backend & Solutions & Check & Median & Spread & Nodes & Ratio & Memory \\" in one


def test_a_table_turns_to_stay_in_one_piece(render):
    text = render(".tex", grid(2, 20))
    assert text.count(r"\caption") == text.count(r"\begin{tabular}") == 2  # time, and nodes
    assert "\n20 & 20,000 & " in text


@needs_latex
def test_latex_compiles(render, tmp_path):
    body = "".join(render(".tex", study) for study in (hostile(), sizes(), instances()))
    done = compiled(body, tmp_path)
    assert done.returncode == 0, done.stdout


@needs_latex
def test_every_table_fits_the_page(render, tmp_path):
    studies = [grid(*shape) for shape in ((3, 9), (6, 16), (33, 13), (120, 6), (12, 60))]
    studies += [sizes(), instances(), seeded([1.0, "wrong", "late"], 2), seeded([1.0, 2.0], 1)]
    body = r"\clearpage".join(render(".tex", study) for study in studies)
    done = compiled(body, tmp_path)
    assert done.returncode == 0 and not re.findall("Overfull.*|Float too large.*", done.stdout)


def test_figures_as_pdf(tmp_path):
    seeded([1.0, 2.0], 2).write_report(tmp_path / "f.pdf")
    content = (tmp_path / "f.pdf").read_bytes()
    assert b"/Count 2" in content and b"/Type3" not in content
    with pytest.raises(InputError, match="no figure"):
        comparison([]).write_report(tmp_path / "none.pdf")


def test_csv_has_the_records_numbers(render):
    rows = list(csv.DictReader(render(".csv", sizes()).splitlines()))
    row = next(row for row in rows if (row["n"], row["backend"]) == ("8", "cpsat"))
    wanted = {"solutions": "92", "repeat": "1", "seconds": "0.81", "stat_nodes": "65536"}
    assert len(rows) == 43 and wanted.items() <= row.items()


def test_each_latex_table_has_a_label_of_its_own(render):
    labels = re.findall(r"\\label\{(.*)\}", text := render(".tex", grid(120, 6)))
    assert labels[0] == "tab:report-medians" and len(set(labels)) == text.count(r"\caption") > 2


def test_the_rules_and_the_optimum_are_in_every_format(render):
    study = compare([3, 4], "backtrack,propagate", task="first", rules=Rules(queens="max"))
    assert [(row["rules"], row["value"]) for row in study.rows()[::2]] == [
        ("queens=max", 2),
        ("queens=max", 4),
    ]
    for suffix in ".md", ".html", ".tex":
        text = render(suffix, study)
        assert "queens=max" in text and "2 queens on n = 3" in text and "Best" in text
