"""Each program's mark: the boards that it passed, its first fault and the likely cause."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from nqsolve.comparisons.findings import Fault, Finding
from nqsolve.comparisons.report.analysis.measurements import Measurement, measure
from nqsolve.comparisons.results import BoardResult, Results, Run, State
from nqsolve.errors import Setting
from nqsolve.outcome import Failed, Skipped, StopReason
from nqsolve.wording import listed, plural, printable

MANY_PROGRAMS = 2

_SUFFIX = re.compile(r"(?i)(?<=.)\.(py|c|cc|cpp|cxx|java|[mc]?js|rb|sh|zip|pdf|docx?|ipynb)$")
_UNSAFE = re.compile(r'[/\\:*?"<>|]|^\.')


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
    def is_failure(self) -> bool:
        """A board that was never run, or whose answer is unknown, counts against nobody."""
        if any(finding.convicts for finding in self.findings):
            return True
        if self.run.unreadable or self.run.stopped_by in (StopReason.DISK, StopReason.INTERRUPTED):
            return False
        return self.state is not State.SKIPPED and (not self.run.finished or bool(self.run.silence))

    @property
    def gave_one_of_many(self) -> bool:
        run = self.run
        return run.count == run.valid == 1 and all(f.fault is Fault.MISSING for f in self.findings)

    @property
    def reason(self) -> str:
        run = self.run
        if self.findings:
            return self.findings[0].message
        if isinstance(run.outcome, Failed | Skipped):
            return run.reason
        why = "printed nothing" if run.silence and run.finished else run.detail
        return run.ending + (f" ({why})" if why else "")

    @property
    def text(self) -> str:
        was_run = self.run.seconds is not None
        return f"{board_label(self.result)}: {self.reason}" if was_run else self.reason


@dataclass(frozen=True)
class Mark:
    program: str
    student: str  # the program's name, less what is no part of a person's
    boards: Sequence[tuple[BoardResult, Run, Setback | None]]  # smallest first

    @property
    def setbacks(self) -> list[Setback]:
        return [setback for _, _, setback in self.boards if setback]

    @property
    def passed(self) -> int:
        return len(self.boards) - len(self.setbacks)

    @property
    def marked(self) -> int:
        """The boards that it passed or failed."""
        return self.passed + sum(setback.is_failure for setback in self.setbacks)

    @property
    def score(self) -> str:
        return f"{self.passed:,} of {self.marked:,}" if self.marked else "not marked"

    @property
    def first_fault(self) -> Setback | None:
        """A wrong answer or a crash tells more than a timeout on a smaller board."""
        failures = (setback for setback in self.setbacks if setback.is_failure)
        return max(failures, key=lambda s: s.state in (State.WRONG, State.CRASHED), default=None)

    @property
    def state(self) -> State:
        if self.first_fault:
            return self.first_fault.state
        return State.CONFIRMED if self.boards and not self.setbacks else State.UNCONFIRMED

    @property
    def note(self) -> str:
        """Why some boards are left out of its mark."""
        left = [setback for setback in self.setbacks if not setback.is_failure]
        notes = list(dict.fromkeys(s.reason for s in left if s.state is State.SKIPPED))
        if unknown := [setback for setback in left if setback.state is not State.SKIPPED]:
            notes.append(f"check {plural(len(unknown), 'board')} by eye; {unknown[0].text}")
        return "; ".join(notes)

    @property
    def likely_cause(self) -> str:
        """The mistake that explains the most boards. On a tiny board, several give one answer."""
        wrong = [setback for setback in self.setbacks if setback.findings]
        if wrong and all(setback.gave_one_of_many for setback in wrong):
            return "stops at its first solution"
        mistakes = [m for s in wrong for f in s.findings for m in f.mistakes]
        exact, fits = {m.text for m in mistakes if m.exact}, Counter(m.text for m in mistakes)
        best = max(fits, key=lambda text: (text in exact, fits[text]), default="")
        if not best or fits[best] < min(3, len(wrong) / 2):  # it fits a board or two by chance
            return ""
        return best if best in exact else f"perhaps {best}"


def is_class(results: Results) -> bool:
    return any(info.submission for info in results.header.backends)


def board_label(result: BoardResult) -> str:
    return f"n = {result.n}" if result.name == str(result.n) else result.name


def marks_of(results: Results) -> list[Mark]:
    """A mark for each program of a class, or of many. Otherwise the usual tables say it all."""
    programs = [info.name for info in results.header.backends if info.program]
    if len(programs) < MANY_PROGRAMS and not is_class(results):
        return []
    boards: dict[str, list[tuple[BoardResult, Run, Setback | None]]] = {p: [] for p in programs}
    for result in sorted(results.boards, key=lambda result: result.n):
        measured = measure(result).measurements
        for name, own in boards.items():
            absent = Setback(
                result, State.SKIPPED, Run(name, Skipped("it was not run on every board"))
            )
            setback = _setback(result, measured[name]) if name in measured else absent
            own.append((result, setback.run if setback else measured[name].telling, setback))
    return list(map(Mark, programs, students_of(programs), boards.values()))


def students_of(programs: Sequence[str]) -> list[str]:
    """`ada` for `ada.py` or `ada/queens.py`. Each is different, and can be a file's name."""
    paths = [PurePosixPath(program) for program in programs]
    if len({path.stem for path in paths}) == 1 and all(path.parent.name for path in paths):
        short = [str(path.parent) for path in paths]
    else:
        short = [_SUFFIX.sub("", program) for program in programs]
    uses, taken, students = Counter(name.casefold() for name in short), Counter[str](), []
    for program, name in zip(programs, short, strict=True):
        name = _UNSAFE.sub("-", program if uses[name.casefold()] > 1 else name)[:60]
        while taken[name.casefold()]:
            taken[name.casefold()] += 1
            name = f"{name}-{taken[name.casefold()]}"
        taken[name.casefold()] += 1
        students.append(name)
    return students


def _setback(result: BoardResult, found: Measurement) -> Setback | None:
    """To pass a board, a program must be confirmed in every repeat."""
    if found.state is not State.CONFIRMED:
        return Setback(result, found.state, found.telling)
    return next((Setback(result, run.state, run) for run in found.runs if not run.sound), None)


def pass_rate(marks: Sequence[Mark]) -> str:
    flawless = sum(mark.state is State.CONFIRMED for mark in marks)
    return f"{flawless:,} of {plural(len(marks), 'program')} passed every board."


def hints(results: Results, word: Callable[[Setting], str]) -> Iterator[str]:
    """For programs that may have been given the wrong task."""
    programs = {info.name for info in results.header.backends if info.program}
    boards: dict[str, dict[str, None]] = defaultdict(dict)
    for result in results.boards:
        lacking = {f.backend for f in result.verdict.findings if f.fault is Fault.MISSING}
        for run in result.runs:
            if run.count == run.valid == 1 and run.backend in programs & lacking:
                boards[run.backend][result.name] = None
    for program, names in boards.items():
        where = printable(f"{program} gave one solution on {listed(names, 4)}")
        yield f"{where}: if that is its job, add {word(Setting('task', 'first'))}."
