"""Boards that several tests of the solvers need."""

import random

import nqsolve
from nqsolve import Board


def nearly_full(n, left, spoiled=False):
    """A completion with `left` queens to place. Spoiling it blocks every cell of one of them."""
    solution = nqsolve.first(n, "local")
    rows = random.Random(left).sample(range(n), left)
    queens = set(enumerate(solution)) - {(row, solution[row]) for row in rows}
    return Board(n, queens, [(rows[0], solution[row]) for row in rows if spoiled])


def scattered(seed, n, queens, blocked):
    cells = random.Random(seed).sample([divmod(cell, n) for cell in range(n * n)], queens + blocked)
    return Board(n, cells[:queens], cells[queens:])
