"""The rules of the puzzle, checked naively. No backend may use this module."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nqsolve.board import Board, Cell
from nqsolve.notation import cell_name


@dataclass(frozen=True)
class Violation:
    """Why a placement is not a solution, and the cells that show it."""

    message: str
    cells: tuple[Cell, ...] = ()


def violation(board: Board, placement: Sequence[int]) -> Violation | None:
    """The first rule that `placement` breaks, or None for a solution. Linear in n."""
    n = board.n
    if len(placement) != n:
        return Violation(f"it has {len(placement)} queens, not {n}")
    for row, column in enumerate(placement):
        if not 0 <= column < n:
            return Violation(f"the queen of row {row} is off the board, in column {column}")
    if attack := _attack(n, placement):
        return attack
    if absent := [(row, column) for row, column in board.queens if placement[row] != column]:
        return Violation(f"the given queen at {cell_name(min(absent))} is missing", (min(absent),))
    if board.blocked:
        for cell in enumerate(placement):
            if cell in board.blocked:
                return Violation(f"a queen stands on the blocked cell {cell_name(cell)}", (cell,))
    return None


def obstacle(board: Board) -> Violation | None:
    """A reason, visible without any search, why `board` has no solution."""
    givens = sorted(board.queens)
    for cell in givens:
        if cell in board.blocked:
            return Violation(f"the given queen at {cell_name(cell)} is on a blocked cell", (cell,))
    holders: dict[tuple[str, int], Cell] = {}
    for row, column in givens:
        for line in _lines(row, column):
            if line in holders:
                return _sharing("the given queens", holders[line], (row, column), line[0])
            holders[line] = row, column
    for axis, name in enumerate(("row", "column")):
        sizes = Counter(cell[axis] for cell in board.blocked)
        if full := [index for index, size in sizes.items() if size == board.n]:
            cells = sorted(cell for cell in board.blocked if cell[axis] == min(full))
            return Violation(f"every cell of {name} {min(full)} is blocked", tuple(cells))
    return None


def _attack(n: int, placement: Sequence[int]) -> Violation | None:
    # Bytes rather than sets, so that ten million queens fit in memory.
    columns, falling, rising = bytearray(n), bytearray(2 * n), bytearray(2 * n)
    for row, column in enumerate(placement):
        if columns[column] or falling[row - column + n] or rising[row + column]:
            return _first_attacker(enumerate(placement), (row, column))
        columns[column] = falling[row - column + n] = rising[row + column] = 1
    return None


def _first_attacker(queens: Iterable[Cell], victim: Cell) -> Violation:
    lines = _lines(*victim)
    queen, line = next((q, line) for q in queens for line in _lines(*q) if line in lines)
    return _sharing("the queens", queen, victim, line[0])


def _lines(row: int, column: int) -> tuple[tuple[str, int], ...]:
    return (
        ("row", row),
        ("column", column),
        ("falling diagonal", row - column),
        ("rising diagonal", row + column),
    )


def _sharing(who: str, one: Cell, other: Cell, line: str) -> Violation:
    message = f"{who} at {cell_name(one)} and {cell_name(other)} share a {line}"
    return Violation(message, (one, other))
