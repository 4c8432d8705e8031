"""For a method that may give up, success is a measurement: the share of its seeds that solve."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

from nqsolve.comparisons.report.analysis.measurements import Measurement
from nqsolve.comparisons.results import FOUND_ONE, Run, State
from nqsolve.outcome import StopReason
from nqsolve.wording import duration, figures

_Z = 1.96  # for an interval of 95%
_FAILURES = StopReason.GAVE_UP, StopReason.TIME
LOCAL_UNITS = "steps", "swaps"

Measure = Callable[[Run], float | None]


@dataclass(frozen=True)
class Success:
    """The seeds of one line, on the boards of one size."""

    label: str
    n: int
    solved: Sequence[Run]
    failed: Sequence[Run]
    unit: str  # the statistic that counts its steps

    @property
    def tries(self) -> int:
        return len(self.solved) + len(self.failed)

    @property
    def share(self) -> float:
        return len(self.solved) / self.tries

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(len(self.solved), self.tries)

    def expected(self, measure: Measure) -> float | None:
        """The work to one solution, if it is run with new seeds until one succeeds."""
        mean = _mean([*self.solved, *self.failed], measure)
        return mean / self.share if mean is not None and self.solved else None

    def cells(self) -> dict[str, tuple[str, float | None]]:
        """By column, the text and the number that every format shows."""
        steps, (low, high) = statistic(self.unit), self.interval
        unit = "" if self.unit == "steps" else f" {self.unit}"
        counts = {
            "steps if solved": (_mean(self.solved, steps), unit),
            "if not": (_mean(self.failed, steps), unit),
            "expected steps": (self.expected(steps), unit),
            "expected evaluations": (self.expected(statistic("evaluations")), ""),
        }
        seconds = self.expected(lambda run: run.seconds)
        return {
            "solved": (f"{self.share:.1%}", self.share),
            "95% interval": (f"{100 * low:.1f}-{high:.1%}", low),
            **{k: ("" if v is None else figures(v) + u, v) for k, (v, u) in counts.items()},
            "expected time": ("" if seconds is None else duration(seconds), seconds),
        }


def wilson(hits: int, tries: int) -> tuple[float, float]:
    """The 95% interval of a share. It holds near none and near all too."""
    centre, reach = hits + _Z**2 / 2, _Z * sqrt(hits * (tries - hits) / tries + _Z**2 / 4)
    return max((centre - reach) / (tries + _Z**2), 0), min((centre + reach) / (tries + _Z**2), 1)


def statistic(key: str) -> Measure:
    return lambda run: run.statistics.get(key)


def successes(lines: Iterable[tuple[int, Measurement]]) -> list[Success]:
    """From each board's size and measurements. There are none unless some line is a local search.

    A line with a wrong answer or a crash is left out at that size, so that no rate can hide it.
    """
    pools: dict[tuple[int, str], list[Measurement]] = defaultdict(list)
    for n, found in lines:
        if found.seeds:
            pools[n, found.backend] += found.seeds
    rates = []
    for (n, label), seeds in pools.items():
        solved = [s.telling for s in seeds if s.timing and s.telling.outcome == FOUND_ONE]
        stopped = (s.telling for s in seeds if s.state in (State.STOPPED, State.TIMED_OUT))
        failed = [run for run in stopped if run.stopped_by in _FAILURES]
        if len(solved) + len(failed) == len(seeds):
            unit = next((seed.effort_unit for seed in seeds if seed.effort_unit), "steps")
            rates.append(Success(label, n, solved, failed, unit))
    runs = (run for rate in rates for run in [*rate.solved, *rate.failed])
    return rates if any(unit in run.statistics for run in runs for unit in LOCAL_UNITS) else []


def _mean(runs: Sequence[Run], measure: Measure) -> float | None:
    """A run that was killed has no statistics, and a mean of the others would flatter."""
    values = [value for run in runs if (value := measure(run)) is not None]
    return fmean(values) if values and len(values) == len(runs) else None
