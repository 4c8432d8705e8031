"""The simd backend against a peer's counter and against plain backtracking.

Each command takes a size where it has {n}, must run on one thread, and must print the count.
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from measuring import NQSOLVE, cost_of, seconds_of, show

import nqsolve
from nqsolve.known import ALL_SOLUTIONS
from nqsolve.reading.sources import Instance, read_boards
from nqsolve.solvers.simd.masks import masks_of

WITHOUT_AVX2 = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}


def printed(command: str, n: int, *more: int) -> str:
    arguments = [*shlex.split(command.format(n=n)), *map(str, more)]
    return subprocess.check_output(arguments, text=True)


def checked_seconds(n: int, count: Callable[[], object]) -> float:
    results: list[object] = []
    seconds = seconds_of(lambda: results.append(count()))
    if str(ALL_SOLUTIONS[n]) not in str(results[0]).split():
        sys.exit(f"a wrong count for n={n}: {results[0]}")
    return seconds


def ours(n: int, jobs: int = 1) -> float:
    return checked_seconds(n, lambda: nqsolve.count(n, "simd", jobs=jobs))


def theirs(command: str, n: int) -> float:
    return checked_seconds(n, lambda: printed(command, n))


def against_peer(peer: str, sizes: list[int]) -> None:
    ratios = []
    for n in sizes:
        mine, other = ours(n), theirs(peer, n)
        ratios.append(other / mine)
        show(f"n={n}: peer ({other:.2f} s) / simd ({mine:.2f} s)", ratios[-1], at_least=1.5)
    show("geometric mean", geometric_mean(ratios), at_least=2.5)


def by_itself() -> None:
    one, two = ours(19), ours(19, jobs=2)
    show(f"n=19: one thread ({one:.2f} s) / two ({two:.2f} s)", one / two, at_least=1.85)
    unique = seconds_of(lambda: nqsolve.count(19, "simd", unique=True, jobs=1))
    show("n=19: count --unique / count", unique / one, at_most=1.2)
    memory = cost_of([*NQSOLVE, "count", 22, "--timeout", 30]).megabytes
    show("n=22: megabytes over the first 30 s, on all cores", memory, at_most=1000)


def against_plain(plain: str) -> None:
    yardstick = theirs(plain, 16)
    with TemporaryDirectory() as folder:
        command = [*NQSOLVE, 16, "-b", "simd", "--format", "columns"]
        _, listing = (cost_of(command, Path(folder, name)).seconds for name in ("warm", "timed"))
    what = f"n=16: writing every line ({listing:.2f} s) / plain counting ({yardstick:.2f} s)"
    show(what, listing / yardstick, at_most=1)
    script = "import counting as c; c.ours(16); print(c.ours(16))"
    portable = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | WITHOUT_AVX2, cwd=Path(__file__).parent
    )
    show("n=16: plain / simd without AVX2", yardstick / float(portable), at_least=2)


def refuting(plain: str, archive: str, how_many: int) -> None:
    mine, other, done = 0.0, 0.0, 0
    for instance in read_boards([archive], "18"):
        if isinstance(instance, Instance) and done < how_many:
            board = instance.board
            if nqsolve.first(board, "simd") is None:
                mine += seconds_of(lambda board=board: nqsolve.first(board, "simd"))
                other += seconds_of(lambda board=board: printed(plain, board.n, *masks_of(board)))
                done += 1
    what = f"{done} boards with no solution, d=18: plain ({other:.2f} s) / simd ({mine:.2f} s)"
    show(what, other / mine, at_least=8)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="COMMAND")
    parser.add_argument("--sizes", type=int, nargs="+", default=[17, 18, 19, 20])
    parser.add_argument("--plain", metavar="COMMAND", help="bit-mask backtracking")
    parser.add_argument(
        "--diagonals",
        metavar="ARCHIVE",
        help="Excluded Diagonals at n=20; --plain gets each row's mask of columns as arguments",
    )
    options = parser.parse_args()
    nqsolve.count(16, "simd", unique=True)
    if options.peer:
        against_peer(options.peer, options.sizes)
    if options.plain:
        against_plain(options.plain)
    if options.plain and options.diagonals:
        refuting(options.plain, options.diagonals, 40)
    if not options.peer and not options.plain:
        by_itself()
