"""Random lopsided boards. An empty board hides any bug that transposes or mirrors."""

from collections.abc import Iterator
from random import Random

from nqsolve.board import Board, Cell, Placement

_PLANTED_SHARE = 0.8


def random_boards(chance: Random, largest: int) -> Iterator[Board]:
    """The empty boards, which are all that some programs take, and then random ones for ever."""
    yield from map(Board, range(1, largest + 1))
    while True:
        tiny = chance.random() < 0.05
        yield random_board(chance, chance.randint(1 if tiny else min(4, largest), largest))


def random_board(chance: Random, n: int) -> Board:
    """Most are built around a hidden solution, since a board with none tests little."""
    cells = all_cells(n)
    planted = _random_solution(chance, n) if chance.random() < _PLANTED_SHARE else None
    spared = list(enumerate(planted)) if planted else []
    while True:
        queens = chance.sample(spared or cells, min(n, chance.choice((0, 0, 0, 1, 1, 2, 3))))
        kept = {*spared, *queens}
        # Nearly empty large boards are rare: their many solutions cost much and add little.
        sparse = queens or n < 7 or chance.random() < 0.05
        density = chance.choice((0, 0.03, 0.1, 0.25, 0.5) if sparse else (0.25, 0.35, 0.5))
        blocked = [cell for cell in cells if cell not in kept and chance.random() < density]
        for _ in range(chance.choice((0, 0, 1, 2, 3))):
            diagonal = _diagonal(chance.choice(cells), chance.choice((1, -1)), n)
            blocked += diagonal if kept.isdisjoint(diagonal) else []
        if queens or blocked:
            return Board(n, queens, blocked)


def all_cells(n: int) -> list[Cell]:
    return [(row, column) for row in range(n) for column in range(n)]


def _diagonal(through: Cell, slope: int, n: int) -> list[Cell]:
    cells = ((row, through[1] + slope * (row - through[0])) for row in range(n))
    return [cell for cell in cells if 0 <= cell[1] < n]


def _random_solution(chance: Random, n: int, above: Placement = ()) -> Placement | None:
    """It only steers the choice of boards. Nothing is judged against it."""
    row = len(above)
    if row == n:
        return above
    for column in chance.sample(range(n), n):
        safe = all(abs(column - c) not in (0, row - r) for r, c in enumerate(above))
        if safe and (solution := _random_solution(chance, n, (*above, column))):
            return solution
    return None
