"""The classes of boards that the searching and auto benchmarks share."""

import random
from itertools import product

from nqsolve import Board


def excluded_diagonals(n: int, diagonals: int, seed: int) -> Board:
    lines = [(sign, line) for line in range(2 * n - 1) for sign in (-1, 1)]
    excluded = set(random.Random(seed).sample(lines, diagonals))
    cells = product(range(n), range(n))
    return Board(
        n, blocked=[(r, c) for r, c in cells if {(1, r + c), (-1, r - c + n - 1)} & excluded]
    )


def threshold(n: int) -> int:
    """The excluded diagonals that leave about half the boards solvable: 20 at n=22, 29 at n=30."""
    return round(20 + (n - 22) * 9 / 8)


def blocked_at_random(n: int, free_in_a_row: float, seed: int) -> Board:
    """The published Blocked Queens boards have about 7 free cells in a row."""
    cells = list(product(range(n), range(n)))
    return Board(n, blocked=random.Random(seed).sample(cells, round(n * (n - free_in_a_row))))


def completion(n: int, left: int, seed: int) -> Board:
    """Random peaceful givens in all but `left` rows, or as many as would fit."""
    cells = list(product(range(n), range(n)))
    random.Random(seed).shuffle(cells)
    queens: list[tuple[int, int]] = []
    taken: set[tuple[int, int]] = set()
    for row, column in cells:
        lines = set(enumerate((row, column, row + column, row - column)))
        if len(queens) < n - left and not lines & taken:
            queens.append((row, column))
            taken |= lines
    return Board(n, queens)
