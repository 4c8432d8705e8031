"""Queens that are given by name: {"Q1": 2, ...}, q[0] = 1, {"row": 0, "col": 1}, or in words."""

import re
from string import ascii_lowercase

from nqsolve.board import Board
from nqsolve.comparisons.outputs.freeform import prose
from nqsolve.comparisons.outputs.freeform.pieces import Cells

KEY = re.compile(r"""["']([A-Za-z_]\w{0,80})["']\s*:\s*""")
_FIELD = re.compile(rf"""{KEY.pattern}["']?(-?\d{{1,9}})(?:\.0)?["']?\s*(?:,|$)""")
_NUMBERED = re.compile(r"(q|queens?|r|row|x|c|col|column|v)_?(\d{1,9})")
_ASSIGNMENT = re.compile(r"[\s,;]*+([a-z]++)[_\[ ]?(\d{1,9})\]? ?(?:[=:]|->) ?(\d{1,9})\b")
_AXIS = r"(?:ow|ol|olumn)?\W{0,3}(\d{1,9})\b"
_SENTENCE = re.compile(rf"\b(r|c|queen){_AXIS}\D{{1,30}}\b(?!\1)(r|c){_AXIS}\W*$")


def queen_in_sentence(text: str) -> Cells | None:
    """As in "Row 0, column 1". A queen's number is her row or column, whichever is left."""
    if not (match := _SENTENCE.search(text.lower())) or prose.introduces_step(match.string):
        return None
    first, second = int(match[2]), int(match[4])
    return Cells([(first, second) if match[3] == "c" else (second, first)])


def queens_in_object(text: str, board: Board) -> Cells | None:
    fields = {key: int(value) for key, value in _FIELD.findall(text.lower())}
    for row, column in ("row", "col"), ("row", "column"), ("r", "c"), ("y", "x"):
        if row in fields and column in fields and (row != "y" or board.is_empty):
            return Cells([(fields[row], fields[column])])
    if sorted(fields) == [*ascii_lowercase[: board.n]]:
        fields = {f"c{ascii_lowercase.index(key)}": value for key, value in fields.items()}
    return _numbered([(key, v) for key, v in fields.items() if _NUMBERED.fullmatch(key)], board)


def assigned_queens(text: str, board: Board) -> Cells | None:
    """The cells in `R_3 = 1, R_1 = 2`, or the one in `q[0] = 1`."""
    fields, end, text = [], 0, text.lower()
    while (match := _ASSIGNMENT.match(text, end)) and len(match[3]) <= len(str(board.n)):
        fields.append((match[1] + match[2], int(match[3])))
        end = match.end()
    return None if text[end:].strip(" ,;") else _numbered(fields, board)


def _numbered(fields: list[tuple[str, int]], board: Board) -> Cells | None:
    """Names that may mean columns are read only on an empty board, where it is all the same."""
    named = [(match, value) for key, value in fields if (match := _NUMBERED.fullmatch(key))]
    prefixes = {match[1] for match, _ in named}
    by_rows = board.is_empty or prefixes <= {"q", "queen", "queens", "r", "row"}
    if len(prefixes) == 1 and by_rows and len(named) == len(fields):
        return Cells(sorted((int(match[2]), value) for match, value in named))
    return None
