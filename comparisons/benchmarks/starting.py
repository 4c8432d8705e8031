"""Whole commands whose searches take milliseconds: warm, and the first time on a machine.

The public boards are read from the folder in NQSOLVE_CORPUS.
"""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import NQSOLVE, cost_of, show

EMPTY_TYPER = (sys.executable, "-c", "import typer; typer.run(lambda: None)")
ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 21


def warm(what: str, command: Sequence[object], yardstick: Sequence[object]) -> None:
    cost_of(command)
    pairs = [(cost_of(command).seconds, cost_of(yardstick).seconds) for _ in range(ROUNDS)]
    ours, other = map(median, zip(*pairs, strict=True))
    show(f"{what}: {ours:.3f} s / {other:.3f} s", ours / other, at_most=2)


def first_time(*arguments: object) -> None:
    with TemporaryDirectory() as empty:
        cache = {"NUMBA_CACHE_DIR": empty}
        cold, then = (cost_of([*NQSOLVE, *arguments], environment=cache).seconds for _ in range(2))
    show(
        f"seconds of compiling in the first {' '.join(map(str, arguments))}", cold - then, at_most=3
    )


def saved_boards(corpus: Path, folder: Path) -> tuple[Path, Path]:
    """A Blocked Queens board, and a regions level."""
    level = folder / "level.txt"
    with (corpus / "regions/queens-levels.jsonl").open() as levels:
        level.write_text("\n".join(json.loads(next(levels))["grid"]) + "\n")
    return corpus / "blocked-queens/28-1449787798.json", level


if __name__ == "__main__":
    small = [*NQSOLVE, 8]
    warm("nqsolve 8 / an empty typer program", small, EMPTY_TYPER)
    with TemporaryDirectory() as scratch:
        blocked, regions = saved_boards(Path(os.environ["NQSOLVE_CORPUS"]), Path(scratch))
        commands: dict[str, list[object]] = {
            "count 14": ["count", 14],
            "count 12 -b propagate": ["count", 12, "-b", "propagate"],
            "Blocked Queens": [blocked, "--first"],
            "a regions level": [regions],
        }
        for name, words in commands.items():
            warm(f"{name} / nqsolve 8", [*NQSOLVE, *words], small)
    first_time("count", 14)
    first_time("prove", 8)
