"""The conventions that a program follows, guessed from the start of its output."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nqsolve.comparisons.outputs.answer import Hints, Layout
from nqsolve.comparisons.outputs.freeform.pieces import (
    OTHER_MARKS,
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
    axes: bool  # its grids have their columns' numbers above or below them


def guess(sample: Sequence[Record], n: int, hints: Hints) -> Conventions:
    numbers = [record.values for record in sample if isinstance(record, Numbers)]
    if hints.layout:
        numeric_grid = hints.layout is Layout.GRID
    else:
        numeric_grid = n > 2 and 2 * sum(map(could_be_grid_row, numbers)) > len(numbers)
    lists = [values for values in numbers if not (numeric_grid and could_be_grid_row(values))]
    numbered = _are_numbered(lists, n)
    pairs = [c for r in sample if isinstance(r, Cells) and not r.notation for c in r.values]
    bases = [
        _base((column for values in lists for column in values[numbered:]), n),
        _base((row for row, _ in pairs), n),
        _base((column for _, column in pairs), n),
    ]
    base, row_base, column_base = bases if hints.base is None else [hints.base] * 3
    marks = Counter(m[0] for record in sample if isinstance(record, Marks) for m in record.values)
    axes = bool(marks and lists) and all(is_axis(values, n) for values in lists)
    cell_bases = row_base, column_base
    return Conventions(numeric_grid, numbered, base, cell_bases, _queen_marks(marks), axes)


def is_axis(values: Sequence[int], n: int) -> bool:
    return n > 2 and list(values) in (list(range(n)), list(range(1, n + 1)))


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
    return len(lists) > 1 and (counting or set(firsts) in ({0}, {-1}))


def _base(numbers: Iterable[int], n: int) -> int:
    """A solution has a 0 if it counts from 0, and an n if it counts from 1."""
    return int(sum((number == n) - (number == 0) for number in numbers) > 0)


def _queen_marks(marks: Counter[str]) -> str:
    if any(mark in QUEENS for mark in marks):
        return QUEENS
    if "1" in marks:
        return QUEENS + "1"
    others = [mark for mark in marks if mark in OTHER_MARKS]
    return QUEENS + (min(others, key=marks.__getitem__) if others and len(marks) > 1 else "")
