"""What a comparison found: all that a table, a record or a report needs, and no solution sets."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from nqsolve.board import Board, Placement
from nqsolve.comparisons.findings import Finding
from nqsolve.outcome import Complete, Failed, Outcome, Skipped, Stopped, StopReason
from nqsolve.packed_board import PackedBoard
from nqsolve.solvers.interface import Task

SEED_OPTIONS = ("seed", "random_seed")
FOUND_ONE = Stopped(StopReason.LIMIT, 1)
"""The outcome of a `first` run that gave a placement. One that gave none is `Complete(0)`."""

# The bounds that a record's reader enforces. No NaN is within them.
Seconds = Annotated[float, Meta(ge=0, lt=1e18)]
Bytes = Annotated[int, Meta(ge=0)]
Statistic = int | Annotated[float, Meta(gt=-1e308, lt=1e308)]


class State(StrEnum):
    """How a solver fared on a board. Only the verdict's findings make it wrong or disputed."""

    CONFIRMED = "confirmed"
    WRONG = "wrong"
    DISPUTED = "disputed"  # it differs from another answer, and either may be the wrong one
    UNCONFIRMED = "unconfirmed"
    CRASHED = "crashed"
    TIMED_OUT = "timed out"
    STOPPED = "stopped"
    SKIPPED = "skipped"


class Silence(StrEnum):
    """What it means that a program printed nothing."""

    EMPTY_LIST = "empty-list"  # it prints boards where there are some, so it claims there are none
    UNEXPLAINED = "unexplained"  # such a run is never confirmed


_STOPS = {
    StopReason.LIMIT: "too much output",
    StopReason.TIME: "timed out",
    StopReason.MEMORY: "out of memory",
    StopReason.DISK: "disk full",
    StopReason.GAVE_UP: "gave up",
    StopReason.INTERRUPTED: "interrupted",
}


@dataclass(frozen=True, slots=True)
class Run:
    """One solver, once, on one board. A measure is None where it was not taken."""

    backend: str
    outcome: Outcome
    seconds: Seconds | None = None  # wall time of solving, with model building but no start-up
    cpu_seconds: Seconds | None = None
    peak_bytes: Bytes | None = None  # of the whole process, libraries included
    first_seconds: Seconds | None = None  # time to the first solution
    build_seconds: Seconds | None = None
    startup_seconds: Seconds | None = None  # starting a worker, imports and compilation
    check_seconds: Seconds | None = None
    statistics: Mapping[str, Statistic] = field(default_factory=dict)
    fingerprint: str | None = None  # of the set of valid solutions, for a complete `all` run
    chosen: str | None = None  # the backend that `auto` chose
    valid: int | None = None  # how many different valid placements it gave, if it gave any kind
    detail: str | None = None  # why it gave up, in its own words
    silence: Silence | None = None  # for a program that printed nothing
    transcript: str | None = None  # a submission's command, and the start of what it printed
    unreadable: bool | None = None  # a submission ended well, but its answer could not be read
    value: int | None = None  # of its best placement, on a board that optimises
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

    @property
    def state(self) -> State:
        if self.finished:
            return State.CONFIRMED if self.sound else State.UNCONFIRMED
        if isinstance(self.outcome, Stopped):
            return State.TIMED_OUT if self.stopped_by is StopReason.TIME else State.STOPPED
        return State.SKIPPED if isinstance(self.outcome, Skipped) else State.CRASHED

    @property
    def ending(self) -> str:
        """Its state in a word or two, with the reason for a stop."""
        if self.stopped_by and not self.finished:
            return _STOPS[self.stopped_by]
        return "failed" if self.state is State.CRASHED else self.state.value

    @property
    def reason(self) -> str:
        """Why it has no answer."""
        match self.outcome:
            case Failed(text) | Skipped(text):
                return text
            case Stopped(reason) if not self.finished:
                return reason.value
        return ""

    def judged(self, verdict: "Verdict") -> "Run":
        """The last step in making a run. It works in place, since a record may hold a million."""
        object.__setattr__(self, "sound", self.backend in verdict.between and self.finished)
        return self


class Status(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    INCONCLUSIVE = "inconclusive"

    @classmethod
    def of(cls, faults: object, confirmed: object) -> "Status":
        return cls.DISAGREE if faults else cls.AGREE if confirmed else cls.INCONCLUSIVE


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
    stopped_by: StopReason | None = None  # an interruption or a full disk: run the board again
    of_classes: bool = False  # its count is of symmetry classes
    proved: bool = False  # a checked proof shows that no solution is missing
    value: int | None = None  # the confirmed best value, on a board that optimises
    one_model: bool = False  # all the witnesses took the rules from the shared model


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
        return self.packed.is_empty

    @property
    def board(self) -> Board:
        """Unpacked on each use, so prefer `n` and `is_empty` in a loop over many boards."""
        return self.packed.unpack()

    def runs_of(self, backend: str) -> list[Run]:
        return [run for run in self.runs if run.backend == backend]


@dataclass(frozen=True, slots=True)
class PendingBoard:
    """A board that is still to be run."""

    name: str
    packed: PackedBoard
    diagonals: int | None = None
    expected: bool | None = None

    @property
    def is_size(self) -> bool:
        """Whether it is one of a range of sizes, where larger means harder."""
        return self.name == str(self.packed.n) or self.packed.is_empty

    def result(self, runs: Sequence[Run], verdict: Verdict, gallery: Gallery | None) -> BoardResult:
        judged = tuple(run.judged(verdict) for run in runs)
        return BoardResult(
            self.name, self.packed, judged, verdict, self.diagonals, self.expected, gallery
        )


@dataclass(frozen=True)
class SolverInfo:
    """A backend or a program, as the comparison knew it."""

    name: str
    family: str
    model: str
    program: bool = False
    submission: bool = False  # a program that is one of a class
    own_code: bool = False  # a caller's function or class; as a program's, its model has a digest
    backend: str | None = None  # the backend's name, without its options
    options: Mapping[str, str] = field(default_factory=dict)
    short_name: str | None = None  # the name that the user gave it, or its whole sweep

    @property
    def unseeded(self) -> dict[str, str]:
        return {key: value for key, value in self.options.items() if key not in SEED_OPTIONS}

    @property
    def pool(self) -> Hashable:
        """The same for solvers that differ only in their seed."""
        if not (seeded := tuple(key for key in SEED_OPTIONS if key in self.options)):
            return self.name
        return self.short_name, self.backend, self.model, seeded, frozenset(self.unseeded.items())


class ClassMembers(StrEnum):
    """How many members of each symmetry class a solver must give."""

    ONE = "one"
    ANY = "any"  # at least one


@dataclass(frozen=True)
class Settings:
    task: Task = Task.ALL
    repeat: int = 1
    timeout: Seconds | None = None  # seconds for each run
    memory: Bytes | None = None  # bytes for each run
    jobs: int = 1
    skip_after: int = 0  # timeouts in a row after which larger sizes are skipped; 0 for never
    classes: ClassMembers | None = None  # if set, symmetry classes are compared, not solutions
    certify: bool = False
    parallel: int = 1  # how many boards ran at once on this machine
    cluster: bool = False  # the boards ran on a Dask cluster


@dataclass(frozen=True)
class Header:
    command: str  # one line for each different command that added to the record
    started: str  # ISO 8601, in UTC
    machine: Mapping[str, str]  # cpu, cores, memory, system
    versions: Mapping[str, str]  # nqsolve, Python and each library
    backends: tuple[SolverInfo, ...]
    settings: Settings
    unreadable: tuple[str, ...] = ()  # a message for each file that was left out as malformed


@dataclass(frozen=True)
class Results:
    header: Header
    boards: tuple[BoardResult, ...]
    required: tuple[str, ...] = field(default=(), kw_only=True)  # solvers that must be confirmed
    boards_left: int = field(default=0, kw_only=True)  # asked for, and not among `boards`

    @property
    def status(self) -> Status:
        """Disagree if any board does, agree if all do, and otherwise inconclusive."""
        found = {result.verdict.status for result in self.boards}
        return Status.of(Status.DISAGREE in found, found == {Status.AGREE} and self.is_whole)

    @property
    def is_whole(self) -> bool:
        """Whether every board that was asked for was run to its verdict."""
        stops = (result.verdict.stopped_by for result in self.boards)
        return not self.boards_left and StopReason.INTERRUPTED not in stops

    @property
    def crashed(self) -> bool:
        """Whether any run failed. The other backends may still agree."""
        return any(isinstance(run.outcome, Failed) for b in self.boards for run in b.runs)
