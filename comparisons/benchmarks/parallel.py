"""Two boards at once, against one at a time."""

import argparse
import tempfile
from pathlib import Path

from measuring import NQSOLVE, Cost, cost_of, show


def compare(boards: int, parallel: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        cost_of(
            [*NQSOLVE, "generate", "diagonals", 16, "--amount", 13, "--count", boards, "-o", folder]
        )
        solvers = "--task", "first", "-b", "propagate,sat"
        cost = cost_of([*NQSOLVE, "compare", Path(folder), *solvers, "--parallel", parallel])
    if cost.status:
        raise SystemExit(f"compare exited with status {cost.status}")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=2_000)
    boards = parser.parse_args().boards
    compare(2, 1)  # so that nothing is left to compile
    serial, parallel = compare(boards, 1), compare(boards, 2)
    what = f"{boards:,} boards of n=16, serial ({serial.seconds:.1f} s) / two at once"
    show(what, serial.seconds / parallel.seconds, at_least=1.6)


if __name__ == "__main__":
    main()
