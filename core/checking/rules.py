"""The rules of the puzzle, checked naively and by geometry.

No backend may use this module, and it may not use the model that the backends share.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from nqsolve.board import Board, Cell
from nqsolve.notation import cell_name
from nqsolve.wording import plural, printable

_DIRECTIONS = {
    (0, 1): "row",
    (1, 0): "column",
    (1, 1): "falling diagonal",
    (1, -1): "rising diagonal",
}
_JUMPS = (1, 2), (1, -2), (2, 1), (2, -1)


@dataclass(frozen=True)
class Violation:
    """Why a placement is not a solution, and the cells that show it."""

    message: str
    cells: tuple[Cell, ...] = ()


def violation(board: Board, placement: Sequence[int]) -> Violation | None:
    """The first rule that `placement` breaks, or None for a solution. Linear in n.

    Whether a placement is also the best is not something that a check can tell.
    """
    if not board.is_classic:
        return queens_violation(board, board.cells_of(placement))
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


def queens_violation(board: Board, queens: Sequence[Cell]) -> Violation | None:
    """The same for queens on any cells, under any rules."""
    n, width, least = board.n, board.width, board.rules.at_least
    for row, column in queens:
        if not (0 <= row < n and 0 <= column < width):
            return Violation(f"the queen at {cell_name((row, column))} is off the board")
    if len(standing := set(queens)) < len(queens):
        twice = Counter(queens).most_common(1)[0][0]
        return Violation(f"two queens stand on {cell_name(twice)}", (twice,))
    if board.total not in (None, len(queens)):
        return Violation(f"it has {plural(len(queens), 'queen')}, not {board.total}")
    if fault := _clash(board, sorted(queens), "the queens"):
        return fault
    if absent := board.queens - standing:
        return Violation(f"the given queen at {cell_name(min(absent))} is missing", (min(absent),))
    if on := standing & board.blocked:
        return Violation(f"a queen stands on the blocked cell {cell_name(min(on))}", (min(on),))
    if least is not None and (weight := board.value_of(board.placement_of(queens))) < least:
        return Violation(f"it weighs {weight:,}, which is less than {least:,}")
    return None


def _clash(board: Board, queens: Sequence[Cell], who: str) -> Violation | None:
    """Two queens that attack each other, or too many of them in a row, column or region."""
    standing, rules, reach_of = set(queens), board.rules, _reaches(board)
    for queen in queens:
        if not (reach := reach_of(queen)).keys().isdisjoint(standing):
            cell = min(standing & reach.keys())
            message = f"{who} at {cell_name(queen)} and {cell_name(cell)} {reach[cell]}"
            return Violation(message, (queen, cell))
    homes: dict[str, Sequence[object]] = {}
    if rules.attack == "touch":
        homes = {"row": [row for row, _ in queens], "column": [column for _, column in queens]}
    if rules.regions:
        homes["region"] = [rules.regions[row][column] for row, column in queens]
    for kind, names in homes.items():
        if len(set(names)) < len(names):
            name, held = Counter(names).most_common(1)[0]
            if held > rules.stars:
                crowd = tuple(q for q, home in zip(queens, names, strict=True) if home == name)
                message = f"{kind} {printable(str(name), 20)} has {held} of {who}"
                return Violation(f"{message}, and takes {rules.stars}", crowd)
    return None


@lru_cache(maxsize=1)
def _reaches(board: Board) -> Callable[[Cell], dict[Cell, str]]:
    """The solutions of one board come in a long stream, and stand on the same cells."""
    return lru_cache(maxsize=1024)(lambda cell: dict(_attacked(board, *cell)))


def _attacked(board: Board, row: int, column: int) -> Iterator[tuple[Cell, str]]:
    """The cells that a queen attacks, in half of the directions: the other queen sees the rest."""
    n, width, rules = board.n, board.width, board.rules
    if rules.attack == "touch":
        for down, right in _DIRECTIONS:
            yield (row + down, column + right), "touch"
        return
    for (down, right), line in _DIRECTIONS.items():
        for steps in range(1, max(n, width)):
            r, c = row + steps * down, column + steps * right
            if rules.attack == "torus":
                r, c = r % n, c % n
            if not (r < n and 0 <= c < width) or (rules.walls and (r, c) in board.blocked):
                break
            yield (r, c), f"share a {line}"
    if rules.attack == "knight":
        for down, right in _JUMPS:
            yield (row + down, column + right), "are a knight's move apart"


def obstacle(board: Board) -> Violation | None:
    """A reason, visible without any search, why `board` has no solution."""
    givens = sorted(board.queens)
    for cell in givens:
        if cell in board.blocked:
            return Violation(f"the given queen at {cell_name(cell)} is on a blocked cell", (cell,))
    if not board.is_classic:
        if board.total is not None and len(givens) > board.total:
            message = f"it has {plural(len(givens), 'given queen')}, and takes {board.total}"
            return Violation(message, tuple(givens[: board.total + 1]))
        return _clash(board, givens, "the given queens")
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
