"""How rendering grows: a synthetic record of 100,000 runs against one of 10,000."""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measuring import seconds_of, show

from nqsolve.board import Board
from nqsolve.comparisons.records import schema
from nqsolve.comparisons.records.reader import read_record
from nqsolve.comparisons.report.render import write_report
from nqsolve.comparisons.results import (
    FOUND_ONE,
    Basis,
    Header,
    PendingBoard,
    Run,
    Settings,
    SolverInfo,
    Status,
    Verdict,
)
from nqsolve.outcome import Complete
from nqsolve.packed_board import pack
from nqsolve.solvers.interface import Task

BACKENDS = ("backtrack", "cpsat", "sat", "asp")


def record_lines(runs: int) -> Iterator[schema.Json]:
    """The worst case for a report: one run for each board and backend, so nothing merges."""
    chance = random.Random(1)
    infos = tuple(SolverInfo(name, name, "Synthetic.") for name in BACKENDS)
    settings = Settings(Task.FIRST, timeout=60.0)
    yield schema.header_to_json(Header("synthetic", "2000-01-01", {}, {}, infos, settings))
    for index in range(runs // len(BACKENDS)):
        seed, d = divmod(index, 25)
        solvable = chance.gauss(15, 2) > d
        board = Board(20, blocked=[divmod(cell, 20) for cell in chance.sample(range(400), 10 * d)])
        name = f"diag-20-4-{seed}.param d={d}"
        yield {"board": schema.board_to_json(PendingBoard(name, pack(board), d, solvable))}
        for rank, backend in enumerate(BACKENDS):
            time = chance.lognormvariate(rank / 2 - abs(d - 16) / 3 - 2, 0.7)
            outcome, steps = FOUND_ONE if solvable else Complete(0), {"nodes": int(1e5 * time)}
            run = Run(backend, outcome, time, time, 10**8, time, time / 9, statistics=steps)
            yield {"run": schema.run_to_json(run)}
        count = None if solvable else 0
        verdict = Verdict(Status.AGREE, Basis.SOLVABILITY, "agreed", BACKENDS, count, solvable)
        yield {"verdict": schema.verdict_to_json(verdict)}


def render(runs: int, folder: Path) -> tuple[float, float]:
    """The seconds to read and render a record, without start-up, and the page's megabytes."""
    record, page = folder / "runs.jsonl", folder / "report.html"
    with record.open("w") as stream:
        stream.writelines(json.dumps(line) + "\n" for line in record_lines(runs))
    seconds = seconds_of(lambda: write_report([read_record(record)], page))
    return seconds, page.stat().st_size / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100_000, help="runs in the larger record")
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as folder:
        render(200, Path(folder))  # loads the fonts
        small, _ = render(runs // 10, Path(folder))
        large, megabytes = render(runs, Path(folder))
    print(f"{runs // 10:,} runs: {small:.2f} s; {runs:,} runs: {large:.2f} s")
    show("time for ten times the runs", large / small, at_most=15)
    show("page size in MB", megabytes, at_most=5)


if __name__ == "__main__":
    main()
