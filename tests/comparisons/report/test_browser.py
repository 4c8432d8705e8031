"""The HTML report in a real browser."""

from statistics import median

import pytest
from browsing import CHROMIUM, launched, watched
from report_samples import save, sizes

import nqsolve

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not installed"),
]

UNITS = {"s": 1, "ms": 1e-3, "min": 60}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A record, and the address of its page."""
    folder = tmp_path_factory.mktemp("report")
    record = nqsolve.load(save(sizes(), folder / "runs.jsonl"))
    record.write_report(folder / "report.html")
    return record, (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def browser():
    yield from launched()


@pytest.fixture
def page(browser, report):
    yield from watched(browser, report[1])


def rows(page):
    cells = "rows => rows.map(row => Array.from(row.cells, cell => cell.textContent))"
    columns, *body = page.locator("#runs tr").evaluate_all(cells)
    return [dict(zip(columns, row, strict=True)) for row in body]


def seconds(text):
    number, unit = text.split()
    return float(number) * UNITS[unit]


def test_the_numbers_are_the_records(page, report):
    shown = {(row["n"], row["Backend"]): row for row in rows(page)}
    assert len(shown) == 24
    for board in report[0].boards:
        for run in board.runs:
            row = shown[str(board.n), run.backend]
            assert row["Solutions"] == str(getattr(run.outcome, "count", ""))
            assert row["Fingerprint"] == (run.fingerprint or "")[:8]
            if run.sound:
                wanted = median(sample.seconds for sample in board.runs_of(run.backend))
                assert seconds(row["Median"]) == pytest.approx(wanted, rel=0.005)
            else:
                assert row["Median"] == row["Ratio"] == ""


def test_a_column_sorts_by_value_with_blanks_last(page):
    for descending in False, True:
        page.locator("#runs").get_by_role("button", name="Median").press("Enter")
        texts = [row["Median"] for row in rows(page)]
        values = [seconds(text) for text in texts[:15]]
        assert values == sorted(values, reverse=descending) and texts[15:] == [""] * 9
    page.locator("#runs").get_by_role("button", name="Backend").click()
    names = [row["Backend"] for row in rows(page)]
    assert names == sorted(names)


def test_the_page_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#time .narrow").is_visible()
    assert page.locator("#time .wide").is_hidden()
    assert page.locator("#models td").nth(1).bounding_box()["width"] > 300


def test_printing_cuts_off_no_table(page):
    page.set_viewport_size({"width": 688, "height": 1000})  # A4, less the margins
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") == 688
    assert page.locator("nav").is_hidden()


def test_print_has_every_row_whatever_the_filter(page):
    page.evaluate("addFilter(runs, runs.querySelector('table'))")
    page.locator("#runs input").fill("simd")
    assert page.locator("#runs tbody tr:visible").count() == 6
    page.emulate_media(media="print")
    assert page.locator("#runs tbody tr:visible").count() == 24
    assert page.locator(".whole:has(.gallery) h3").first.inner_text() == "n = 4"


def test_the_dark_theme_is_for_screens_only(page):
    paper = "getComputedStyle(document.querySelector('.nqsolve-report')).backgroundColor"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(paper) == "rgb(23, 23, 23)"
    page.emulate_media(media="print")
    assert page.evaluate(paper) == "rgb(255, 255, 255)"
