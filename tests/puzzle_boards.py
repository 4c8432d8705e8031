"""Small random puzzles, and their solutions by a brute force that shares nothing with nqsolve."""

import random
from itertools import product

from nqsolve import Board, InputError, Rules


def random_puzzles(count, seed):
    chance = random.Random(seed)
    while count:
        n = chance.randint(1, 5)
        width = chance.choice([n, n, chance.randint(1, 6)])
        cells = list(product(range(n), range(width)))
        options = {
            "attack": chance.choice(["touch", "torus", "knight"]),
            "stars": 2,
            "regions": [[chance.randrange(min(n, width)) for _ in range(width)] for _ in range(n)],
            "walls": True,
            "queens": chance.choice(["max", chance.randint(0, n + 1), chance.randint(0, n)]),
            "weights": [[chance.randint(-2, 4) for _ in range(width)] for _ in range(n)],
        }
        rules = {key: value for key, value in options.items() if chance.random() < 0.4}
        queens = chance.sample(cells, min(len(cells), chance.choice([0, 0, 0, 1, 2])))
        blocked = [cell for cell in cells if chance.random() < 0.15] * chance.randint(0, 1)
        try:
            board = Board(n, queens, blocked, Rules(width, **rules))
        except InputError:
            continue
        if not board.is_classic:
            count -= 1
            yield board


def attack(board, one, other):
    (r, c), (row, column), rules = one, other, board.rules
    down, right = row - r, column - c
    if rules.attack == "touch":
        return max(abs(down), abs(right)) == 1
    if rules.attack == "torus":
        return any(each % board.n == 0 for each in (down, right, down + right, down - right))
    if rules.attack == "knight" and abs(down * right) == 2:
        return True
    steps = max(abs(down), abs(right))
    between = {(r + down * i // steps, c + right * i // steps) for i in range(steps)}
    in_line = down * right == 0 or abs(down) == abs(right)
    return in_line and not (rules.walls and between & board.blocked)


def fits(board, queens, cell):
    rules = board.rules
    homes = [lambda q: q[0], lambda q: q[1]] if rules.attack == "touch" else []
    homes += [lambda q: rules.regions[q[0]][q[1]]] if rules.regions else []
    crowded = any(sum(home(q) == home(cell) for q in queens) >= rules.stars for home in homes)
    return not crowded and not any(attack(board, queen, cell) for queen in queens)


def brute_force(board):
    """Every solution, as sorted cells, in order."""
    rules, found = board.rules, [()]
    for cell in product(range(board.n), range(board.width)):
        if cell not in board.blocked:
            found += [(*queens, cell) for queens in found if fits(board, queens, cell)]
    found = [queens for queens in found if board.queens <= set(queens)]
    if rules.queens != "max":
        size = rules.stars * min(board.n, board.width) if rules.queens is None else rules.queens
        found = [queens for queens in found if len(queens) == size]
    values = [sum(rules.weights[r][c] if rules.weights else 1 for r, c in q) for q in found]
    return sorted(q for q, value in zip(found, values, strict=True) if value == max(values))
