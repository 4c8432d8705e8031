"""Users' text stays text in every format."""

import csv
from xml.etree import ElementTree

from markdown_it import MarkdownIt
from report_samples import hostile, timed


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


def test_latex_is_escaped(render):
    text = render(".tex", hostile())
    assert r"\_\$\textbackslash{}input\{x\}\%\#\&\textasciitilde{}" in text
    assert text.isascii()


def test_hyphens_in_a_name_never_become_a_latex_dash(render):
    assert r"\texttt{a-{}-{}-b}" in render(".tex", timed(**{"a---b": [1, 2]}))
