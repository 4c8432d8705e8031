"""auto against the best backend, on each class of boards and each task.

Every search has one thread, and loading libraries is left out. So no class has boards of up to 12
open rows, where auto saves that loading instead. A rival is stopped once it is well behind auto.
"""

import argparse
import math
import time
from collections.abc import Iterator, Sequence

from hard_boards import blocked_at_random, completion, excluded_diagonals
from measuring import show

import nqsolve
from nqsolve import Board, GaveUp, InputError
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.deadline import TimeLimit, time_limit
from nqsolve.solvers.running.search import Search

RIVALS = ("propagate", "simd", "sat", "backtrack", "cpsat", "asp", "local", "formula")
FIRST, WHOLE, EVERY = (Task.FIRST,), (Task.ALL, Task.COUNT), tuple(Task)


def classes(files: Sequence[str]) -> Iterator[tuple[str, Sequence[Task], list[Board]]]:
    yield "empty, n=13..15", WHOLE, [Board(n) for n in (13, 14, 15)]
    yield "empty, n=20..2000", FIRST, [Board(n) for n in (20, 50, 200, 2000)]
    for n, free, boards in (16, 7, 20), (28, 6.75, 20), (48, 7.125, 8):
        sample = [blocked_at_random(n, free, seed) for seed in range(boards)]
        yield f"Blocked, n={n}", EVERY, sample
    yield "lightly blocked, n=15", EVERY, [blocked_at_random(15, 12, seed) for seed in range(4)]
    yield "half blocked, n=20", EVERY, [blocked_at_random(20, 10, seed) for seed in range(4)]
    for n, d, boards in (14, 10, 20), (16, 8, 4), (16, 13, 20), (18, 15, 12), (20, 18, 8):
        sample = [excluded_diagonals(n, d, seed) for seed in range(boards)]
        yield f"Excluded Diagonals, n={n}, d={d}", EVERY, sample
    yield "Excluded Diagonals, n=22, d=20", FIRST, [excluded_diagonals(22, 20, s) for s in range(8)]
    for n, left in (20, 14), (30, 16), (60, 20):
        sample = [completion(n, left, seed) for seed in range(10)]
        yield f"Completion, n={n}, {left} left", EVERY, sample
    for n, left in (60, 40), (200, 80):
        sample = [completion(n, left, seed) for seed in range(6)]
        yield f"Completion, n={n}, {left} left", FIRST, sample
    for file in files:
        yield file, EVERY, list(nqsolve.read(file))


def run(search: Search) -> None:
    if search.task is Task.FIRST:
        search.first()
    elif search.task is Task.COUNT:
        search.count()
    else:
        for _ in search.batches() or search.placements():
            pass


def total(backend: str, task: Task, boards: Sequence[Board], limit: float) -> float:
    """The seconds for all the boards, or infinity if it refuses one, gives up or runs over."""
    try:
        for board in boards:
            Search(board, backend, task, jobs=1).prepare()
        best, spent = math.inf, 0.0
        for _ in range(5):  # quick totals are repeated
            with time_limit(limit):
                start = time.perf_counter()
                for board in boards:
                    run(Search(board, backend, task, jobs=1))
                seconds = time.perf_counter() - start
            best, spent = min(best, seconds), spent + seconds
            if spent > 0.3:
                break
    except (InputError, GaveUp, TimeLimit):
        return math.inf
    return best


def measure(name: str, task: Task, boards: Sequence[Board]) -> None:
    mine = total("auto", task, boards, limit=10)
    totals = {rival: total(rival, task, boards, min(10, 0.02 + 1.5 * mine)) for rival in RIVALS}
    chosen = "+".join(sorted({Search(board, "auto", task).choice.name for board in boards}))
    ranked = sorted((seconds, rival) for rival, seconds in totals.items() if seconds < math.inf)
    others = ", ".join(f"{rival} {1000 * seconds:.1f}" for seconds, rival in ranked[:3])
    what = f"{name}, {task}: auto ({chosen}) {1000 * mine:.1f} ms / best of {others or 'none'}"
    show(what, mine / min(mine, *totals.values()), at_most=1.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", help="more boards; each file is a class")
    parser.add_argument("--only", default="", metavar="TEXT", help="the classes with this name")
    options = parser.parse_args()
    for warm in "propagate", "simd":  # the checker of arrays is compiled on first use
        run(Search(Board(8), warm, Task.ALL))
    for name, tasks, boards in classes(options.files):
        for task in tasks if options.only in name else ():
            measure(name, task, boards)
