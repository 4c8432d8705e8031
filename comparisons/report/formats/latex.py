"""A report's table as LaTeX, to `\\input` into a paper. It needs no package."""

import unicodedata

from nqsolve.comparisons.report.document import Table, pieces

_ROOMY_COLUMNS = 6  # more run off an article's page at the usual size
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
    alignment = "".join("r" if numeric else "l" for numeric in table.numeric)
    size, heads = r"\small", [_inline(column) for column in table.columns]
    if len(heads) > _ROOMY_COLUMNS:
        size = r"\footnotesize\setlength{\tabcolsep}{3pt}"
        heads = [_stacked(head, side) for head, side in zip(heads, alignment, strict=True)]
    lines = [
        r"\begin{table}",
        rf"\centering{size}",
        rf"\caption{{{_inline(table.caption)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\hline",
        " & ".join(heads) + r" \\",
        r"\hline",
    ]
    for row in table.rows:
        texts = ((_inline(entry.text), entry.tone) for entry in row)
        cells = (rf"\textbf{{{text}}}" if tone == "good" else text for text, tone in texts)
        lines.append(" & ".join(cells) + r" \\")
    return "\n".join([*lines, r"\hline", r"\end{tabular}", r"\end{table}", ""])


def _stacked(head: str, side: str) -> str:
    first, _, rest = head.partition(" ")
    return rf"\shortstack[{side}]{{{first}\\{rest}}}" if rest else head


def _inline(text: str) -> str:
    parts = []
    for piece, is_name in pieces(text):
        escaped = "".join(map(_character, piece)).replace("--", "-{}-" if is_name else "--")
        parts.append(rf"\texttt{{{escaped}}}" if is_name else escaped)
    return "".join(parts)


def _character(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    # pdfLaTeX stops at a character that it has no glyph for, but it has accented Latin letters.
    latin = character <= "\xff" and unicodedata.normalize("NFD", character)[0].isascii()
    return character if latin else f"{{[}}U+{ord(character):04X}{{]}}"
