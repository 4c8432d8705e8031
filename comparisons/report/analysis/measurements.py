"""From a backend's runs on a board to the one measurement that every format shows.

This is the only place that reads a run's time, and it reads only those of confirmed answers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from nqsolve.comparisons.findings import Fault
from nqsolve.comparisons.report.analysis.configurations import Configuration
from nqsolve.comparisons.results import BoardResult, Run, State
from nqsolve.outcome import StopReason
from nqsolve.wording import duration

RESOLUTION = 1e-6  # seconds; nothing takes less, so that ratios and logarithms exist
NOISE = 0.05  # of the shorter time
NOISE_OF_FEW_SAMPLES = 0.20
NOISE_SECONDS = 50e-6
ENOUGH_SAMPLES = 3
WIDEST_TIE = 2  # a ratio of medians that no outlier can explain

# The engines' names for the steps of a search, best first.
_EFFORTS = ("nodes", "branches", "decisions", "choices", "assignments", "steps", "moves", "swaps")
# Pooled seeds have the state of their worst.
_WORST_FIRST = (
    *(State.WRONG, State.DISPUTED, State.CRASHED, State.TIMED_OUT, State.STOPPED),
    *(State.SKIPPED, State.UNCONFIRMED, State.CONFIRMED),
)


@dataclass(frozen=True, slots=True)
class Timing:
    median: float
    samples: Sequence[float]  # in ascending order

    @classmethod
    def of(cls, seconds: Iterable[float]) -> "Timing":
        samples = sorted(max(value, RESOLUTION) for value in seconds)
        return cls(median(samples), samples)

    @property
    def span(self) -> str:
        """From the fastest sample to the slowest."""
        (start, unit), end = duration(self.samples[0]).split(), duration(self.samples[-1])
        return f"{start}–{end}" if end.endswith(f" {unit}") else f"{start} {unit}–{end}"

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
    backend: str  # the solver's name, or the label of its line in a table
    state: State
    runs: Sequence[Run]
    telling: Run  # the run that decides the state
    timing: Timing | None  # for a confirmed answer only
    seeds: Sequence["Measurement"] = ()  # if it pools several; each seed's median is one sample

    @property
    def solver(self) -> str:
        """The name in the record. Of pooled seeds, it is the one that fared worst."""
        return self.telling.backend

    @property
    def each_seed(self) -> Sequence["Measurement"]:
        return self.seeds or (self,)

    @property
    def only_gave_up(self) -> bool:
        """Whether some of its seeds gave up, as a local search may, and none fared worse."""
        short = {(seed.state, seed.telling.stopped_by) for seed in self.seeds if not seed.timing}
        return short == {(State.STOPPED, StopReason.GAVE_UP)}

    @property
    def check(self) -> str:
        """Its state, with how many seeds or repeats fell short."""
        if self.only_gave_up:
            return f"{sum(bool(s.timing) for s in self.seeds):,} of {len(self.seeds):,} solved"
        if self.seeds and not self.timing:
            states = Counter(seed.state for seed in self.seeds)
            parts = [f"{s} on {states[s]:,}" for s in _WORST_FIRST[:-1] if states[s]]
            if states[self.state] < len(self.seeds):
                return f"{', '.join(parts)} of {len(self.seeds):,} seeds"
        return f"{self.state} ({self._runs_finished})" if self.is_partial else self.state

    @property
    def _runs_finished(self) -> str:
        return f"{sum(run.sound for run in self.runs)} of {len(self.runs)} runs"

    @property
    def seconds(self) -> float | None:
        return self.timing.median if self.timing else None

    @property
    def time_text(self) -> str:
        """The median, with the range over seeds, and with a warning if a repeat is left out."""
        if not self.timing:
            return ""
        remarks = [self.timing.span] if self.seeds else []
        remarks += [self._runs_finished] if self.is_partial else []
        text = duration(self.timing.median)
        return f"{text} ({', '.join(remarks)})" if remarks else text

    @property
    def count(self) -> int | None:
        """The number of solutions that it claims."""
        return self.telling.count

    @property
    def solvable(self) -> bool | None:
        """Whether it claims that there is a solution."""
        return self.count != 0 if self.telling.finished else None

    @property
    def is_partial(self) -> bool:
        """Whether its time leaves out a repeat that was stopped."""
        return self.timing is not None and not all(run.sound for run in self.runs)

    def typical(self, measure: Callable[[Run], float | None]) -> float | None:
        """The median of a measure over the confirmed runs."""
        if not self.timing:
            return None
        if len(self.runs) == 1:  # the usual case in a large record
            return measure(self.telling)
        values = [measure(run) for run in self.runs if run.sound]
        taken = [value for value in values if value is not None]
        return median(taken) if taken else None

    def statistic(self, key: str) -> float | None:
        return self.typical(lambda run: run.statistics.get(key))

    @property
    def effort_unit(self) -> str:
        for key in _EFFORTS:
            if key in self.telling.statistics:
                return key
        return ""

    @property
    def effort(self) -> float | None:
        return self.statistic(self.effort_unit)

    @property
    def effort_range(self) -> tuple[float, float] | None:
        """The least and the most over its seeds."""
        efforts = [seed.effort for seed in self.seeds] if self.timing else []
        known = [effort for effort in efforts if effort is not None]
        return (min(known), max(known)) if known else None

    @property
    def effort_text(self) -> str:
        if (effort := self.effort) is None:
            return ""
        low, high = self.effort_range or (effort, effort)
        return f"{effort:,.0f}" + (f" ({low:,.0f}–{high:,.0f})" if low < high else "")


@dataclass(frozen=True, slots=True)
class MeasuredBoard:
    """One board, and how each backend that was tried on it fared."""

    result: BoardResult
    measurements: dict[str, Measurement]
    ranking: Sequence[tuple[str, Timing]]  # the confirmed backends, fastest first

    @property
    def is_chancy(self) -> bool:
        """Whether a line solved it on only some seeds. That has no median, yet may be quickest."""
        lines = (found for found in self.measurements.values() if found.only_gave_up)
        return any(seed.timing for found in lines for seed in found.seeds)

    @property
    def winners(self) -> list[str]:
        """The fastest backend, and those that tie with it."""
        if self.is_chancy:
            return []
        return [backend for backend, t in self.ranking if t.ties_with(self.ranking[0][1])]

    @property
    def by_solver(self) -> dict[str, Measurement]:
        """With the seeds apart, under their names in the record."""
        return {m.solver: m for line in self.measurements.values() for m in line.each_seed}


def measure(result: BoardResult, lines: Sequence[Configuration] = ()) -> MeasuredBoard:
    """A measurement for each solver or, given `lines`, for each of those under its label."""
    runs: dict[str, list[Run]] = defaultdict(list)
    for run in result.runs:
        runs[run.backend].append(run)
    findings = result.verdict.findings
    blamed = {finding.backend: State.DISPUTED for finding in findings}
    blamed |= {finding.backend: State.WRONG for finding in findings if finding.convicts}
    measurements = {name: _measurement(name, own, blamed.get(name)) for name, own in runs.items()}
    if lines:
        measurements = {
            line.label: _pooled(line, own)
            for line in lines
            if (own := [measurements[i.name] for i in line.solvers if i.name in measurements])
        }
    timed = [(name, found.timing) for name, found in measurements.items() if found.timing]
    return MeasuredBoard(result, measurements, sorted(timed, key=lambda pair: pair[1].median))


def _pooled(line: Configuration, seeds: Sequence[Measurement]) -> Measurement:
    if not line.is_pooled:
        only = seeds[0]
        return only if only.backend == line.label else replace(only, backend=line.label)
    worst = min(seeds, key=lambda seed: _WORST_FIRST.index(seed.state))
    runs = [run for seed in seeds for run in seed.runs]
    medians = [seed.timing.median for seed in seeds if seed.timing]
    if len(medians) == len(line.solvers):
        return Measurement(line.label, worst.state, runs, worst.telling, Timing.of(medians), seeds)
    state = State.UNCONFIRMED if worst.timing else worst.state  # some seeds may not have been run
    return Measurement(line.label, state, runs, worst.telling, None, seeds)


def _measurement(backend: str, runs: list[Run], blamed: State | None) -> Measurement:
    sound = [run for run in runs if run.sound and run.finished and run.seconds is not None]
    if sound and not blamed:
        timing = Timing.of(run.seconds or 0.0 for run in sound)
        return Measurement(backend, State.CONFIRMED, runs, sound[0], timing)
    telling = next((run for run in runs if run.finished), runs[0])
    return Measurement(backend, blamed or telling.state, runs, telling, None)


@dataclass(frozen=True)
class Score:
    published: int  # boards that have a published verdict
    matched: int
    contradicted: int

    @property
    def undecided(self) -> int:
        return self.published - self.matched - self.contradicted


def score_of(results: Iterable[BoardResult]) -> Score:
    """One faulty backend contradicts nothing on a board that the others have settled."""
    scored = [
        (result.verdict, result.expected) for result in results if result.expected is not None
    ]
    unmatched = [verdict for verdict, expected in scored if verdict.solvable != expected]
    contradicted = sum(
        verdict.solvable is not None or any(f.fault is Fault.VERDICT for f in verdict.findings)
        for verdict in unmatched
    )
    return Score(len(scored), len(scored) - len(unmatched), contradicted)
