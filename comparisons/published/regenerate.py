"""Run the published comparisons again, and render their reports.

Each is a folder with a record, a README.md with its figures, and report.html. Those on public
instances read them from the folder that NQSOLVE_CORPUS names. Use an otherwise idle machine.
"""

import argparse
import gzip
import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from nqsolve.comparisons.records.integrity import Checksums
from nqsolve.comparisons.records.reader import entries, read_record
from nqsolve.comparisons.report.render import figures_folder, write_report
from nqsolve.comparisons.report.sections.tables import MAX_ROWS
from nqsolve.errors import InputError
from nqsolve.files import writing_whole
from nqsolve.solvers.choosing.catalog import BUILT_IN

RECORD = "runs.jsonl.gz"
# Over thousands of instances these would be much of a record, and no figure uses them.
UNPUBLISHED = ("cpu_seconds", "first_seconds", "build_seconds", "startup_seconds", "check_seconds")

PAPER = (
    'Instances and published verdicts: Gent, Jefferson and Nightingale, "Complexity of n-Queens '
    'Completion", JAIR 59 (2017), from CSPLib problems 079 and 080 (CC BY 4.0).'
)
COMPETITION = f"{PAPER} Martin Gebser supplied the ASP competition instances."
LEVELS = "Levels: the collection samimsu/queens-game-linkedin at d18b1b5 (MIT)."
EVERY_ENUMERATOR = ",".join(info.name for info in BUILT_IN if info.exhaustive and info.lists)
DIAGONALS = "--task first --expect excluded-diagonals/verdicts.csv.gz"
BLOCKED = (
    "blocked-queens/asp-competition-instances.tar.gz --task first"
    " --expect blocked-queens/run-aspbenchmarks-lingeling-python.txt.gz"
)


@dataclass(frozen=True)
class Report:
    title: str
    commands: tuple[str, ...]  # the arguments of each `nqsolve compare` that adds to the record
    credit: str = ""  # only reports on public instances have one
    gallery: bool = False
    keeps_record: bool = True
    most_rows: int = MAX_ROWS


CP_ENGINES = "propagate,cpsat,constraint,choco{0},pumpkin,minizinc{0}"
MOST_DIAGONALS = {10: 12, 12: 17, 14: 23, 16: 27, 18: 33, 20: 39}

REPORTS = {
    "propagation": Report(
        "Levels of propagation, and orders of search",
        (
            "4..10 -b propagate:none,propagate:forward:order=rows/smallest/centre/weighted"
            " -b propagate:arc:order=rows/smallest,propagate:alldiff:order=rows/smallest"
            " -b backtrack --repeat 3",
        ),
    ),
    "local-search": Report(
        "The textbook local searches, each with one try",
        (
            "6 8 10 12 --task first -b hill=local:hill:restarts=0:sideways=0/100:seed=1..100 "
            + " ".join(
                f"-b {method}=local:{method}:restarts=0:seed=1..100"
                for method in ("anneal", "beam", "genetic", "conflicts")
            ),
        ),
    ),
    "backtracking": Report(
        "Backtracking, from a first attempt to vector code",
        (
            "4..14 -b backtrack:cells,backtrack:board,backtrack:rays,backtrack:columns,backtrack"
            ",simd --repeat 3 --timeout 8 --skip-after 1",
        ),
        gallery=True,
    ),
    "models": Report(
        "Textbook models against tuned ones",
        (
            "4..11 -b cpsat:textbook,cpsat:boolean,cpsat:dual,cpsat,constraint:textbook,constraint"
            " --repeat 3 --timeout 10",
        ),
    ),
    "cp-engines/enumeration": Report(
        "Constraint solvers list all solutions",
        (f"4..12 -b {CP_ENGINES.format('')} --repeat 3 --timeout 5 --skip-after 1",),
    ),
    "cp-engines/blocked": Report(
        "Constraint solvers on Blocked Queens at n = 28",
        (f"{BLOCKED} --match '*.28.*' -b {CP_ENGINES.format(':consistency=ac')} --timeout 3",),
        COMPETITION,
    ),
    "all-backends": Report(
        "Every backend lists all solutions",
        (f"4..11 -b {EVERY_ENUMERATOR} --repeat 3 --timeout 1.5 --skip-after 1",),
    ),
    "one-solution": Report(
        "One solution, as far as each family gets",
        (
            "10 20 30 50 100 200 300 1000 10000 100000 1000000 10000000 --task first --skip-after 1"
            " -b backtrack,simd,propagate,constraint,cpsat,sat,asp,mip,local,formula"
            " --repeat 3 --timeout 5",
        ),
    ),
    "blocked": Report(
        "Blocked Queens: all 400 instances",
        (f"{BLOCKED} -b propagate,sat --timeout 5 --parallel 2",),
        COMPETITION,
    ),
    "diagonals": Report(
        "Excluded Diagonals: all 151,000 published verdicts",
        tuple(
            f"excluded-diagonals/diag-{n}.tar.gz --diagonals 1..{most} {DIAGONALS}"
            " -b propagate,simd --parallel 2"
            for n, most in MOST_DIAGONALS.items()
        ),
        PAPER,
        keeps_record=False,  # it would take several megabytes
    ),
    "regions": Report(
        "Coloured regions: 240 levels of the Queens game",
        (
            "regions/queens-levels.jsonl -b backtrack,propagate,cpsat,constraint,sat,asp"
            " --task count --timeout 2",
        ),
        LEVELS,
        keeps_record=False,  # it would hold the levels themselves
        most_rows=120,
    ),
}


def solve(report: Report, folder: Path, extra: list[str]) -> None:
    """Replace the folder's record, but only once the new one is whole."""
    work = folder / "unfinished"  # an interrupted run carries on from here
    work.mkdir(parents=True, exist_ok=True)
    # With links to the data beside it, the recorded command has no path of this machine.
    for name in ("excluded-diagonals", "blocked-queens", "regions") if report.credit else ():
        (work / name).unlink(missing_ok=True)
        (work / name).symlink_to(Path(os.environ["NQSOLVE_CORPUS"], name).resolve(), True)
    for arguments in report.commands:
        command = ["compare", *shlex.split(arguments), *extra, "--save", RECORD]
        print("nqsolve", shlex.join(command), file=sys.stderr, flush=True)
        run = [sys.executable, "-m", "nqsolve", *command]
        status = subprocess.run(run, cwd=work, stdout=subprocess.DEVNULL, check=False).returncode
        if status not in (0, 3):  # a board that nobody finished is a result; a wrong answer is not
            raise InputError(f"compare ended with status {status}; its runs are in {work}")
        # Status 3 is also how a full disk or a lost worker ends it.
        if any(board.verdict.stopped_by for board in read_record(work / RECORD).boards):
            raise InputError(f"compare was cut short; the same command carries on from {work}")
    _publish(work / RECORD, folder / RECORD, UNPUBLISHED if report.credit else ())
    shutil.rmtree(work)


def _publish(source: Path, target: Path, without: tuple[str, ...]) -> None:
    with writing_whole(target, "record") as stream, gzip.GzipFile("", "wb", 9, stream, 0) as packed:
        checksums = Checksums()
        for _, entry in entries(source):
            assert isinstance(entry, dict)
            if "run" in entry:
                entry["run"] = {key: v for key, v in entry["run"].items() if key not in without}
            line = json.dumps(checksums.signed(entry), separators=(",", ":"))
            packed.write(f"{line}\n".encode())


def render(report: Report, folder: Path) -> str:
    comparison = read_record(folder / RECORD)
    shutil.rmtree(figures_folder(folder / "README.md"), ignore_errors=True)
    for file in "README.md", "report.html":
        write_report(
            [comparison],
            folder / file,
            title=report.title,
            note=report.credit,
            gallery=report.gallery,
            most_rows=report.most_rows,
        )
    size = (folder / RECORD).stat().st_size / 1e3
    if not report.keeps_record:
        (folder / RECORD).unlink()
    return f"{comparison.status} on {len(comparison.boards):,} boards, record {size:,.0f} kB"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(REPORTS)}")
    parser.add_argument("--render-only", action="store_true", help="use the saved records")
    parser.add_argument("--into", type=Path, default=Path(__file__).parent, metavar="FOLDER")
    parser.add_argument("--extra", default="", help="more options: --extra='--timeout 60'")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in REPORTS]:
        parser.error(f"there is no report {unknown[0]!r}: choose from {', '.join(REPORTS)}")
    chosen = {name: REPORTS[name] for name in options.names or REPORTS}
    if options.render_only and not options.names:
        chosen = {name: report for name, report in chosen.items() if report.keeps_record}
    needy = [name for name, report in chosen.items() if report.credit and not options.render_only]
    if needy and not os.environ.get("NQSOLVE_CORPUS"):
        parser.error(f"set NQSOLVE_CORPUS to the folder of public data, for {', '.join(needy)}")
    failures = 0
    for name, report in chosen.items():
        start = time.monotonic()
        try:
            if not options.render_only:
                solve(report, options.into / name, shlex.split(options.extra))
            outcome = render(report, options.into / name)
        except InputError as error:
            outcome, failures = f"FAILED: {error}", failures + 1
        print(f"{name}: {outcome} ({time.monotonic() - start:.0f} s)", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        print("Interrupted. The same command carries on from here.", file=sys.stderr)
        sys.exit(130)
