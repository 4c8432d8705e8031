"""`auto` on one thread against a plain CP-SAT model: regions, stars, walls and weights.

The public puzzles are read from the folder in NQSOLVE_CORPUS. Both sides run in this process,
after a warm-up, and both times include building the model.
"""

import json
import os
import random
import resource
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

from measuring import show
from ortools.sat.python import cp_model

import nqsolve
from nqsolve import Board, Rules
from nqsolve.board import Cell

YARDSTICK_SECONDS = 60


class Tally(cp_model.CpSolverSolutionCallback):
    total = 0

    def on_solution_callback(self) -> None:
        self.total += 1


def cells(n: int) -> list[Cell]:
    return list(product(range(n), range(n)))


def plain_count(board: Board) -> int:
    model, solver, tally = cp_model.CpModel(), cp_model.CpSolver(), Tally()
    queen, groups = {cell: model.new_bool_var("") for cell in cells(board.n)}, defaultdict(list)
    assert board.rules.regions
    for (r, c), variable in queen.items():
        for key in ("row", r), ("column", c), ("region", board.rules.regions[r][c]):
            groups[key].append(variable)
    for group in groups.values():
        model.add(sum(group) == board.rules.stars)
    for r, c in cells(board.n - 1):
        model.add_at_most_one(queen[r + i, c + j] for i, j in cells(2))
    solver.parameters.num_workers, solver.parameters.enumerate_all_solutions = 1, True
    assert solver.solve(model, tally) in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return tally.total


def sight_lines(board: Board) -> Iterator[list[Cell]]:
    free = set(cells(board.n)) - board.blocked
    for (down, right), (r, c) in product(((0, 1), (1, 0), (1, 1), (1, -1)), sorted(free)):
        if (r - down, c - right) not in free:
            line = []
            while (r, c) in free:
                line.append((r, c))
                r, c = r + down, c + right
            yield line


def plain_best(board: Board) -> int | None:
    model, solver, weights = cp_model.CpModel(), cp_model.CpSolver(), board.rules.weights
    queen = {cell: model.new_bool_var("") for cell in cells(board.n)}
    for cell in board.blocked:
        model.add(queen[cell] == 0)
    for line in sight_lines(board):
        model.add_at_most_one(queen[cell] for cell in line)
    if weights:
        model.add(sum(queen.values()) == board.n)
    model.maximize(sum((weights[r][c] if weights else 1) * queen[r, c] for r, c in queen))
    solver.parameters.num_workers, solver.parameters.max_time_in_seconds = 1, YARDSTICK_SECONDS
    return round(solver.objective_value) if solver.solve(model) == cp_model.OPTIMAL else None


def walled(n: int, seed: int) -> Board:
    chance = random.Random(seed)
    walls = [cell for cell in cells(n) if chance.random() < 0.05]
    return Board(n, blocked=walls, rules=Rules(walls=True, queens="max"))


def weighted(n: int, seed: int) -> Board:
    chance = random.Random(seed)
    return Board(
        n, rules=Rules(weights=[[chance.randrange(100) for _ in range(n)] for _ in range(n)])
    )


def public_puzzles(folder: Path) -> tuple[list[Board], list[Board]]:
    levels, battles = [], []
    for line in (folder / "queens-levels.jsonl").read_text().splitlines():
        grid = json.loads(line)["grid"]
        levels.append(Board(len(grid), rules=Rules(regions=grid)))
    for line in (folder / "star-battle.jsonl").read_text().splitlines():
        head, *grid = map(str.split, json.loads(line)["problem"].splitlines())
        battles.append(Board(len(grid), rules=Rules(regions=grid, stars=int(head[2]))))
    return levels, battles


def ours(board: Board) -> int | None:
    return nqsolve.best(board).value if board.optimises else nqsolve.count(board, jobs=1)


def plain(board: Board) -> int | None:
    return plain_best(board) if board.optimises else plain_count(board)


def timed(
    solve: Callable[[Board], int | None], boards: Sequence[Board]
) -> tuple[list[int | None], float]:
    start = time.process_time()
    return list(map(solve, boards)), time.process_time() - start


def main() -> None:
    work = {
        "most queens, n = 14 to 16": ([walled(n, s) for n in (14, 15, 16) for s in range(1, 5)], 2),
        "heaviest, n = 20": ([weighted(20, seed) for seed in (1, 2, 3)], 2),
    }
    if corpus := os.environ.get("NQSOLVE_CORPUS"):
        levels, battles = public_puzzles(Path(corpus) / "regions")
        work |= {"count the levels": (levels, 10), "count the Star Battles": (battles, 2)}
    for solve in ours, plain:
        solve(walled(8, 1))
    results = {name: timed(ours, boards) for name, (boards, _) in work.items()}
    for seed in 1, 2, 3:
        (value,), seconds = timed(ours, [walled(20, seed)])
        show(f"most queens, n = 20, seed {seed}: {value} proved, in seconds", seconds, at_most=60)
    show("peak MB", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3, at_most=500)
    for name, (boards, target) in work.items():
        (answers, seconds), (expected, slower) = results[name], timed(plain, boards)
        assert all(theirs in (None, own) for own, theirs in zip(answers, expected, strict=True))
        show(f"{name} ({seconds:.2f} s against {slower:.2f} s)", slower / seconds, at_least=target)


if __name__ == "__main__":
    main()
