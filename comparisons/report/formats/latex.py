"""A report's table as LaTeX that needs no package, fitted to the page of an article."""

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from nqsolve.comparisons.report.document import Entry, Table, name, pieces

# In points, for the `article` class at 10 pt. Most other one-column classes are roomier.
PAGE_WIDTH = 345
PAGE_HEIGHT = 530
_CAPTION_LINE = 12
_CAPTION_CHARACTERS = 70  # on a line
_LONGEST_NAME = 44  # characters on one line of a cell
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


class TypeSize(NamedTuple):
    command: str
    digit: float  # the width of a digit
    line: float  # the height of a row
    gap: float  # the space on each side of a column


SMALL = TypeSize("small", 4.63, 11, 6)
FOOTNOTE = TypeSize("footnotesize", 4.25, 9.5, 3)
SCRIPT = TypeSize("scriptsize", 3.99, 8, 2.5)
TINY = TypeSize("tiny", 3.41, 6, 2)


@dataclass(frozen=True)
class TableLayout:
    """One float. Its bands stand one above another, and each repeats the first column."""

    size: TypeSize
    bands: Sequence[Table]
    stacked: bool  # whether long headings take several lines

    @property
    def height(self) -> float:
        lines = sum(
            max(len(heading_lines(column, self.stacked)) for column in band.columns) * 1.2
            + sum(len(cell_lines(row[0].text)) for row in band.rows)
            + 1
            for band in self.bands
        )
        caption = math.ceil(len(self.bands[0].caption) / _CAPTION_CHARACTERS)
        return lines * self.size.line + caption * _CAPTION_LINE


def laid_out(table: Table) -> list[TableLayout]:
    """One float, unless the table has more rows than a page can hold in the smallest type."""
    if not table.rows:
        return [TableLayout(SMALL, [table], False)]
    fitting = (layout for layout in _layouts(table) if layout.height <= PAGE_HEIGHT)
    if layout := next(fitting, None):
        return [layout]
    if len(table.rows) == 1:
        return [TableLayout(TINY, _bands(table, TINY, True), True)]
    half = len(table.rows) // 2
    rest = replace(table, rows=table.rows[half:], caption="The table before, continued.")
    return [*laid_out(replace(table, rows=table.rows[:half])), *laid_out(rest)]


def heading_lines(heading: str, stacked: bool) -> list[str]:
    if not stacked:
        return [heading]
    lines: list[str] = []
    for piece, is_name in pieces(heading):
        lines += map(name, _parts(piece)) if is_name else piece.strip().split(" ", 1)
    return [line for line in lines if line] or [""]


def cell_lines(text: str) -> list[str]:
    """A long name in the first column is folded, so that the numbers keep their room."""
    return heading_lines(text, stacked=len(text) > _LONGEST_NAME)


def _parts(text: str) -> list[str]:
    words = re.split(r"(?<=:)| (?=\()", text)
    return [w[at : at + _LONGEST_NAME] for w in words for at in range(0, len(w), _LONGEST_NAME)]


def _layouts(table: Table) -> Iterator[TableLayout]:
    """Those that fit the page's width, the easiest to read first."""
    directions = [table, _turned(table)] if table.is_grid else [table]
    for sizes in (SMALL, FOOTNOTE, SCRIPT), (TINY,):
        layouts = [
            TableLayout(size, _bands(each, size, stacked), stacked)
            for size in sizes
            for stacked in (False, True)
            for each in directions
        ]
        yield from sorted(layouts, key=lambda layout: len(layout.bands))


def _turned(table: Table) -> Table:
    heading, *rows = zip([Entry(c, 0) for c in table.columns], *table.rows, strict=True)
    return replace(table, columns=[entry.text for entry in heading], rows=rows)


def _bands(table: Table, size: TypeSize, stacked: bool) -> list[Table]:
    """The fewest bands, with about as many columns in each, that all fit the width."""
    first, *widths = (_column_width(table, at, size, stacked) for at in range(len(table.columns)))
    spans = [(0, len(widths))]
    for count in range(1, len(widths) + 1):
        spans = list(pairwise(-(-len(widths) * k // count) for k in range(count + 1)))
        if all(first + sum(widths[start:end]) <= PAGE_WIDTH for start, end in spans):
            break
    return [
        replace(
            table,
            columns=[table.columns[0], *table.columns[start + 1 : end + 1]],
            rows=[[row[0], *row[start + 1 : end + 1]] for row in table.rows],
        )
        for start, end in spans
    ]


def _column_width(table: Table, index: int, size: TypeSize, stacked: bool) -> float:
    widths = list(map(_digits_wide, heading_lines(table.columns[index], stacked)))
    for entry in (row[index] for row in table.rows):
        widest = max(map(_digits_wide, [entry.text] if index else cell_lines(entry.text)))
        widths.append(widest * (1.15 if entry.tone == "good" else 1))  # bold is wider
    return max(widths) * size.digit + 2 * size.gap


def _digits_wide(text: str) -> float:
    """Computer Modern's widths, roughly, with a digit as 1."""
    return sum(
        1.03 * len(piece) if is_name else sum(map(_character_width, piece))
        for piece, is_name in pieces(text)
    )


def _character_width(character: str) -> float:
    if character in " .,:()ijlftrs":
        return 0.72
    if character in "mw%×" or character.isupper():
        return 1.6
    return 1 if character.isdigit() else 1.08


def latex(table: Table, stem: str) -> str:
    """Its label holds the `stem` of the file's name, so that a paper can input several files."""
    if shortfall := table.shortfall(len(table.rows)):
        table = replace(table, caption=f"{table.caption} {shortfall}")
    label = re.sub("[^A-Za-z0-9]+", "-", f"{stem}-{table.id}").strip("-")
    floats = (
        _float(each, f"{label}-{k}" if k > 1 else label)
        for k, each in enumerate(laid_out(table), 1)
    )
    return "".join(f"{line}\n" for lines in floats for line in lines)


def _float(layout: TableLayout, label: str) -> Iterator[str]:
    size = layout.size
    gap = "" if size is SMALL else rf"\setlength{{\tabcolsep}}{{{size.gap}pt}}"
    yield r"\begin{table}[htbp]"
    yield rf"\centering\{size.command}{gap}"
    yield rf"\caption{{{_inline(layout.bands[0].caption)}}}"
    yield rf"\label{{tab:{label}}}"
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
