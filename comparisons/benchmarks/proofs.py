"""The targets for certificates. The part `reach` is long, so it runs only when it is named."""

import argparse
import os
import sys
import tempfile
import zipfile
from pathlib import Path

from measuring import NQSOLVE, Cost, cost_of, seconds_of, show

import nqsolve
from nqsolve.checking.published_counts import ALL_SOLUTIONS
from nqsolve.reading.verdicts import read_verdicts

PARTS = "all", "dratify", "blocked", "reach"


def commands(n: int, path: Path, timeout: float = 600) -> tuple[Cost, Cost] | None:
    """The cost of `prove` and then of `verify`, or None if n is past the time or the limits."""
    prove = cost_of([*NQSOLVE, "prove", n, "-o", path, "--timeout", timeout], statuses=(0, 2, 3))
    if prove.status:
        print(f"  n = {n}: {'past the limits' if prove.status == 2 else 'out of time'}")
        return None
    verdict = path.with_suffix(".txt")
    verify = cost_of([*NQSOLVE, "verify", path, n], verdict)
    if f"has exactly {ALL_SOLUTIONS[n]:,} solutions" not in verdict.read_text():
        sys.exit(f"n = {n} was not proved and verified")
    print(
        f"  n = {n}: prove {prove.seconds:.2f} s and {prove.megabytes:.0f} MB, verify"
        f" {verify.seconds:.2f} s and {verify.megabytes:.0f} MB, {sizes(path)}",
        flush=True,
    )
    return prove, verify


def sizes(path: Path) -> str:
    with zipfile.ZipFile(path) as archive:
        proof = archive.getinfo("proof.lrat").file_size
    return f"a file of {path.stat().st_size / 1e6:.1f} MB with a proof of {proof / 1e6:.1f} MB"


def all_solutions(n: int, path: Path) -> None:
    prove, verify = commands(n, path) or sys.exit(1)
    show(f"n = {n}, verify's time over prove's", verify.seconds / prove.seconds, at_most=3)
    show(f"n = {n}, verify's peak memory, MB", verify.megabytes, at_most=1000)


def against_dratify(n: int, path: Path) -> None:
    """dratify gets the same proof without its hints. Most of the command is start-up."""
    import dratify

    _, verify = commands(n, path) or sys.exit(1)
    with zipfile.ZipFile(path) as archive:
        formula, lrat = (archive.read(name).decode() for name in ("formula.cnf", "proof.lrat"))
    drat = as_drat(lrat)

    def check() -> None:
        if not dratify.check_proof(dratify.parse_dimacs(formula), drat, engine="python").ok:
            sys.exit("dratify rejects the proof")

    theirs, ours = seconds_of(check), seconds_of(lambda: nqsolve.verify(path))
    print(f"  dratify.check_proof {theirs:.2f} s, nqsolve.verify {ours:.3f} s")
    show(f"n = {n}, dratify's time over nqsolve.verify's", theirs / ours, at_least=10)
    show(f"n = {n}, dratify's time over the whole command's", theirs / verify.seconds, at_least=10)


def as_drat(lrat: str) -> str:
    """The deletions are kept, since they make a DRAT checker faster."""
    clauses: dict[str, str] = {}
    lines = []
    for line in lrat.splitlines():
        name, *words = line.split()
        if words[0] == "d":
            lines += [f"d {clauses.pop(old)}" for old in words[1:-1]]
        else:
            clauses[name] = " ".join(words[: words.index("0") + 1]) + "\n"
            lines.append(clauses[name])
    return "".join(lines)


def blocked_queens(n: int, most: int | None, corpus: Path, path: Path) -> None:
    """The first boards, in the archive's order, that are published as unsolvable."""
    folder = corpus / "blocked-queens"
    verdicts = read_verdicts(folder / "run-aspbenchmarks-lingeling-python.txt.gz")
    found = nqsolve.read(folder / "asp-competition-instances.tar.gz", match=f"*.{n}.*").instances()
    boards = [each.board for each in found if verdicts.solvable(each) is False][:most]
    largest, times = path.with_name("largest.zip"), []
    largest.write_bytes(b"")
    for board in boards:
        times.append(refute(board, path))
        if path.stat().st_size > largest.stat().st_size:
            path.replace(largest)
    proving, verifying = map(sum, zip(*times, strict=True))
    print(f"  {len(boards)} boards of n = {n}: proved in {proving:.2f} s, verified in", end=" ")
    print(f"{verifying:.2f} s; the largest is {sizes(largest)}")
    worst = max(verify / prove for prove, verify in times)
    show(f"n = {n}, verify's time over prove's, on the worst board", worst, at_most=3)
    peak = cost_of([*NQSOLVE, "verify", largest]).megabytes
    show(f"n = {n}, verify's peak memory on the largest, MB", peak, at_most=1000)


def refute(board: nqsolve.Board, path: Path) -> tuple[float, float]:
    counts: list[int | None] = []
    proving = seconds_of(lambda: counts.append(nqsolve.prove(board, path).count))
    verifying = seconds_of(lambda: counts.append(nqsolve.verify(path, board).count))
    if counts != [0, 0]:
        sys.exit(f"this board was not proved unsolvable: {board}")
    return proving, verifying


def reach(n: int, seconds: float, path: Path) -> None:
    while (costs := commands(n, path, seconds)) and sum(c.seconds for c in costs) <= seconds:
        n += 1
    print(f"the largest n that is proved and verified within {seconds:g} s: {n - 1}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seconds", type=float, default=600, help="for each n of `reach`")
    parser.add_argument("--small", action="store_true", help="small sizes, to try the script")
    arguments = parser.parse_args()
    parts, small = arguments.parts or PARTS[:-1], arguments.small
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)}")
    if "blocked" in parts and not os.environ.get("NQSOLVE_CORPUS"):
        parser.error("the part `blocked` needs NQSOLVE_CORPUS, the folder of public instances")
    nqsolve.prove(4)  # fills the cache of kernels
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "certificate.zip")
        if "all" in parts:
            all_solutions(8 if small else 12, path)
        if "dratify" in parts:
            against_dratify(8 if small else 11, path)
        if "blocked" in parts:
            for n, most in [(28, 2)] if small else [(28, None), (48, 10)]:
                blocked_queens(n, most, Path(os.environ["NQSOLVE_CORPUS"]), path)
        if "reach" in parts:
            reach(8 if small else 12, arguments.seconds, path)


if __name__ == "__main__":
    main()
