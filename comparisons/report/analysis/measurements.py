"""From a backend's runs on a board to the one measurement that every format shows.

This is the only place that reads a run's time, and it reads only those of confirmed answers.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from nqsolve.comparisons.results import BoardResult, Run, State
from nqsolve.outcome import Failed, Skipped, Stopped

RESOLUTION = 1e-6  # seconds; nothing takes less, so that ratios and logarithms exist
NOISE = 0.05  # of the shorter time
NOISE_OF_FEW_SAMPLES = 0.20
NOISE_SECONDS = 50e-6
ENOUGH_SAMPLES = 3
WIDEST_TIE = 2  # a ratio of medians that no outlier can explain

# The engines' names for the steps of a search, best first.
_EFFORTS = ("nodes", "branches", "decisions", "choices", "assignments", "steps", "moves", "swaps")


@dataclass(frozen=True, slots=True)
class Timing:
    median: float
    samples: Sequence[float]  # in ascending order

    @classmethod
    def of(cls, seconds: Iterable[float]) -> "Timing":
        samples = sorted(max(value, RESOLUTION) for value in seconds)
        return cls(median(samples), samples)

    def ties_with(self, other: "Timing") -> bool:
        """Whether the medians are close, or the middle halves of the samples overlap."""
        quick, slow = (self, other) if self.median <= other.median else (other, self)
        few = min(len(quick.samples), len(slow.samples)) < ENOUGH_SAMPLES
        noise = quick.median * (NOISE_OF_FEW_SAMPLES if few else NOISE)
        if slow.median - quick.median <= max(noise, NOISE_SECONDS):
            return True
        if slow.median > WIDEST_TIE * quick.median:
            return False
        upper_quartile = quick.samples[-1 - (len(quick.samples) - 1) // 4]
        return upper_quartile >= slow.samples[(len(slow.samples) - 1) // 4]


@dataclass(frozen=True, slots=True)
class Measurement:
    backend: str
    state: State
    runs: Sequence[Run]
    telling: Run  # the run that decides the state
    timing: Timing | None  # for a confirmed answer only

    @property
    def count(self) -> int | None:
        """The number of solutions that it claims."""
        return self.telling.count

    @property
    def solvable(self) -> bool | None:
        """Whether it claims that there is a solution."""
        return self.count != 0 if self.telling.finished else None

    @property
    def reason(self) -> str:
        """Why it has no answer."""
        match self.telling.outcome:
            case Failed(text) | Skipped(text):
                return text
            case Stopped(reason) if not self.telling.finished:
                return reason.value
        return ""

    @property
    def is_partial(self) -> bool:
        """Whether its time leaves out a repeat that was stopped."""
        return self.timing is not None and len(self.timing.samples) < len(self.runs)

    def typical(self, measure: Callable[[Run], float | None]) -> float | None:
        """The median of a measure over the confirmed runs."""
        values = [measure(run) for run in self.runs if run.sound] if self.timing else []
        taken = [value for value in values if value is not None]
        return median(taken) if taken else None

    def statistic(self, key: str) -> float | None:
        return self.typical(lambda run: run.statistics.get(key))

    @property
    def effort_unit(self) -> str:
        return next((key for key in _EFFORTS if key in self.telling.statistics), "")

    @property
    def effort(self) -> float | None:
        return self.statistic(self.effort_unit)


@dataclass(frozen=True, slots=True)
class MeasuredBoard:
    """One board, and how each backend that was tried on it fared."""

    result: BoardResult
    measurements: dict[str, Measurement]
    ranking: Sequence[tuple[str, Timing]]  # the confirmed backends, fastest first

    @property
    def winners(self) -> list[str]:
        """The fastest backend, and those that tie with it."""
        return [backend for backend, t in self.ranking if t.ties_with(self.ranking[0][1])]

    def timing(self, backend: str) -> Timing | None:
        return found.timing if (found := self.measurements.get(backend)) else None


def measure(result: BoardResult) -> MeasuredBoard:
    runs: dict[str, list[Run]] = defaultdict(list)
    for run in result.runs:
        runs[run.backend].append(run)
    findings = result.verdict.findings
    blamed = {finding.backend: State.DISPUTED for finding in findings}
    blamed |= {finding.backend: State.WRONG for finding in findings if finding.convicts}
    measurements = {name: _measurement(name, own, blamed.get(name)) for name, own in runs.items()}
    timed = [(name, found.timing) for name, found in measurements.items() if found.timing]
    return MeasuredBoard(result, measurements, sorted(timed, key=lambda pair: pair[1].median))


def _measurement(backend: str, runs: list[Run], blamed: State | None) -> Measurement:
    sound = [run for run in runs if run.sound and run.finished and run.seconds is not None]
    if sound and not blamed:
        timing = Timing.of(run.seconds or 0.0 for run in sound)
        return Measurement(backend, State.CONFIRMED, runs, sound[0], timing)
    telling = next((run for run in runs if run.finished), runs[0])
    return Measurement(backend, blamed or telling.state, runs, telling, None)
