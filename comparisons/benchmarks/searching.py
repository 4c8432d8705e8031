"""The propagate backend on hard boards, on one thread, against a yardstick in C.

The yardstick reads lines of "n mask0 mask1 ...", where bit c of a row's mask says that column c is
free. For each it prints 1 or 0 for solvable, its nodes and its seconds.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from hard_boards import excluded_diagonals, threshold
from measuring import NQSOLVE, cost_of, show

import nqsolve
from nqsolve import Board
from nqsolve.solvers.interface import Task
from nqsolve.solvers.running.deadline import TimeLimit, time_limit
from nqsolve.solvers.running.search import Search
from nqsolve.writing.formats import grid_rows

NEEDS = {
    "blocked": ("yardstick", "archive", "verdicts"),
    "diagonals": ("yardstick",),
    "largest": (),
}


def settle(board: Board) -> tuple[bool, float]:
    """Whether it is solvable, and the seconds that took, with setting up and checking."""
    search = Search(board, "propagate", Task.FIRST, jobs=1)
    search.prepare()
    start = time.perf_counter()
    solvable = Search(board, "propagate", Task.FIRST, jobs=1).first() is not None
    return solvable, time.perf_counter() - start


def by_yardstick(program: Path, board: Board) -> tuple[bool, float]:
    rows = range(board.n)
    masks = [sum(1 << c for c in rows if (row, c) not in board.blocked) for row in rows]
    line = " ".join(map(str, [board.n, *masks]))
    solvable, _, seconds = subprocess.check_output([program], input=line, text=True).split()
    return solvable == "1", float(seconds)


def race(what: str, program: Path, boards: Sequence[Board], target: float) -> None:
    """They take turns, so that a slow spell of the machine hits both."""
    mine = other = 0.0
    for board in boards:
        (solvable, seconds), (expected, theirs) = settle(board), by_yardstick(program, board)
        if solvable != expected:
            sys.exit(f"the verdicts differ on {board!r}")
        mine, other = mine + seconds, other + theirs
    what = f"{len(boards)} {what}: yardstick ({other:.2f} s) / propagate ({mine:.2f} s)"
    show(what, other / mine, at_least=target)


def blocked(program: Path, archive: str, verdicts: str, most: int | None) -> None:
    boards = list(islice((board for board in nqsolve.read(archive) if board.n >= 48), most))
    race("Blocked Queens boards of n = 48 to 56", program, boards, target=3)
    with TemporaryDirectory() as folder:
        largest = saved(max(boards, key=lambda board: board.n), folder)
        memory = cost_of([*NQSOLVE, largest, "--first", "-b", "propagate", "-j", 1]).megabytes
    show("megabytes for the largest", memory, at_most=300)
    check = ["compare", archive, "-b", "propagate", "--task", "first", "--expect", verdicts]
    cost_of([*NQSOLVE, *check])
    print("every published verdict is reproduced")


def largest(start: int, minutes: float) -> None:
    """Go up in n until two of ten boards take over a minute, or the minutes are spent."""
    end, reached = time.monotonic() + 60 * minutes, 0
    for n in count(start):
        times: list[float] = []
        late = 0
        while len(times) < 9 and late < 2 and (left := end - time.monotonic()) > 0:
            try:
                with time_limit(min(60, left)):
                    times.append(settle(excluded_diagonals(n, threshold(n), len(times) + late))[1])
            except TimeLimit:
                late += left >= 60
        seconds = " ".join(f"{one:.2f}" for one in times)
        print(f"n={n}, d={threshold(n)}: {late} over a minute; seconds: {seconds}", flush=True)
        if len(times) < 9:
            bound = "" if late == 2 else " (at least: the minutes ran out)"
            show(f"largest n with nine in ten settled{bound}", reached, at_least=30)
            return
        reached = n


def saved(board: Board, folder: str) -> Path:
    path = Path(folder, "board.txt")
    path.write_text("\n".join(grid_rows(board)) + "\n")
    return path


def built(yardstick: Path, folder: str) -> Path:
    if yardstick.suffix != ".c":
        return yardstick.absolute()
    program = Path(folder, "yardstick")
    subprocess.check_call(["cc", "-O3", "-march=native", yardstick, "-o", program])
    return program


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=NEEDS)
    parser.add_argument("--yardstick", type=Path, help="its C source, or the program")
    parser.add_argument("--archive", help="the published Blocked Queens boards")
    parser.add_argument("--verdicts", help="their published verdicts")
    parser.add_argument("--boards", type=int, help="use only this many")
    parser.add_argument("--start", type=int, default=24, help="the first n for largest")
    parser.add_argument("--minutes", type=float, default=2, help="the time for largest")
    options = parser.parse_args()
    if missing := [f"--{name}" for name in NEEDS[options.part] if not getattr(options, name)]:
        parser.error(f"{options.part} needs {' and '.join(missing)}")
    with TemporaryDirectory() as scratch:
        if options.part == "blocked":
            yardstick = built(options.yardstick, scratch)
            blocked(yardstick, options.archive, options.verdicts, options.boards)
        elif options.part == "diagonals":
            sample = [excluded_diagonals(22, 20, seed) for seed in range(options.boards or 100)]
            yardstick = built(options.yardstick, scratch)
            race("Excluded Diagonals boards, n=22, d=20", yardstick, sample, target=2)
        else:
            largest(options.start, options.minutes)
