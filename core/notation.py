"""Names of cells: `b4` as in chess, and `ROW:COLUMN` from 0."""

import re
from string import ascii_lowercase

from nqsolve.board import Cell
from nqsolve.errors import InputError
from nqsolve.wording import quoted

_CHESS = re.compile(r"([a-z]{1,6})([0-9]{1,9})")
_ROW_COLUMN = re.compile(r"(-?[0-9]{1,9}):(-?[0-9]{1,9})")


def file_name(column: int) -> str:
    """A column's letters. After z come aa, ab and so on, as in a spreadsheet."""
    before, letter = divmod(column, 26)
    return (file_name(before - 1) if before else "") + ascii_lowercase[letter]


def column_of(file: str) -> int:
    column = 0
    for letter in file:
        column = column * 26 + ascii_lowercase.index(letter) + 1
    return column - 1


def chess_name(cell: Cell, n: int) -> str:
    row, column = cell
    return f"{file_name(column)}{n - row}"


def cell_name(cell: Cell) -> str:
    return f"{cell[0]}:{cell[1]}"


def parse_cell(text: str, n: int, width: int | None = None) -> Cell:
    word, width = text.strip().lower(), width or n
    if match := _ROW_COLUMN.fullmatch(word):
        row, column = int(match[1]), int(match[2])
    elif match := _CHESS.fullmatch(word):
        row, column = n - int(match[2]), column_of(match[1])
    else:
        raise InputError(f"{quoted(text)} is not a cell: write b4, or ROW:COLUMN from 0, as in 4:1")
    if not (0 <= row < n and 0 <= column < width):
        raise InputError(f"cell {word} is off the {n}x{width} board")
    return row, column


def parse_cells(text: str, n: int, width: int | None = None) -> list[Cell]:
    """Cells separated by commas, semicolons or spaces."""
    return [parse_cell(word, n, width) for word in re.split(r"[,;\s]+", text) if word]
