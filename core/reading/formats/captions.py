"""Titles and notes around a board. They are dropped only if they cannot be a part of it.

The name of a cell counts as a cell, unless it follows a word such as "Puzzle" or, in a title, any
ordinary word.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from string import ascii_lowercase

from nqsolve.board import Board, Cell
from nqsolve.errors import InputError
from nqsolve.notation import parse_cell
from nqsolve.reading.text import Malformed, NotABoard
from nqsolve.wording import quoted

MAX_CAPTION_LENGTH = 1_000_000
ABOUT_THE_FILE = "seed|title|name|author|date|source|version"

# Words that say what the cells after them are. Those of a solution are no part of the board.
_TOPICS = {
    "blocked": r"(?:no|blocked)\s++queens?|block(?:s|ed|ing)?|forbid(?:s|den)?|excluded?|walls?",
    "queens": r"queens?|q|givens?|(?:pre)?plac(?:ed?|ing|ement)|init",
    "either": r"diag(?:s|onals?)?|fixed|initial|holes?|obstacles?|avoid|except|not|without",
    "other": rf"solutions?|answers?|time|{ABOUT_THE_FILE}",
}
_TOPIC = "|".join(rf"(?P<{topic}>(?:{words})\b)" for topic, words in _TOPICS.items())
_LINK = r"(?:cells?|squares?|positions?|at|on|in|and|are|is|be|has|holds|a)\b"
_NUMBER = r"(?!0[0-9]{2})[0-9]{1,9}"  # the 000 of 1,000 is none
_TOKEN = re.compile(
    r"(?P<label>[:=]|q[0-9]++(?=\s*+[:=]))"
    rf"|(?P<pair>(?:r(?:ow)?\s*+{_NUMBER}[\s,]*+c(?:ol|olumn)?\s*+|{_NUMBER}\s*+,\s*+){_NUMBER}\b)"
    rf"|(?P<name>(?:[a-z]{{1,2}}|{_NUMBER}\s*+:\s*+){_NUMBER}\b)"
    rf"|(?P<spaced>{_NUMBER}\s++{_NUMBER}\b(?![,:][0-9]))"
    rf"|{_TOPIC}|(?P<at>(?:at|on)\b)|{_LINK}"
    r"|(?P<word>[0-9]++(?:[-/.][0-9]++){2}|[0-9]*+[^\W\d]\w*+)|[0-9]++"  # a date is a word too
)
_DESCRIPTION = re.compile(rf"[\])]?(?:\s++{_LINK}){{1,3}}\s++(?:{_TOPIC})")  # b3 "is blocked"
_HEADING = re.compile(r"[^\d:]*+:\W*+|\W*+[^\W\d]++\W*+")  # "Given queens:", or one word
_LIST = re.compile(
    r"\s*+(?:letting\s++\w++\s++be\b|(?:letting\s++)?\w++\s*+=)\s*+(?:[\[{(]|array2d)"
)
_SIZE = re.compile(
    r"\W*+(?:(?:letting|int|board|grid)\W++)?"
    r"(?:(?:n\s*+(?:[=:]|be\b)|size\W++)\s*+([0-9]{1,9})|([0-9]{1,9})\s*+[x×]\s*+\2\b)"
)
_NAMING = re.compile(
    "puzzle|problem|exercise|example|task|question|figure|fig|table|page|sheet|section|chapter"
    "|appendix|part|level|class|group|room|board|instance|test|case|set|paper|homework|week"
)
_LINE = r"(?:row|col(?:umn)?|rank|(?:anti-?)?diag(?:onal)?)"
_WHICH = (
    r"(?:[0-9]{1,9}(?:st|nd|rd|th)|first|second|third|(?:four|fif|six|seven|eigh|nin|ten)th|last"
    r"|top|bottom|upper|lower|(?:left|right)(?:most|-hand)?|middle|cent(?:er|re|ral)|corner|outer"
    r"|main|long|leading|principal|odd|even)"
)
# "Row 2", "column c" or "the last row", but not "each row" or "8 rows".
_PLACE = re.compile(
    rf"\b(?:{_LINE}(?P<plural>s)?[\s:=#(\[]*+(?:(?:no|number|index)\W++)?"
    r"(?P<which>-?[0-9]++|(?<=\W)(?:[b-z][0-9]*+|a[0-9]*+(?! queen| row| col| diag)"
    r"|zero|one(?! queen)|two|three|four|five|six|seven|eight|nine|ten))"
    rf"|{_WHICH}[\s-]++(?:(?:two|three|four|[0-9])\s++)?(?:{_LINE}|cell|square|corner|edge|file)s?"
    r"|[a-z]-(?:file|column)|file [b-h]|(?:cell|square) [0-9]++(?![\s,:]++[0-9]))\b"
)
_AREA = re.compile(
    r"\b(?:corners?|edges?|borders?|middle|cent(?:er|re)|anti-?diagonal|(?:the|both) diagonals?"
    r"|diagonals? (?:is|are|from|through))\b"
)
_RULING = re.compile(rf"\b(?:{_TOPICS['blocked']}|avoid|empty|free|off|queens? (?:is|in|on|at))\b")
_ROW = re.compile(r"[.*#xXqQ♛♕]{2,}|[01]{3,}")
_BETWEEN_MARKS = re.compile(r"""[\s,;|\[\]()"']""")


def check_captions(
    captions: Sequence[tuple[int, str]], boards: Sequence[Board], below: bool = False
) -> None:
    """Refuse a line that names a row or the like, or a size or cell that no board here has."""
    _check_length(sum(len(text) for _, text in captions))
    sizes = [board.n for board in boards]
    heading, last_line = "", 0
    for line, text in captions:
        words = re.sub("[♛♕]", " q ", text.lower())
        if (size := _SIZE.match(words)) and (said := int(size[1] or size[2])) not in sizes:
            raise Malformed(f"it says {said}, and the board is {sizes[0]}x{sizes[0]}", line)
        if line > last_line + 1 or re.search(r"[^\W\d]{3}", words):
            heading = ""
        spaced = words.replace("_", " ")
        if _LIST.match(words) or _adds_to_board(heading, spaced, boards, below):
            raise _part_of_board(text, line)
        if _HEADING.fullmatch(words):
            heading = f"{words[-100:]}: "
        last_line = line


def check_title(text: str, board: Board) -> None:
    """The same for the text above a board that is not a grid, where a grid's row is wrong too."""
    _check_length(len(text) - text.count("\n"))
    captions = [(line, each) for line, each in enumerate(text.split("\n"), 1) if each.strip()]
    for line, caption in captions:
        if is_row(caption, board.n):
            raise _part_of_board(caption, line)
    check_captions(captions, [board])


def marks_in(text: str) -> str:
    """A line without the separators, brackets and quotes that a row may have."""
    return _BETWEEN_MARKS.sub("", text)


def is_row(text: str, n: int) -> bool:
    """Whether it is all cell marks. One mark repeated is a rule, unless it is a board wide."""
    marks = marks_in(text)
    is_mixed = len(set(marks[1:])) > 1 and not marks.isdigit()
    return bool(_ROW.fullmatch(marks)) and (len(marks) == n or is_mixed)


def _check_length(length: int) -> None:
    if length > MAX_CAPTION_LENGTH:
        raise NotABoard(f"it has a title or a note of over {MAX_CAPTION_LENGTH:,} characters")


def _adds_to_board(heading: str, words: str, boards: Sequence[Board], below: bool) -> bool:
    if any(_numbers_columns(words, board.n) for board in boards):
        return False
    if _names_a_place(heading + words, [str(board.n) for board in boards]):
        return True
    if not heading and (two := re.fullmatch(r"\W*+([0-9]{1,9})\s++[0-9]++\W*+", words)):
        # A contest's input may give the size and one more number. Any other two are a cell.
        heading = "" if any(board.n == int(two[1]) for board in boards) else "fixed: "
    for topic, token in _listed_cells(heading + words, below):
        marked = [
            (topic != "blocked" and cell in board.queens)
            or (topic != "queens" and cell in board.blocked)
            for board in boards
            for cell in _meanings(token, board.n, board.width)
        ]
        if marked and not any(marked):
            return True
    return False


def _names_a_place(words: str, sizes: Sequence[str]) -> bool:
    """Whether it names a row, a column or a diagonal, or a cell in words."""
    if re.match(r"\W*+(?:solution|answer)s?\W*+:", words):
        return False
    words = _TOKEN.sub(lambda token: "" if token["pair"] and "r" in token[0] else token[0], words)
    for place in _PLACE.finditer(words):
        rules = _RULING.search(words)
        if rules or not (place["plural"] and place["which"] in sizes):  # "rows: 8" is a size
            return True
    return bool(_AREA.search(words) and _RULING.search(words))


def _numbers_columns(words: str, n: int) -> bool:
    """Whether it is a row of headings, such as Q1,Q2,Q3,Q4 or 0 1 2 3."""
    first = re.match(r"\W*+(col(?:umn)? |[a-z]*+)([01a])(\W++)", words)
    if first is None or not 2 <= n <= len(words):
        return False
    prefix, start, between = first.groups()
    labels = ascii_lowercase[:n] if start == "a" else range(int(start), int(start) + n)
    return between.join(f"{prefix}{label}" for label in labels) in words


def _listed_cells(words: str, below: bool) -> Iterator[tuple[str | None, re.Match[str]]]:
    """The tokens that stand for cells, each with the topic that the line gives it, if any."""
    topic, after_word = None, False
    for token in _TOKEN.finditer(words):
        match token.lastgroup:
            case "word" | "label":
                after_word = bool(token["word"]) and not (below and _is_prose(token[0]))
            case "at":  # "a queen stands on b3"
                after_word = after_word and topic is None
            case "name" | "pair" | "spaced":
                described = _DESCRIPTION.match(words, token.end())
                if described and described.lastgroup != "other":
                    yield described.lastgroup, token
                elif not after_word and topic != "other" and (topic or not token["spaced"]):
                    yield topic, token
                after_word = False
            case str(named):
                topic, after_word = named, False


def _is_prose(word: str) -> bool:
    return word.isalpha() and not _NAMING.fullmatch(word)


def _meanings(token: re.Match[str], n: int, width: int) -> Iterator[Cell]:
    """Two numbers may count from 0 or from 1. A name such as "v2" or "12:30" may be no cell."""
    if token["name"]:
        name = "".join(token[0].split())
        with suppress(InputError):
            yield parse_cell(re.sub("^q(?=[a-z])", "", name), n, width)  # Qb3 is a queen on b3
    else:
        row, column = map(int, re.findall("[0-9]+", token[0]))
        if row <= n and column <= width:
            yield from [(row, column), (row - 1, column - 1)]


def _part_of_board(text: str, line: int) -> Malformed:
    cause = f"{quoted(text.strip())} looks like a part of the board, so the file is ambiguous"
    return Malformed(f"{cause}: put it there, or remove it", line)
