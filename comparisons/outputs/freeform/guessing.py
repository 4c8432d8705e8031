"""The conventions that a program follows, guessed from the start of its output."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from nqsolve.comparisons.outputs.answer import Hints, Layout
from nqsolve.comparisons.outputs.boards import base_of
from nqsolve.comparisons.outputs.freeform.pieces import (
    EMPTY_MARKS,
    QUEENS,
    Cells,
    Marks,
    Numbers,
    Record,
)


@dataclass(frozen=True)
class Conventions:
    numeric_grid: bool  # a list such as 0 1 0 0 is a row of a grid
    numbered: bool  # each list starts with its own number, or with an array's unused slot
    base: int  # of the columns in a list
    cell_bases: tuple[int, int]  # of the row and the column in a pair
    queen_marks: str
    grid_marks: frozenset[str]
    rulers: bool  # its boards have their columns' numbers above or below them
    pairs: bool  # a list of two numbers is one queen


def guess(sample: Sequence[Record], n: int, hints: Hints) -> Conventions:
    numbers = [record.values for record in sample if isinstance(record, Numbers)]
    rows = [record.values for record in sample if isinstance(record, Marks) and not record.bare]
    unruled = [values for values in numbers if not is_ruler(values, n)]
    grid_rows = sum(could_be_grid_row(values[len(values) == n + 1 :]) for values in unruled)
    numeric_grid = (
        hints.layout is Layout.GRID if hints.layout else n > 2 and 2 * grid_rows > len(unruled)
    )
    lists = [values for values in unruled if not (numeric_grid and could_be_grid_row(values[-n:]))]
    numbered = _are_numbered(lists, n) and len(numbers) > 1
    rulers = numbered or (not lists and bool(rows or grid_rows))
    lists += [] if rulers else [values for values in numbers if is_ruler(values, n)]
    cells = [c for r in sample if isinstance(r, Cells) and not r.notation for c in r.values]
    if pairs := 2 < n <= len(lists) and all(len(values) == 2 for values in lists):
        cells, lists = cells + [(row, column) for row, column in lists], []
    bases = [
        base_of((column for values in lists for column in values[numbered:]), n),
        base_of((row for row, _ in cells), n),
        base_of((column for _, column in cells), n),
    ]
    base, top, left = bases if hints.base is None else [hints.base] * 3
    marks = Counter(mark[0] for row in rows for mark in row)
    queens = _queen_marks(marks)
    return Conventions(
        numeric_grid, numbered, base, (top, left), queens, frozenset(marks), rulers, pairs
    )


def table_row(records: Sequence[Record], n: int) -> list[int]:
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


def could_be_grid_row(values: Sequence[int]) -> bool:
    """Zeros and ones, or zeros and one queen's number."""
    zeros = values.count(0)
    return len(values) > 2 and (zeros + values.count(1) == len(values) or zeros == len(values) - 1)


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


def _queen_marks(marks: Counter[str]) -> str:
    if any(mark in QUEENS for mark in marks):
        return QUEENS
    if "1" in marks:
        return QUEENS + "123456789"
    others = [mark for mark in marks if mark not in EMPTY_MARKS]
    return QUEENS + (min(others, key=marks.__getitem__) if others and len(marks) > 1 else "")
