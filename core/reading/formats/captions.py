"""Titles and notes around a board. They are dropped only if they cannot be a part of it.

The name of a cell counts as a cell, unless it follows an ordinary word, as in "Puzzle A1".
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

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
    "either": r"diag(?:s|onals?)?|fixed|initial|holes?|obstacles?",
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
_ROW = re.compile(r"[.*#xXqQ♛♕]{2,}|[01]{3,}")
_BETWEEN_MARKS = re.compile(r"""[\s,;|\[\]()"']""")


def check_captions(captions: Sequence[tuple[int, str]], boards: Sequence[Board]) -> None:
    """Refuse a numbered line that gives a size or a cell which none of these boards has."""
    _check_length(sum(len(text) for _, text in captions))
    sizes = [board.n for board in boards]
    heading, last_line = "", 0
    for line, text in captions:
        words = re.sub("[♛♕]", " q ", text.lower())
        if (size := _SIZE.match(words)) and (said := int(size[1] or size[2])) not in sizes:
            raise Malformed(f"it says {said}, and the board is {sizes[0]}x{sizes[0]}", line)
        if line > last_line + 1 or re.search(r"[^\W\d]{3}", words):
            heading = ""
        if _LIST.match(words) or _adds_a_cell(heading, words.replace("_", " "), boards):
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


def _adds_a_cell(heading: str, words: str, boards: Sequence[Board]) -> bool:
    if any(_numbers_columns(words, board.n) for board in boards):
        return False
    if not heading and (two := re.fullmatch(r"\W*+([0-9]{1,9})\s++[0-9]++\W*+", words)):
        # A contest's input may give the size and one more number. Any other two are a cell.
        heading = "" if any(board.n == int(two[1]) for board in boards) else "fixed: "
    for topic, token in _listed_cells(heading + words):
        marked = [
            (topic != "blocked" and cell in board.queens)
            or (topic != "queens" and cell in board.blocked)
            for board in boards
            for cell in _meanings(token, board.n)
        ]
        if marked and not any(marked):
            return True
    return False


def _numbers_columns(words: str, n: int) -> bool:
    """Whether it is a row of headings, such as Q1,Q2,Q3,Q4 or 0 1 2 3."""
    first = re.match(r"\W*+([a-z]*+)([01])(\W++)", words)
    if first is None or not 2 <= n <= len(words):
        return False
    prefix, start, between = first[1], int(first[2]), first[3]
    return between.join(f"{prefix}{start + column}" for column in range(n)) in words


def _listed_cells(words: str) -> Iterator[tuple[str | None, re.Match[str]]]:
    """The tokens that stand for cells, each with the topic that the line gives it, if any."""
    topic, after_word = None, False
    for token in _TOKEN.finditer(words):
        match token.lastgroup:
            case "word" | "label":
                after_word = token.lastgroup == "word"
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


def _meanings(token: re.Match[str], n: int) -> Iterator[Cell]:
    """Two numbers may count from 0 or from 1. A name such as "v2" or "12:30" may be no cell."""
    if token["name"]:
        name = "".join(token[0].split())
        with suppress(InputError):
            yield parse_cell(re.sub("^q(?=[a-z])", "", name), n)  # Qb3 is a queen on b3
    else:
        row, column = map(int, re.findall("[0-9]+", token[0]))
        if row <= n and column <= n:
            yield from [(row, column), (row - 1, column - 1)]


def _part_of_board(text: str, line: int) -> Malformed:
    cause = f"{quoted(text.strip())} looks like a part of the board: put it there, or remove it"
    return Malformed(cause, line)
