"""A board file in any format. The text decides which, so standard input needs no name."""

import re

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.reading.formats.grid import parse_grid
from nqsolve.reading.formats.parameters import has_assignments, parse_parameters
from nqsolve.reading.formats.pycsp3 import parse_json
from nqsolve.reading.puzzle import Puzzle
from nqsolve.reading.sizes import looks_numeric, parse_whole
from nqsolve.reading.text import Malformed, NotABoard, line_at

MAX_LINES = 4_000_000


def parse_puzzle(text: str, bare_size: bool = True) -> Puzzle:
    """Raises `Malformed`. With `bare_size`, a lone number stands for an empty board."""
    if text.count("\n") > MAX_LINES:
        raise NotABoard(f"it has more than the limit of {MAX_LINES:,} lines")
    content = text.strip()
    if re.match(r'\{|\[\s*[\[{"0-9\]]', content):
        return Puzzle(parse_json(text))
    if wrapped := re.match(r"(?:[^\n{\[]*+\n)++(?=\{\s*+\")", text):  # under a title, or in a fence
        body = text[wrapped.end() :].rstrip().removesuffix("```")
        return Puzzle(parse_json("\n" * wrapped[0].count("\n") + body))
    if bare_size and "\n" not in content and looks_numeric(content):
        try:
            return Puzzle(Board(parse_whole(content)))
        except InputError as error:
            raise Malformed(str(error), line_at(text, text.index(content))) from None
    if not has_assignments(text):
        return Puzzle(parse_grid(text))
    try:
        return parse_parameters(text)
    except Malformed as error:
        try:
            return Puzzle(parse_grid(text))  # under a title such as "n = 8"
        except Malformed:
            raise error from None
