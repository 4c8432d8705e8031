"""Start-up, tuned against textbook models, and memory while streaming."""

import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from measuring import NQSOLVE, cost_of, seconds_of, show

import nqsolve

EMPTY_TYPER = (sys.executable, "-c", "import typer; typer.run(lambda: None)")


def start_up() -> None:
    pairs = [(cost_of([*NQSOLVE, 8]).seconds, cost_of(EMPTY_TYPER).seconds) for _ in range(21)]
    ours, empty = map(median, zip(*pairs, strict=True))
    show(f"nqsolve 8 ({ours:.3f} s) / an empty typer program", ours / empty, at_most=2)


def tuning(backend: str, n: int, target: float) -> None:
    nqsolve.count(4, backend)
    tuned = seconds_of(lambda: nqsolve.count(n, backend))
    textbook = seconds_of(lambda: nqsolve.count(n, f"{backend}:textbook"))
    show(
        f"{backend}:textbook / {backend} ({tuned:.2f} s), n={n}", textbook / tuned, at_least=target
    )


def streaming() -> None:
    with TemporaryDirectory() as folder:
        file = Path(folder, "solutions")
        _, small, large = (cost_of([*NQSOLVE, n, "-f", "columns"], file) for n in (13, 13, 15))
    what = f"memory streaming n=15 ({large.megabytes:.0f} MB) / n=13"
    show(what, large.megabytes / small.megabytes, at_most=1.5)


if __name__ == "__main__":
    start_up()
    streaming()
    tuning("constraint", 11, 1.8)
