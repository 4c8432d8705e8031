"""Two boards at once, against one at a time."""

import argparse
import tempfile

from measuring import NQSOLVE, Cost, cost_of, show


def compare(boards: int, backends: str, parallel: int) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        cost_of(
            [*NQSOLVE, "generate", "diagonals", 16, "--amount", 13, "--count", boards, "-o", folder]
        )
        solvers = "--task", "first", "-b", backends
        return cost_of([*NQSOLVE, "compare", folder, *solvers, "--parallel", parallel])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--boards", type=int, default=2_000)
    parser.add_argument("--backends", default="propagate,sat")
    options = parser.parse_args()
    boards, backends = options.boards, options.backends
    compare(2, backends, 1)  # so that nothing is left to compile
    serial, parallel = compare(boards, backends, 1), compare(boards, backends, 2)
    what = f"{boards:,} boards of n=16, serial ({serial.seconds:.1f} s) / two at once"
    show(what, serial.seconds / parallel.seconds, at_least=1.6)


if __name__ == "__main__":
    main()
