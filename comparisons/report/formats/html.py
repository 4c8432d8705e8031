"""A report as one HTML page that needs nothing else."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from markupsafe import Markup, escape

from nqsolve.comparisons.report.document import Block, Document, Heading, Paragraph, pieces
from nqsolve.comparisons.report.figures import drawing
from nqsolve.comparisons.report.figures.charts import swatch_svg


def page(document: Document) -> str:
    return _render("page.html", document)


def fragment(document: Document) -> str:
    """The report as one element with no script, whose styles leave the page around it alone."""
    return _render("fragment.html", document)


@cache  # compiling a template takes longer than filling it
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("nqsolve.comparisons.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["text"] = pass_context(lambda page, text: _inline(text, page["classes"]))
    environment.filters["remark_below"] = _remark_below
    environment.filters["plain"] = lambda text: "".join(piece for piece, _ in pieces(text))
    environment.filters["svg"] = drawing.svg
    environment.filters["grouped"] = _grouped
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment


def _render(template: str, document: Document) -> str:
    # A class is named after its look, so that two reports in one notebook cannot clash.
    classes = {
        backend: "-".join(["k", style.colour[1:], str(style.marker), *map(_digits, style.dashes)])
        for backend, style in document.styles.items()
    }
    swatches = {
        classes[backend]: quote(swatch_svg(style)) for backend, style in document.styles.items()
    }
    page = _environment().get_template(template)
    return page.render(document=document, swatches=swatches, classes=classes)


def _grouped(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Headings and sentences go with what follows them, so that a printed page can keep both."""
    group: list[Block] = []
    for block in blocks:
        if isinstance(block, Heading) and group:
            yield group
            group = []
        group.append(block)
        if not isinstance(block, Heading | Paragraph):
            yield group
            group = []
    if group:
        yield group


def _digits(length: float) -> str:
    return str(round(10 * length))


def _remark_below(text: str) -> Markup:
    """A number, with what follows it in brackets on a smaller line of its own."""
    number, bracket, remark = text.partition(" (")
    return Markup("{}<br><small>({}</small>").format(number, remark) if bracket else escape(text)


def _inline(text: str, classes: Mapping[str, str]) -> Markup:
    parts = []
    for piece, is_name in pieces(text):
        if not is_name:
            parts.append(str(escape(piece)))
        elif piece in classes:
            foldable = str(escape(piece)).replace(":", ":<wbr>")
            parts.append(f'<code class="k {classes[piece]}">{foldable}</code>')
        else:
            parts.append(f"<code>{escape(piece)}</code>")
    return Markup("".join(parts))
