"""What a comparison found: all that a table, a record or a report needs, and no solution sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from nqsolve.board import Board, Placement
from nqsolve.comparisons.findings import Finding
from nqsolve.outcome import Complete, Failed, Outcome, Stopped, StopReason
from nqsolve.packed_board import PackedBoard
from nqsolve.solvers.interface import Task

FOUND_ONE = Stopped(StopReason.LIMIT, 1)
"""The outcome of a `first` run that gave a placement. One that gave none is `Complete(0)`."""


@dataclass(frozen=True, slots=True)
class Run:
    """One backend, once, on one board. A measure is None where it was not taken."""

    backend: str
    outcome: Outcome
    seconds: float | None = None  # wall time of solving, with model building but no start-up
    cpu_seconds: float | None = None
    peak_bytes: int | None = None  # of the whole process, libraries included
    first_seconds: float | None = None  # time to the first solution
    build_seconds: float | None = None
    startup_seconds: float | None = None  # starting a worker, imports and compilation
    check_seconds: float | None = None
    statistics: Mapping[str, int | float] = field(default_factory=dict)
    fingerprint: str | None = None  # of the set of valid solutions, for a complete `all` run
    chosen: str | None = None  # the backend that `auto` chose
    valid: int | None = None  # how many different valid placements it gave, if it gave any kind
    detail: str | None = None  # why it gave up, in its own words
    sound: bool = False  # the answer was checked and confirmed: only then may its time be shown

    @property
    def finished(self) -> bool:
        """Whether it did the whole task, rightly or wrongly."""
        return isinstance(self.outcome, Complete) or self.outcome == FOUND_ONE

    @property
    def count(self) -> int | None:
        """The number of solutions that it claims. Only a complete run has one."""
        return self.outcome.count if isinstance(self.outcome, Complete) else None

    @property
    def chosen_family(self) -> str | None:
        """`auto` is no witness of its own: it has the family of the backend that it chose."""
        return self.chosen and self.chosen.partition(":")[0]

    @property
    def stopped_by(self) -> StopReason | None:
        return self.outcome.reason if isinstance(self.outcome, Stopped) else None

    def judged(self, verdict: "Verdict") -> "Run":
        """The last step in making a run. It works in place, since a record may hold a million."""
        object.__setattr__(self, "sound", self.backend in verdict.between and self.finished)
        return self


class Status(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    INCONCLUSIVE = "inconclusive"


class Basis(StrEnum):
    SETS = "sets"
    COUNTS = "counts"
    SOLVABILITY = "solvability"


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    basis: Basis  # what was compared
    message: str  # one sentence: what was compared, between whom, and who did not finish
    between: tuple[str, ...] = ()  # the backends whose answers are confirmed
    count: int | None = None  # the confirmed number of solutions
    solvable: bool | None = None  # None unless it is proved or confirmed
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, slots=True)
class Gallery:
    """A small board's confirmed solutions, summed up for drawing."""

    classes: int  # how many solutions differ under the board's own symmetries
    distinct: tuple[Placement, ...]  # one of each of the first few classes
    heat: tuple[tuple[int, ...], ...]  # by row and column: how many solutions have a queen there


@dataclass(frozen=True, slots=True)
class BoardResult:
    name: str
    packed: PackedBoard  # hashable: use it to match the boards of two comparisons
    runs: tuple[Run, ...]  # in the order run; a backend appears once for each repeat
    verdict: Verdict
    diagonals: int | None = None  # how many diagonals an Excluded Diagonals instance uses
    expected: bool | None = None  # the published verdict: whether it has a solution
    gallery: Gallery | None = None

    @property
    def n(self) -> int:
        return self.packed.n

    @property
    def is_empty(self) -> bool:
        return not self.packed.queens and not self.packed.blocked

    @property
    def board(self) -> Board:
        """Unpacked on each use, so prefer `n` and `is_empty` in a loop over many boards."""
        return self.packed.unpack()

    def runs_of(self, backend: str) -> list[Run]:
        return [run for run in self.runs if run.backend == backend]


@dataclass(frozen=True, slots=True)
class Job:
    """A board that is still to be run."""

    name: str
    packed: PackedBoard
    diagonals: int | None = None
    expected: bool | None = None

    @property
    def is_size(self) -> bool:
        """Whether it is one of a range of sizes, where larger means harder."""
        return self.name == str(self.packed.n) or not (self.packed.queens or self.packed.blocked)

    def result(self, runs: Sequence[Run], verdict: Verdict, gallery: Gallery | None) -> BoardResult:
        judged = tuple(run.judged(verdict) for run in runs)
        return BoardResult(
            self.name, self.packed, judged, verdict, self.diagonals, self.expected, gallery
        )


@dataclass(frozen=True)
class Entrant:
    """A backend or an external program, as the comparison knew it."""

    name: str
    family: str
    model: str


@dataclass(frozen=True)
class Settings:
    task: Task = Task.ALL
    repeat: int = 1
    timeout: float | None = None  # seconds for each run
    memory: int | None = None  # bytes for each run
    jobs: int = 1
    skip_after: int = 0  # timeouts in a row after which larger sizes are skipped; 0 for never


@dataclass(frozen=True)
class Header:
    command: str  # one line for each different command that added to the record
    started: str  # ISO 8601, in UTC
    machine: Mapping[str, str]  # cpu, cores, memory, system
    versions: Mapping[str, str]  # nqsolve, Python and each library
    backends: tuple[Entrant, ...]
    settings: Settings
    unreadable: tuple[str, ...] = ()  # a message for each file that was left out as malformed


@dataclass(frozen=True, repr=False)
class Comparison:
    """The result of `nqsolve.compare`. It prints as a table, and draws itself in a notebook."""

    header: Header
    boards: tuple[BoardResult, ...]

    @property
    def status(self) -> Status:
        """Disagree if any board does, agree if all do, and otherwise inconclusive."""
        found = {result.verdict.status for result in self.boards}
        if Status.DISAGREE in found:
            return Status.DISAGREE
        return Status.AGREE if found == {Status.AGREE} else Status.INCONCLUSIVE

    @property
    def crashed(self) -> bool:
        """Whether any run failed. The other backends may still agree."""
        return any(isinstance(run.outcome, Failed) for b in self.boards for run in b.runs)

    def __str__(self) -> str:
        from nqsolve.comparisons.report.formats.terminal import describe

        return describe(self)

    def _repr_html_(self) -> str:
        from nqsolve.comparisons.report.render import notebook_html

        return notebook_html(self)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self.boards)} boards: {self.status}>"
