"""Each program's mark: the boards that it passed, its first fault and the likely cause."""

from collections.abc import Sequence
from dataclasses import dataclass

from nqsolve.comparisons.findings import Fault, Finding
from nqsolve.comparisons.report.analysis.measurements import Measurement, measure
from nqsolve.comparisons.results import BoardResult, Results, Run, State
from nqsolve.outcome import Failed, Skipped

MANY_PROGRAMS = 2

# A wrong answer or a crash tells more than an earlier board that was merely skipped.
_GRAVITY = {State.WRONG: 2, State.CRASHED: 2, State.DISPUTED: 1, State.TIMED_OUT: 1}


@dataclass(frozen=True)
class Setback:
    """A board that a program did not pass."""

    result: BoardResult
    state: State
    run: Run  # the one that shows it

    @property
    def findings(self) -> list[Finding]:
        return [f for f in self.result.verdict.findings if f.backend == self.run.backend]

    @property
    def gave_one_of_many(self) -> bool:
        run = self.run
        return run.count == run.valid == 1 and all(f.fault is Fault.MISSING for f in self.findings)

    @property
    def text(self) -> str:
        result, run = self.result, self.run
        where = f"n = {result.n}" if result.name == str(result.n) else result.name
        if self.findings:
            return f"{where}: {self.findings[0].message}"
        if isinstance(run.outcome, Failed):
            return f"{where}: {run.outcome.error}"
        if isinstance(run.outcome, Skipped):
            return f"{where}: skipped, since {run.outcome.reason}"
        why = "printed nothing" if run.silence and run.finished else run.detail
        return f"{where}: {run.ending}" + (f" ({why})" if why else "")


@dataclass(frozen=True)
class Mark:
    program: str
    boards: int
    passed: int  # a board that an interruption kept it from is neither passed nor a setback
    setbacks: Sequence[Setback]

    @property
    def first_fault(self) -> Setback | None:
        return max(self.setbacks, key=lambda s: _GRAVITY.get(s.state, 0), default=None)

    @property
    def state(self) -> State:
        if self.first_fault:
            return self.first_fault.state
        return State.CONFIRMED if self.passed == self.boards else State.UNCONFIRMED

    @property
    def likely_cause(self) -> str:
        """The mistake that explains the most boards. On a tiny board, several give one answer."""
        wrong = [setback for setback in self.setbacks if setback.findings]
        if wrong and all(setback.gave_one_of_many for setback in wrong):
            return "stops at its first solution"
        mistakes = [m for s in self.setbacks for f in s.findings for m in f.mistakes]
        if exact := [mistake.text for mistake in mistakes if mistake.exact]:
            return max(exact, key=exact.count)
        hints = [mistake.text for mistake in mistakes]
        return f"perhaps {max(hints, key=hints.count)}" if hints else ""


def marks_of(results: Results) -> list[Mark]:
    """A mark for each program, if there are many. Otherwise the usual tables say it all."""
    programs = [info.name for info in results.header.backends if info.program]
    if len(programs) < MANY_PROGRAMS:
        return []
    passed = dict.fromkeys(programs, 0)
    setbacks: dict[str, list[Setback]] = {name: [] for name in programs}
    for result in results.boards:
        for name, found in measure(result).measurements.items():
            if name not in passed:
                continue
            if setback := _setback(result, found):
                setbacks[name].append(setback)
            else:
                passed[name] += 1
    return [Mark(name, len(results.boards), passed[name], setbacks[name]) for name in programs]


def _setback(result: BoardResult, found: Measurement) -> Setback | None:
    """To pass a board, a program must be confirmed in every repeat."""
    if found.state is not State.CONFIRMED:
        return Setback(result, found.state, found.telling)
    return next((Setback(result, run.state, run) for run in found.runs if not run.sound), None)


def pass_rate(marks: Sequence[Mark]) -> str:
    flawless = sum(mark.state is State.CONFIRMED for mark in marks)
    return f"{flawless:,} of {len(marks):,} programs passed every board."
