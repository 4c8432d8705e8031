"""A board file in any format. The text decides which, so standard input needs no name."""

import re

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.reading.formats.captions import check_title
from nqsolve.reading.formats.fen import has_fen, parse_fen
from nqsolve.reading.formats.grid import check_hash_comments, parse_grids
from nqsolve.reading.formats.parameters import has_assignments, parse_parameters
from nqsolve.reading.formats.pycsp3 import parse_json
from nqsolve.reading.formats.regions import parse_lizards, parse_regions
from nqsolve.reading.puzzle import Puzzle
from nqsolve.reading.sizes import empty_board, looks_numeric
from nqsolve.reading.text import Malformed, NotABoard, line_at

MAX_LINES = 4_000_000
MAX_PUZZLES_LENGTH = 2_000_000  # characters in a file of regions


def parse_puzzles(text: str, bare_size: bool = True, walls: bool = False) -> list[Puzzle]:
    """One or more, or raises `Malformed`. With `bare_size`, a lone number is an empty board.

    With `walls`, a grid is a map: it need not be square, and a letter is a given queen.
    """
    if text.count("\n") > MAX_LINES:
        raise NotABoard(f"it has more than the limit of {MAX_LINES:,} lines")
    try:
        return _classic(text, bare_size, walls)
    except Malformed:  # so no file that is a classic board is ever taken for anything else
        if len(text) > MAX_PUZZLES_LENGTH or text.lstrip().startswith("{"):
            raise
        if boards := [board] if (board := parse_lizards(text)) else parse_regions(text):
            return list(map(Puzzle, boards))
        raise


def _classic(text: str, bare_size: bool, walls: bool) -> list[Puzzle]:
    content = text.strip()
    if re.match(r'\{|\[\s*[\[{"0-9\]]', content):
        return list(map(Puzzle, parse_json(text)))
    # Under a title, or in a fence.
    if wrapped := re.match(r'(?:[^\n{\[]*+\n)++(?=(?:\[\s*+)?\{\s*+")', text):
        body = text[wrapped.end() :].rstrip().removesuffix("```")
        boards = parse_json("\n" * wrapped[0].count("\n") + body)
        check_title(wrapped[0], boards[0])
        return list(map(Puzzle, boards))
    if bare_size and "\n" not in content and looks_numeric(content):
        try:
            return [Puzzle(empty_board(content))]
        except InputError as error:
            raise Malformed(str(error), line_at(text, text.index(content))) from None
    if ("/" in text or len(text) < 100) and has_fen(text):
        return list(map(Puzzle, parse_fen(text)))
    if has_assignments(text):
        return _grids_or_parameters(text, walls)
    return list(map(Puzzle, parse_grids(text, walls)))


def _grids_or_parameters(text: str, walls: bool) -> list[Puzzle]:
    """`n = 8` may be a grid's title, and a line that starts with # a comment or a row."""
    try:
        return list(map(Puzzle, parse_grids(text, walls)))
    except Malformed as error:
        as_grid = error
    try:
        puzzle = parse_parameters(text)
    except Malformed:
        if isinstance(as_grid, NotABoard) or re.search(r"[\[{(]", text):
            raise
        raise as_grid from None
    check_hash_comments(text, puzzle.board.n, puzzle == Puzzle(Board(puzzle.board.n)))
    return [puzzle]
