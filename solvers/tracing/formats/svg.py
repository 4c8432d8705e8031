"""A canvas as SVG: one path for each pen, and no ids, so that many can share a notebook."""

from html import escape
from itertools import pairwise

from nqsolve.solvers.tracing.formats.canvas import Canvas, Lettering, Pen, Spot


def as_svg(canvas: Canvas) -> str:
    width, height = round(canvas.width), round(canvas.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        f' height="{height}" style="max-width:100%;height:auto" font-family="sans-serif"'
        f' stroke-linecap="round" role="img" aria-label="{escape(canvas.description)}">',
        f'<path fill="#fff" d="M0 0H{width}V{height}H0z"/>',
        *(_path(pen, canvas.outlines[pen]) for pen in sorted(canvas.outlines)),
        *map(_text, canvas.labels),
        "</svg>\n",
    ]
    return "\n".join(parts)


def _path(pen: Pen, outlines: list[list[Spot]]) -> str:
    paint = f'fill="{pen.colour}"'
    if pen.width:
        paint = f'fill="none" stroke="{pen.colour}" stroke-width="{pen.width:.2g}"'
    dashes = ' stroke-dasharray="4"' if pen.dashed else ""
    return f'<path {paint}{dashes} d="{"".join(map(_outline, outlines))}"/>'


def _outline(spots: list[Spot]) -> str:
    tenths = [(round(10 * x), round(10 * y)) for x, y in spots]
    closed = len(tenths) > 2 and tenths[0] == tenths[-1]
    moves = [f"M{tenths[0][0] / 10:g} {tenths[0][1] / 10:g}"]
    for (x1, y1), (x2, y2) in pairwise(tenths[:-1] if closed else tenths):
        dx, dy = (x2 - x1) / 10, (y2 - y1) / 10
        moves.append(f"h{dx:g}" if not dy else f"v{dy:g}" if not dx else f"l{dx:g} {dy:g}")
    return "".join(moves).replace(" -", "-") + ("z" if closed else "")


def _text(label: Lettering) -> str:
    weight = ' font-weight="bold"' if label.bold else ""
    anchor = ' text-anchor="middle"' if label.centred else ""
    return (
        f'<text x="{label.x:.0f}" y="{label.y:.0f}" font-size="{label.size}"'
        f' fill="{label.colour}"{weight}{anchor}>{escape(label.text)}</text>'
    )
