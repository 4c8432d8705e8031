import pytest

from nqsolve.comparisons.report.figures import drawing
from nqsolve.comparisons.report.formats import html
from nqsolve.comparisons.report.render import write_report


@pytest.fixture
def drawn(tmp_path):
    """The text of a report on one comparison or two, in the format of a suffix or "terminal"."""

    def write(suffix, *comparisons, **options):
        if suffix == "terminal":
            return str(comparisons[-1])
        write_report(comparisons, tmp_path / f"report{suffix}", **options)
        return (tmp_path / f"report{suffix}").read_text(encoding="utf-8")

    return write


@pytest.fixture
def render(drawn, monkeypatch):
    """As `drawn`, but each chart is a listing of its data, which is quicker and can be read."""

    def listing(chart, narrow=False):
        return f"<svg>{chart!r}</svg>"

    monkeypatch.setitem(html._environment().filters, "svg", listing)
    monkeypatch.setattr(drawing, "svg", listing)
    return drawn
