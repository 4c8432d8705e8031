"""The simd backend against a peer's counter and plain backtracking.

A peer's or plain command takes a size where it has {n}, must run on one thread, and must print the
count. With no option, the backend is compared with itself.
"""

import argparse
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from tempfile import TemporaryDirectory

from distributed import LocalCluster
from measuring import NQSOLVE, cost_of, seconds_of, show

import nqsolve
from nqsolve import Board
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.reading.sources import Instance, read_boards
from nqsolve.solvers.backends.simd.long_count.estimate import estimate
from nqsolve.solvers.backends.simd.long_count.pools import Cluster
from nqsolve.solvers.backends.simd.long_count.total import LongCount
from nqsolve.solvers.backends.simd.masks import masks_of
from nqsolve.solvers.backends.simd.planning import plan
from nqsolve.wording import duration

YEAR = 31_557_600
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


def in_turns(rounds: int, *timings: Callable[[], float]) -> list[tuple[float, ...]]:
    """Each one's times. They take turns, so that a slow spell of the machine hits all."""
    return list(zip(*([timing() for timing in timings] for _ in range(rounds)), strict=True))


def best_of(rounds: int, *timings: Callable[[], float]) -> list[float]:
    return [min(times) for times in in_turns(rounds, *timings)]


def show_median(what: str, above: Sequence[float], below: Sequence[float], **target: float) -> None:
    """For targets so near the ideal that one round's noise would decide them."""
    ratios = [one / other for one, other in zip(above, below, strict=True)]
    show(f"{what} (rounds: {min(ratios):.2f} to {max(ratios):.2f})", median(ratios), **target)


def against_peer(peer: str, sizes: list[int]) -> None:
    ratios = []
    for n in sizes:
        mine, other = best_of(3 if n < 19 else 1, partial(ours, n), partial(theirs, peer, n))
        ratios.append(other / mine)
        show(f"n={n}: peer ({other:.2f} s) / simd ({mine:.2f} s)", ratios[-1], at_least=1.5)
    show("geometric mean", geometric_mean(ratios), at_least=2.5)


def estimates(sizes: list[int], seconds: float) -> None:
    """Every error that it prints is one standard error."""
    for n in sizes:
        masks = masks_of(Board(n))
        guess = estimate(masks, plan(masks), seconds=seconds)
        print(
            f"n={n}: {duration(guess.seconds)} ± {guess.error / guess.seconds:.0%} on one thread "
            f"({guess.seconds / YEAR:.3g} core-years), {guess.solutions:.3g} "
            f"± {guess.solutions_error / guess.solutions:.0%} solutions, {guess.samples} samples"
        )
        if n in ALL_SOLUTIONS:
            miss = abs(guess.solutions - ALL_SOLUTIONS[n]) / guess.solutions_error
            show(f"n={n}: standard errors from the published count", miss, at_most=3)


def by_itself() -> None:
    masks = masks_of(Board(19))
    with LocalCluster(  # type: ignore[no-untyped-call]
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as workers:
        address = workers.scheduler_address
        LongCount(masks_of(Board(16)), plan(masks_of(Board(16)))).run(Cluster(address))
        unique, one, two, dask = in_turns(
            9,
            lambda: seconds_of(lambda: nqsolve.count(19, "simd", unique=True, jobs=1)),
            partial(ours, 19),
            partial(ours, 19, jobs=2),
            lambda: checked_seconds(
                19, lambda: LongCount(masks, plan(masks)).run(Cluster(address))
            ),
        )
    show_median("n=19: one thread / two", one, two, at_least=1.85)
    show_median("n=19: count --unique / count", unique, one, at_most=1.2)
    show_median("n=19: two threads / two one-thread Dask workers", two, dask, at_least=0.85)
    before, real, after = estimate(masks, plan(masks)), ours(19), estimate(masks, plan(masks))
    error = max(abs(guess.seconds / real - 1) for guess in (before, after))
    show("n=19: the larger error of two estimates, in percent", 100 * error, at_most=25)
    memory = cost_of([*NQSOLVE, "count", 22, "--timeout", 30], statuses=(0, 3)).megabytes
    show("n=22: megabytes over the first 30 s, on all cores", memory, at_most=1000)


def against_plain(plain: str) -> None:
    with TemporaryDirectory() as folder:
        command, file = [*NQSOLVE, 16, "-b", "simd", "--format", "columns"], Path(folder, "lines")
        listing, yardstick = best_of(
            4, lambda: cost_of(command, file).seconds, partial(theirs, plain, 16)
        )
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
                mine += seconds_of(partial(nqsolve.first, board, "simd"))
                other += seconds_of(partial(printed, plain, board.n, *masks_of(board)))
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
    parser.add_argument(
        "--estimate", type=int, nargs="+", metavar="N", help="estimate these sizes, and count none"
    )
    parser.add_argument("--seconds", type=float, default=30, help="of sampling, for each estimate")
    options = parser.parse_args()
    nqsolve.count(16, "simd", unique=True)
    if options.estimate:
        estimates(options.estimate, options.seconds)
    if options.peer:
        against_peer(options.peer, options.sizes)
    if options.plain:
        against_plain(options.plain)
    if options.plain and options.diagonals:
        refuting(options.plain, options.diagonals, 40)
    if not (options.peer or options.plain or options.estimate):
        by_itself()
