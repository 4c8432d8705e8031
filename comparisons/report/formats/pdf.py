"""A report's charts as one PDF, a chart to a page, to include in a paper."""

import io
from collections.abc import Sequence

from matplotlib.backends.backend_pdf import PdfPages

from nqsolve.comparisons.report.document import Figure, Section
from nqsolve.comparisons.report.figures.drawing import Width, figure_of, styled
from nqsolve.errors import InputError


def pdf(sections: Sequence[Section]) -> bytes:
    blocks = (block for section in sections for block in section.blocks)
    charts = [block.chart for block in blocks if isinstance(block, Figure)]
    if not charts:
        raise InputError("there is no figure for a PDF, since no answer was confirmed")
    output = io.BytesIO()
    # Without a date, the same record gives the same bytes.
    with styled(), PdfPages(output, metadata={"CreationDate": None}) as pages:
        for chart in charts:
            pages.savefig(figure_of(chart, Width.PAPER))
    return output.getvalue()
