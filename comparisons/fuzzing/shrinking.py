"""From a failing board to a minimal one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from random import Random
from typing import Any

from nqsolve.board import Board, Cell, Rules
from nqsolve.comparisons.fuzzing.boards import ANY, BoardKinds, all_cells
from nqsolve.errors import InputError

_FRESH_BOARDS = 8  # tried at each smaller size, since cutting a board seldom keeps it solvable


def shrink(
    board: Board, fails: Callable[[Board], bool], chance: Random, kinds: BoardKinds
) -> Board:
    """A failing board that passes without any one of its cells, or any one row and column."""
    tried = {board}
    while True:
        for candidate in map(kinds.stripped, _simpler(board, chance, kinds)):
            if candidate not in tried and candidate.n in kinds.sizes:
                tried.add(candidate)
                if fails(candidate):
                    board = candidate
                    break
        else:
            return board


def _simpler(board: Board, chance: Random, kinds: BoardKinds) -> Iterator[Board]:
    """The boldest cuts come first."""
    n, marks = board.n, sorted(board.queens | board.blocked)
    if not kinds.are_puzzles:
        yield from map(Board, range(1, n + 1) if marks else range(1, n))
    elif marks:
        yield board.replacing((), ())
    stated = board.rules.stated()
    for name in (
        sorted(stated.keys() - {"width", *kinds.rules.stated()}) if ANY in kinds.varied else ()
    ):
        yield from _if_sound(board, {key: stated[key] for key in stated if key != name})
    size = len(marks) // 2
    while size:
        for start in range(0, len(marks), size):
            dropped = set(marks[start : start + size])
            yield board.replacing(board.queens - dropped, board.blocked - dropped)
        size //= 2
    if (marks or kinds.are_puzzles) and n > 1:
        for cell in all_cells(n, board.width):
            yield from _without(board, cell)
        smaller = (m for m in range(kinds.sizes[0], n) for _ in range(_FRESH_BOARDS))
        yield from (kinds.draw(chance, m) for m in smaller)
    for row, column in all_cells(n, board.width) if (weights := board.rules.weights) else ():
        lighter = [list(each) for each in weights or ()]
        lighter[row][column] = 0
        yield from _if_sound(board, stated | {"weights": lighter})


def _without(board: Board, crossing: Cell) -> Iterator[Board]:
    """The board without the row and the column that cross at a cell, if its rules allow that."""
    (row, column), rules = crossing, board.rules.stated()
    queens, blocked = (
        [(r - (r > row), c - (c > column)) for r, c in cells if r != row and c != column]
        for cells in (board.queens, board.blocked)
    )
    for name in rules.keys() & {"regions", "weights"}:
        rules[name] = [
            (*r[:column], *r[column + 1 :]) for r in (*rules[name][:row], *rules[name][row + 1 :])
        ]
    rules["width"] = board.width - 1
    with suppress(InputError):
        yield Board(board.n - 1, queens, blocked, Rules(**rules))


def _if_sound(board: Board, rules: dict[str, Any]) -> Iterator[Board]:
    with suppress(InputError):
        yield board.under(Rules(**rules))
