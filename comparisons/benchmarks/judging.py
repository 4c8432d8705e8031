"""Judge every solution of n = 16 but one, in the `columns` format, against `sort`."""

import argparse
import subprocess
import tempfile
from pathlib import Path

from measuring import NQSOLVE, cost_of, show

from nqsolve.checking.published_counts import ALL_SOLUTIONS


def write_all_but_one(n: int, path: Path) -> str:
    """Write the solutions, and return the one that was left out."""
    command = [*NQSOLVE, "solve", str(n), "--format", "columns"]
    removed = b""
    with subprocess.Popen(command, stdout=subprocess.PIPE) as solver, path.open("wb") as output:
        for number, line in enumerate(solver.stdout or ()):
            if number == ALL_SOLUTIONS[n] // 3:
                removed = line
            else:
                output.write(line)
    return removed.decode().strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=16, choices=range(4, 18), metavar="N")
    n = parser.parse_args().size
    with tempfile.TemporaryDirectory() as folder:
        boards, verdict = Path(folder, "boards.txt"), Path(folder, "verdict.txt")
        removed = write_all_but_one(n, boards)
        sort = cost_of(["sort", boards], environment={"LC_ALL": "C"})
        judge = cost_of([*NQSOLVE, "judge", n, boards], verdict, statuses=(1,))
        text = verdict.read_text()
    if "lacks 1 " not in text or f"({removed})" not in text:
        raise SystemExit(f"judge did not name ({removed}):\n{text}")
    print(
        f"n = {n}: judge named ({removed}) in {judge.seconds:.2f} s; sort took {sort.seconds:.2f} s"
    )
    show("judge's time over sort's", judge.seconds / sort.seconds, at_most=5)
    show("judge's peak memory, MB", judge.megabytes, at_most=500)


if __name__ == "__main__":
    main()
