"""Tuned against textbook models, and memory while streaming."""

from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import NQSOLVE, cost_of, seconds_of, show

import nqsolve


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
    streaming()
    tuning("constraint", 11, 1.8)
