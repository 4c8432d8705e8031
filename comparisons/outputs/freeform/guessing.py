"""The conventions that a program follows, guessed from the start of its output."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from nqsolve.board import Board
from nqsolve.comparisons.findings import Remark
from nqsolve.comparisons.outputs.answer import Hints, Layout
from nqsolve.comparisons.outputs.boards import base_of
from nqsolve.comparisons.outputs.freeform import pieces
from nqsolve.comparisons.outputs.freeform.pieces import (
    Break,
    Cells,
    Data,
    Marks,
    Numbers,
    Record,
    Text,
)
from nqsolve.errors import Setting

Sample = list[tuple[Record, int]]
"""The first records, each with its line."""


class Conventions(NamedTuple):
    numeric_grid: bool  # a list such as 0 1 0 0 is a row of a grid
    numbered: bool  # each list starts with its own number, or with an array's unused slot
    base: int  # of the columns in a list
    cell_bases: tuple[int, int]  # of the row and the column in a pair
    queen_marks: str
    bare_marks: set[str]  # a line of one of these, such as ----, is a row and no separator
    asides: bool  # its boards are grids or numbered lists, so a ruler or an odd list is text
    pairs: bool  # a list of two numbers is one queen
    starts_empty: bool  # it draws the empty board before its search


def guess(sample: Sequence[Record], n: int, hints: Hints) -> Conventions:
    numbers = [r.values for r in sample if isinstance(r, Numbers) and not r.as_text]
    drawn = [record for record in sample if isinstance(record, Marks)]
    marks = Counter(mark[0] for row in drawn if not row.bare for mark in row.values)
    queens = _queen_marks(marks, n)
    lists = [values for values in numbers if not is_ruler(values, n)]
    rows = [values for values in lists if could_be_grid_row(values[len(values) == n + 1 :])]
    numeric_grid = n > 2 and 2 * len(rows) > len(lists) and not marks
    numeric_grid = hints.layout is Layout.GRID if hints.layout else numeric_grid
    lists = [values for values in lists if not (numeric_grid and could_be_grid_row(values[-n:]))]
    numbered = _are_numbered(lists, n) and len(numbers) > 1
    asides = numbered or (bool(marks or numeric_grid) and all(is_aside(v, n) for v in lists))
    lists += [] if asides else [values for values in numbers if is_ruler(values, n)]
    cells = [c for r in sample if isinstance(r, Cells) and not r.is_chess for c in r.values]
    if pairs := 2 < n <= len(lists) and all(len(values) == 2 for values in lists):
        cells, lists = cells + [(row, column) for row, column in lists], []
    columns = [column for values in lists for column in values[numbered:]]
    axes = columns, [row for row, _ in cells], [column for _, column in cells]
    first, top, left = (base_of(axis, n) if hints.base is None else hints.base for axis in axes)
    held = [any(mark[0] in queens for mark in row.values) for row in drawn if not row.bare]
    held = held or [any(row) for row in rows] or [c != -1 for values in lists[:2] for c in values]
    starts_empty = not any(held[:n]) and (sum(held[n : 2 * n]) == n > 3 or 1 < len(held) == n < 4)
    drawn_rows = [r for r in sample if isinstance(r, Marks) or (numeric_grid and pieces.size_of(r))]
    bare = (
        {*(marks or [row.values[0] for row in drawn])} if _has_bare_rows(drawn_rows, n) else set()
    )
    return Conventions(
        numeric_grid, numbered, first, (top, left), queens, bare, asides, pairs, starts_empty
    )


def _has_bare_rows(rows: list[Record], n: int) -> bool:
    """Separators have whole grids between them, and never come n together."""
    groups = groupby(rows, lambda row: isinstance(row, Marks) and row.bare)
    runs = [(bare, len(list(run))) for bare, run in groups]
    lengths = [length for bare, length in runs if not bare]
    are_torn = n > 0 and any(length % n for length in lengths[:-1] or lengths if length < 1_000)
    return are_torn or any(bare and length >= n for bare, length in runs)


def settle_lone_numbers(sample: Sample, board: Board, hints: Hints) -> list[Remark]:
    """A count with n digits looks like a board, and so does a table of sizes and counts."""
    n, counts, notes = board.n, list[object](), []
    data = [(r, line) for r, line in sample if isinstance(r, Data) and len(r.values) >= min(n, 2)]
    match [record for record, _ in data]:
        case [Numbers(digits, run_together)] if run_together or n == len(digits) == 1:
            alone = sum(record is not Break.GAP for record, _ in sample) == 1
            if alone and (hints.counting or (n == 1 and (board.blocked or digits[0] > 1))):
                counts = ["".join(map(str, digits))]
            elif alone and n == 1 and digits[0] == 0:
                doubt = "0 was taken for a column, though it could be a count"
                notes = [Remark(doubt, Setting("task", "count"))]
        case [_, Numbers([1])] if n == 1:  # a board, and then its total
            data, counts = data[1:], [1]
        case records if counts := [*_table_row(records, n)]:
            notes = [Remark(f"{n} {counts[0]} was taken for n and a count")]
    if counts:
        sample[:] = [entry for entry in sample if entry not in data]
        sample += [(Text(str(count)), data[0][1]) for count in counts]
    return notes


def _table_row(records: Sequence[Record], n: int) -> list[int]:
    """The numbers beside n, if the records are a table with a row for each size."""
    rows = [record.values for record in records if isinstance(record, Numbers) and record.values]
    sizes = [row[0] for row in rows]
    if n not in sizes or len(rows) < len(records) or sizes != sorted(set(sizes)):
        return []
    row = rows[sizes.index(n)]
    if len(rows) == 1:
        return [row[1]] if len(row) == 2 and (n != 2 or row[1] == 0) else []
    if any(len(other) != len(row) for other in rows) or not 1 < len(row) < min(n, 4):
        return []
    # A queen on each line has the same shape, unless the second column starts as the counts do.
    are_queens = sizes == list(range(1, n + 1)) and [other[1] for other in rows[:3]] != [1, 0, 0]
    return [] if are_queens else list(row[1:])


def is_ruler(values: Sequence[int], n: int) -> bool:
    return len(values) == n > 2 and list(values) in (list(range(n)), list(range(1, n + 1)))


def is_aside(values: Sequence[int], n: int) -> bool:
    """Whether a list has the shape of no board and no total: a ruler, or a trace of the search."""
    return is_ruler(values, n) or len(values) > n + 1


def empty_square(row: Sequence[int]) -> int:
    return -1 if 1 in row and row.count(-1) == len(row) - 1 else 0


def could_be_grid_row(values: Sequence[int]) -> bool:
    """Empty squares and ones, or empty squares and one queen's number."""
    empty = values.count(empty_square(values))
    return len(values) > 2 and (empty + values.count(1) == len(values) or empty == len(values) - 1)


def _are_numbered(lists: list[Sequence[int]], n: int) -> bool:
    if not lists or n < 4 or any(len(values) != n + 1 for values in lists):
        return False
    # Solutions for n + 1 can start in the same ways, but they hold n + 1 different columns.
    if any(min(values[1:]) < 1 for values in lists) and any(max(v[1:]) >= n for v in lists):
        return False
    if any(max(values[1:]) > n for values in lists):
        return False
    firsts = [values[0] for values in lists]
    counting = firsts[0] in (0, 1) and firsts == list(range(firsts[0], firsts[0] + len(firsts)))
    return counting or set(firsts) in ({0}, {-1})


def _queen_marks(marks: Counter[str], n: int) -> str:
    if any(mark in pieces.QUEENS for mark in marks):
        return pieces.QUEENS
    if 0 < marks["1"] < max(marks.values(), default=0):
        return pieces.QUEENS + "123456789"
    others = [mark for mark in marks if mark not in pieces.EMPTY_MARKS]
    others.sort(key=lambda mark: abs(n * marks[mark] - marks.total()))  # one in each row
    return pieces.QUEENS + (others[0] if others and len(marks) > 1 else "")
