"""A report's table as LaTeX, to `\\input` into a paper. It needs no package."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from nqsolve.comparisons.report.document import Entry, Table, pieces
from nqsolve.comparisons.report.formats.latex_layout import (
    SMALL,
    TableLayout,
    cell_lines,
    heading_lines,
    laid_out,
)

_SPELLINGS = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*`"},  # `\\` would read a [ or * that follows it
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "×": r"$\times$",
    "±": r"$\pm$",
    "µ": r"$\mu$",
    "–": "--",
}


def latex(table: Table) -> str:
    if shortfall := table.shortfall(len(table.rows)):
        table = replace(table, caption=f"{table.caption} {shortfall}")
    return "".join(f"{line}\n" for layout in laid_out(table) for line in _float(layout))


def _float(layout: TableLayout) -> Iterator[str]:
    size = layout.size
    gap = "" if size is SMALL else rf"\setlength{{\tabcolsep}}{{{size.gap}pt}}"
    yield r"\begin{table}[htbp]"
    yield rf"\centering\{size.command}{gap}"
    yield rf"\caption{{{_inline(layout.bands[0].caption)}}}"
    for band in layout.bands:
        yield r"\smallskip"
        yield from _tabular(band, layout.stacked)
    yield r"\end{table}"


def _tabular(table: Table, stacked: bool) -> Iterator[str]:
    sides = "".join("r" if numeric else "l" for numeric in table.numeric) or "l"
    heads = zip(table.columns, sides, strict=False)
    yield rf"\begin{{tabular}}{{{sides}}}"
    yield r"\hline"
    yield " & ".join(_stack(heading_lines(head, stacked), side) for head, side in heads) + r" \\"
    yield r"\hline"
    for first, *rest in table.rows:
        yield " & ".join([_stack(cell_lines(first.text), "l"), *map(_cell, rest)]) + r" \\"
    yield r"\hline"
    yield r"\end{tabular}\par"


def _cell(entry: Entry) -> str:
    text = _inline(entry.text)
    return rf"\textbf{{{text}}}" if entry.tone == "good" else text


def _stack(lines: Sequence[str], side: str) -> str:
    text = r"\\".join(map(_inline, lines))
    return rf"\shortstack[{side}]{{{text}}}" if lines[1:] else text


def _inline(text: str) -> str:
    parts = []
    for piece, is_name in pieces(text):
        escaped = "".join(map(_character, piece))
        if is_name:  # LaTeX would join its hyphens into dashes
            escaped = re.sub("-(?=-)", "-{}", escaped)
        parts.append(rf"\texttt{{{escaped}}}" if is_name else escaped)
    return "".join(parts)


def _character(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    # pdfLaTeX stops at a character that it has no glyph for, but it has accented Latin letters.
    latin = character <= "\xff" and unicodedata.normalize("NFD", character)[0].isascii()
    return character if latin else f"{{[}}U+{ord(character):04X}{{]}}"
