"""How `local` scales, and how `sat` enumerates against `cpsat`."""

import argparse

from measuring import NQSOLVE, Cost, cost_of, seconds_of, show

from nqsolve.board import Board
from nqsolve.solvers.choosing.registry import choose
from nqsolve.solvers.interface import Task


def local_command(n: int) -> Cost:
    return cost_of([*NQSOLVE, n, "--first", "--backend", "local"])


def search_seconds(name: str, n: int, task: Task) -> float:
    """Without start-up, checking and output, which would flatter a ratio."""
    backend, board = choose(name).create(), Board(n)
    backend.prepare(board, task)
    seconds = seconds_of(lambda: (backend.first if task is Task.FIRST else backend.count)(board))
    print(f"  {name}, {task}, n = {n:,}: {seconds:.2f} s")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--small", action="store_true", help="small sizes, to try the script")
    large, listed = (100_000, 8) if parser.parse_args().small else (10_000_000, 12)
    sizes = large // 10, large
    scaling = f"n = {large:,} over n = {large // 10:,}"

    local_command(8)  # fills the cache of kernels
    before, after = map(local_command, sizes)
    print(f"  the whole local command: {before.seconds:.2f} s and {after.seconds:.2f} s")
    show(f"local's command, peak MB at n = {large:,}", after.megabytes, at_most=1000)
    show(f"local's command, {scaling}", after.seconds / before.seconds, at_most=25)
    shorter, longer = (search_seconds("local", n, Task.FIRST) for n in sizes)
    show(f"local's search, {scaling}", longer / shorter, at_most=25)
    sat, cpsat = (search_seconds(name, listed, Task.COUNT) for name in ("sat", "cpsat"))
    show(f"sat over cpsat, every solution of n = {listed}", sat / cpsat, at_most=1.5)


if __name__ == "__main__":
    main()
