"""Backtracking under any rules. It reads them by geometry, as a check on the shared model."""

from collections.abc import Iterator
from functools import cache
from itertools import product

from nqsolve.board import Board, Cell, Placement

_AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]
_JUMPS = [(r, c) for r, c in product((-2, -1, 1, 2), repeat=2) if abs(r) != abs(c)]


def placements(board: Board, statistics: dict[str, int | float]) -> Iterator[Placement]:
    """Take a cell or leave it, in the home with the least choice. Sets of cells are bit masks."""
    width, stars, total = board.width, board.rules.stars, board.total
    assert total is not None
    families = _homes(board)

    @cache
    def spared(cell: int) -> tuple[int, list[int]]:
        """The cells that a queen here leaves alone, and the homes that she is in."""
        attacked = sum(1 << r * width + c for r, c in set(_attacked(board, *divmod(cell, width))))
        return ~(attacked | 1 << cell), [h for homes in families for h in homes if h >> cell & 1]

    def place(cell: int, queens: int, live: int) -> tuple[int, int]:
        left, homes = spared(cell)
        queens, live = queens | 1 << cell, live & left
        for home in homes:
            if (queens & home).bit_count() == stars:
                live &= ~home
        return queens, live

    queens, live = 0, (1 << board.n * width) - 1
    for row, column in board.blocked:
        live &= ~(1 << row * width + column)
    for cell in (row * width + column for row, column in board.queens):
        if not live >> cell & 1:
            return
        queens, live = place(cell, queens, live)

    scale, stack = _Scale(board, families[0]), [(queens, live)]
    statistics["nodes"] = 0
    while stack:
        queens, live = stack.pop()
        statistics["nodes"] += 1
        if (needed := total - queens.bit_count()) < 0 or scale.too_light(queens, live, needed):
            continue
        if not needed:
            yield board.placement_of(divmod(cell, width) for cell in _members(queens))
        elif choice := _least_choice(families, queens, live, needed, stars):
            cell = scale.heaviest(choice)
            stack += (queens, live ^ 1 << cell), place(cell, queens, live)


def _least_choice(
    families: list[list[int]], queens: int, live: int, needed: int, stars: int
) -> int:
    """The cells to choose among, or none if some family of homes has too little room."""
    choice, least = live, live.bit_count()
    for homes in families:
        room, tightest, fewest = 0, 0, least
        for home in homes:
            if cells := home & live:
                size, free = cells.bit_count(), stars - (home & queens).bit_count()
                room += min(size, free)
                if size - free < fewest:
                    tightest, fewest = cells, size - free
        if room < needed:
            return 0
        if room == needed and tightest:
            choice, least = tightest, fewest
    return choice


class _Scale:
    """Bounds the weight of what a node can still become, on a board that has a weight to reach."""

    def __init__(self, board: Board, rows: list[int]) -> None:
        self.goal, self.stars = board.rules.at_least, board.rules.stars
        self.weights = [weight for row in board.rules.weights or () for weight in row]
        self.rows = []
        if self.goal is not None:
            self.rows = [sorted(_members(row), key=lambda c: -self.weights[c]) for row in rows]

    def too_light(self, queens: int, live: int, needed: int) -> bool:
        if self.goal is None:
            return False
        rows = ([self.weights[c] for c in row if live >> c & 1][: self.stars] for row in self.rows)
        best = sorted((weight for row in rows for weight in row), reverse=True)[:needed]
        return sum(best) + sum(self.weights[cell] for cell in _members(queens)) < self.goal

    def heaviest(self, cells: int) -> int:
        if self.goal is None:
            return next(_members(cells))
        return max(_members(cells), key=self.weights.__getitem__)


def _homes(board: Board) -> list[list[int]]:
    """Rows, columns and regions, each of which holds `stars` queens at most. Walls divide lines."""
    rows = [[(row, column) for column in range(board.width)] for row in range(board.n)]
    families = []
    for lines in rows, [list(column) for column in zip(*rows, strict=True)]:
        homes = []
        for line in lines:
            homes.append(0)
            for row, column in line:
                if board.rules.walls and (row, column) in board.blocked:
                    homes.append(0)
                else:
                    homes[-1] |= 1 << row * board.width + column
        families.append(homes)
    regions: dict[object, int] = {}
    for cell, name in enumerate(name for row in board.rules.regions or () for name in row):
        regions[name] = regions.get(name, 0) | 1 << cell
    return [*families, list(regions.values())] if regions else families


def _attacked(board: Board, row: int, column: int) -> Iterator[Cell]:
    n, width, rules = board.n, board.width, board.rules
    walls = board.blocked if rules.walls else ()
    for down, right in _AROUND + _JUMPS if rules.attack == "knight" else _AROUND:
        slides = rules.attack != "touch" and (down, right) in _AROUND
        r, c = row, column
        for _ in range(max(n, width) if slides else 1):
            r, c = r + down, c + right
            if rules.attack == "torus":
                r, c = r % n, c % n
            if not (0 <= r < n and 0 <= c < width) or (r, c) in walls:
                break
            yield r, c


def _members(cells: int) -> Iterator[int]:
    while cells:
        yield (cells & -cells).bit_length() - 1
        cells &= cells - 1
