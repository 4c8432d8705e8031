"""Puzzles: givens that leave exactly one solution, and none of which can be spared.

Every choice rests on whether a board has a solution, and never on which one a backend finds. So
all sound backends give the same puzzle.
"""

from nqsolve.board import Board, Placement
from nqsolve.checking.rules import obstacle
from nqsolve.solvers.api import Solution, first
from nqsolve.solvers.generating.chance import Chance


def random_puzzle(n: int, chance: Chance, backend: str = "auto") -> tuple[Board, Placement]:
    """A puzzle and its solution. The empty board of size n must have a solution."""
    board = _random_solution(n, chance, backend)
    solution = tuple(column for _, column in sorted(board.queens))
    # One pass is enough: a given that is needed is still needed once others have gone.
    for queen in chance.shuffled(enumerate(solution)):
        fewer = board.replacing(queens=board.queens - {queen})
        # Any second solution must avoid the cell of the given that was dropped.
        if first(fewer.adding(blocked=[queen]), backend) is None:
            board = fewer
    return board, solution


def _random_solution(n: int, chance: Chance, backend: str) -> Board:
    """Go through the cells in random order, and put a queen on each that leaves a solution."""
    board = Board(n)
    known: Solution = ()  # a solution of `board`, which saves asking about its cells
    for number in chance.shuffled(range(n * n)):
        row, column = divmod(number, n)
        trial = board.adding([(row, column)])
        if known and known[row] == column:
            board = trial
        elif not obstacle(trial) and (found := first(trial, backend)):
            board, known = trial, found
    return board
