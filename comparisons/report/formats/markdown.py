"""A report as Markdown for a git host, with its figures as SVG files."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from nqsolve.comparisons.report.document import (
    Block,
    Bullets,
    Command,
    Document,
    Entry,
    Figure,
    Heading,
    Listing,
    Paragraph,
    Pictures,
    Table,
    pieces,
)
from nqsolve.comparisons.report.figures import drawing
from nqsolve.wording import printable

MAX_ROWS = 300
_FOLDED_ABOVE = 40  # rows
_GALLERY_WIDTH = 720  # pixels

# Besides CommonMark's own marks: GitHub's tables, maths, mentions, emoji and bare links.
_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=[/a-z])|(?<=www)\.|^[-+=]")


def markdown(document: Document, folder: str) -> tuple[str, dict[str, str]]:
    """The text, and the files that it expects to find in `folder`, by name."""
    figures: dict[str, str] = {}
    parts = [f"# {_inline(document.title)}", _inline(document.subtitle), _inline(document.note)]
    for section in document.sections:
        parts.append(f"## {section.title}")
        for block in section.blocks:
            parts.extend(_paragraphs(block, quote(folder, errors="replace"), figures))
    return "\n\n".join(part for part in parts if part) + "\n", figures


def _paragraphs(block: Block, folder: str, figures: dict[str, str]) -> Iterator[str]:
    match block:
        case Paragraph(text, "good" | "bad" | "unsure"):
            yield f"> **{_inline(text)}**"
        case Paragraph(text):
            yield _inline(text)
        case Heading(text, id):
            yield f"### {_inline(text)}" + (f' <a name="{id}"></a>' if id else "")
        case Bullets(items):
            yield "\n".join(f"- {_inline(item)}" for item in items)
        case Command(text):
            fence = _backticks(text, 3)
            yield f"{fence}sh\n{printable(text)}\n{fence}"
        case Listing(lines):
            text = "\n".join(map(printable, lines))
            fence = _backticks(text, 3)
            yield f"{fence}text\n{text}\n{fence}"
        case Table():
            yield from _table(block)
        case Figure(id, caption, chart):
            figures[f"{id}.svg"] = drawing.svg(chart)
            yield f"![{chart.y.label} against {chart.x.label}]({folder}/{id}.svg)"
            yield _inline(caption)
        case Pictures(id, pictures, pixels):
            cells = []
            for number, picture in enumerate(pictures, 1):
                file = f"{id}-{number}.svg"
                figures[file] = picture.svg
                image = f'<img src="{folder}/{file}" width="{pixels}" alt="Picture {number}">'
                cells.append((image, _inline(picture.caption, in_table=True)))
            across = max(1, _GALLERY_WIDTH // (pixels + 30))
            for start in range(0, len(cells), across):
                images, captions = zip(*cells[start : start + across], strict=True)
                yield "\n".join(map(_row, [images, (":-:",) * len(images), captions]))


def _table(table: Table) -> Iterator[str]:
    rows = table.rows[:MAX_ROWS]
    yield f"{_inline(table.caption)} {table.shortfall(len(rows))}".strip()
    lines = [
        _row(tuple(_inline(column, in_table=True) for column in table.columns)),
        _row(tuple("--:" if numeric else ":--" for numeric in table.numeric)),
    ]
    for row in rows:
        lines.append(_row(tuple(map(_cell, row))))
    if len(rows) > _FOLDED_ABOVE:
        lines = [f"<details><summary>{len(rows):,} rows</summary>\n", *lines, "\n</details>"]
    yield "\n".join(lines)


def _cell(entry: Entry) -> str:
    text = _inline(entry.text, in_table=True)
    text = f"[{text}](#{entry.link})" if entry.link else text
    return f"**{text}**" if entry.tone in ("good", "bad") else text


def _row(cells: tuple[str, ...]) -> str:
    return f"| {' | '.join(cells)} |"


def _inline(text: str, in_table: bool = False) -> str:
    parts = []
    for piece, is_name in pieces(text):
        # Renderers differ on a bar within code within a table, so such a name stays plain.
        if is_name and not (in_table and "|" in piece):
            ticks, pad = _backticks(piece, 1), " " if "`" in piece else ""
            parts.append(f"{ticks}{pad}{piece}{pad}{ticks}")
        else:
            parts.append(_SPECIAL.sub(r"\\\g<0>", piece))
    return "".join(parts).strip()


def _backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
