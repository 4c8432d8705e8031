"""The rules as groups of cells, which is all that a library backend or an exporter has to post.

Whatever stands on this model shares its bugs. So the checker and `backtrack` read the rules by
geometry, and never import it.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from itertools import product, starmap
from operator import add, sub
from typing import Any, NamedTuple

from nqsolve.board import Board, Cell

QUOTAS = "row", "column", "region"
"""The kinds of group that may have to be filled. Each kind puts every cell in one group."""


class Group(NamedTuple):
    """Between `least` and `most` of these cells hold a queen."""

    kind: str  # "row", "rising diagonal", "region" and so on
    cells: tuple[Cell, ...]
    least: int
    most: int
    name: Hashable = None  # which one of its kind


@dataclass(frozen=True)
class Model:
    cells: list[Cell]
    groups: list[Group]
    objective: dict[Cell, int] | None  # each cell's weight, which is 1 where the most queens win
    at_least: int | None  # the weight that the cells must reach; with none, it is to be maximised
    impossible: bool  # there is plainly no solution, so nothing need be posted


class _Family(NamedTuple):
    """Groups of one kind that share no cell."""

    kind: str
    name_of: Callable[[int, int], Any]  # from a cell's row and column to its group
    most: int = 1


def model_of(board: Board, reduced: bool = False) -> Model:
    """A `reduced` model is of what is left to do: only the cells that can still take a queen."""
    families, placed = list(_families(board)), board.queens if reduced else frozenset()
    held = [Counter(starmap(family.name_of, placed)) for family in families]
    impossible = bool(placed & board.blocked) or any(
        max(counts.values(), default=0) > family.most
        for family, counts in zip(families, held, strict=True)
    )
    groups = []
    if reduced:
        cells = free = _live_cells(board, families, held)
    else:
        cells = free = list(product(range(board.n), range(board.width)))
        groups += [Group("given", (cell,), 1, 1, cell) for cell in sorted(board.queens)]
        groups += [Group("blocked", (cell,), 0, 0, cell) for cell in sorted(board.blocked)]
        if board.rules.walls:
            free = [cell for cell in cells if cell not in board.blocked]

    total = None if board.total is None else board.total - len(placed)
    counted = total is None
    for family, counts in zip(families, held, strict=True):
        members = defaultdict(list)
        for cell, name in zip(free, starmap(family.name_of, free), strict=True):
            members[name].append(cell)
        room = {name: min(family.most - counts[name], len(own)) for name, own in members.items()}
        is_quota, spare = family.kind in QUOTAS, len(cells)
        if is_quota and total is not None:
            # If the family has room for just enough queens, each of its groups must be filled.
            spare = sum(room.values()) - total
            impossible |= spare < 0 or total < 0
            counted |= spare == 0
        for name, own in members.items():
            if is_quota or len(own) > room[name]:
                least = room[name] if spare == 0 else 0
                groups.append(Group(family.kind, tuple(own), least, room[name], name))
    if total is not None and not counted:
        groups.append(Group("total", tuple(cells), total, total))

    objective, at_least = None, board.rules.at_least
    if weights := board.rules.weights:
        objective = {(row, column): weights[row][column] for row, column in cells}
        if at_least is not None:
            at_least -= sum(weights[row][column] for row, column in placed)
    elif board.optimises:
        objective = dict.fromkeys(cells, 1)
    return Model(cells, groups, objective, at_least, impossible)


def plain_bound(board: Board) -> int:
    """A value that no placement passes: each row, column or region simply takes its best cells."""
    model = model_of(board, reduced=True)
    assert model.objective is not None
    left = None if board.total is None else board.total - len(board.queens)
    best: dict[str, list[int]] = defaultdict(list)
    for group in model.groups:
        if group.kind in QUOTAS:
            best[group.kind] += sorted(map(model.objective.__getitem__, group.cells))[-group.most :]
    weights = board.rules.weights
    given = sum(weights[row][column] if weights else 1 for row, column in board.queens)
    return given + min((sum(sorted(w, reverse=True)[:left]) for w in best.values()), default=0)


def _families(board: Board) -> Iterator[_Family]:
    n, rules = board.n, board.rules
    lines = [
        _Family("row", lambda row, column: row, rules.stars),
        _Family("column", lambda row, column: column, rules.stars),
    ]
    if rules.attack == "torus":
        lines.append(_Family("rising diagonal", lambda row, column: (row + column) % n))
        lines.append(_Family("falling diagonal", lambda row, column: (row - column) % n))
    elif rules.attack != "touch":
        lines += [_Family("rising diagonal", add), _Family("falling diagonal", sub)]
    yield from (_between_walls(family, board) if rules.walls else family for family in lines)
    if regions := rules.regions:
        yield _Family("region", lambda row, column: regions[row][column], rules.stars)
    if rules.attack == "touch":
        yield from starmap(_blocks, product((0, 1), repeat=2))
    if rules.attack == "knight":
        yield from starmap(_jumps, product(((1, 2), (1, -2), (2, 1), (2, -1)), (0, 1)))


def _between_walls(lines: _Family, board: Board) -> _Family:
    """A stretch is named by its line, and by how many walls come before it on that line."""
    walls = defaultdict(list)
    for wall in sorted(board.blocked):
        walls[lines.name_of(*wall)].append(wall)

    def stretch(row: int, column: int) -> tuple[int, int]:
        line = lines.name_of(row, column)
        return line, bisect(walls[line], (row, column))

    return _Family(lines.kind, stretch)


def _blocks(down: int, right: int) -> _Family:
    """One of the four ways to tile the board with blocks of 2×2, in which any two cells touch."""
    return _Family("block", lambda r, c: (r - (r + down) % 2, c - (c + right) % 2))


def _jumps(jump: Cell, parity: int) -> _Family:
    """Every other pair along the chains of one knight's move, named by its upper cell."""

    def pair(row: int, column: int) -> tuple[int, ...]:
        is_lower = (row // jump[0] + parity) % 2
        return row - is_lower * jump[0], column - is_lower * jump[1], *jump

    return _Family("knight's move", pair)


def _live_cells(board: Board, families: list[_Family], held: list[Counter[Hashable]]) -> list[Cell]:
    full = [
        {name for name, count in counts.items() if count >= family.most}
        for family, counts in zip(families, held, strict=True)
    ]
    # Whole rows and columns go first, so that a huge board with few open rows costs little.
    rows = [row for row in range(board.n) if row not in full[0]]
    columns = [column for column in range(board.width) if column not in full[1]]
    taken = board.blocked | board.queens
    cells = [cell for cell in product(rows, columns) if cell not in taken]
    for family, names in zip(families, full, strict=True):
        if names:
            cells = [cell for cell in cells if family.name_of(*cell) not in names]
    return cells
