"""Counts that may take days: checkpoints, audits, clusters and estimates, on a backend that can."""

from abc import abstractmethod
from dataclasses import dataclass
from pathlib import Path

from nqsolve.board import Board
from nqsolve.errors import InputError, Setting
from nqsolve.files import check_output
from nqsolve.progress import SILENT, Progress
from nqsolve.solvers.interface import Backend, WrongAnswer


@dataclass(frozen=True)
class LongCountOptions:
    checkpoint: Path | None = None
    audit: int | None = None  # how many stored units to recount
    scheduler: str | None = None
    estimate: bool = False
    memory: int | None = None  # bytes, for the tables and lists of all the threads

    def __post_init__(self) -> None:
        checkpoint, scheduler = Setting("checkpoint"), Setting("scheduler")
        if self.audit and not self.checkpoint:
            raise InputError(Setting("audit"), " recounts stored units, so it needs ", checkpoint)
        if self.estimate and (self.checkpoint or self.scheduler is not None):
            why = " predicts a whole count here: drop "
            raise InputError(Setting("estimate"), why, checkpoint, " and ", scheduler)
        if self.checkpoint == Path("-"):
            raise InputError("a checkpoint is a file, so it cannot be standard output")
        if self.checkpoint:
            check_output(self.checkpoint, continues="checkpoint")

    @property
    def asked(self) -> Setting | None:
        """One of the options that was given, if any was."""
        given = (name for name, value in vars(self).items() if value not in (None, False))
        return next(map(Setting, given), None)


@dataclass(frozen=True)
class Estimate:
    seconds: float  # on one thread
    error: float  # the standard error of `seconds`
    samples: int
    solutions: float = 0.0  # the total that the samples imply
    solutions_error: float = 0.0  # its standard error
    threads: int = 1  # how many the count would run

    @property
    def total_range(self) -> tuple[float, float] | None:
        return self._range(self.solutions, self.solutions_error, 20)

    @property
    def time_range(self) -> tuple[float, float] | None:
        """Samples see neither start-up nor the machine's other work, hence a further factor."""
        found = self._range(self.seconds, self.error, 10)
        if found is None or self.seconds < self.threads:
            return None
        return found[0] / self.threads / 2, found[1] / self.threads * 2

    def _range(self, mean: float, error: float, fewest: int) -> tuple[float, float] | None:
        """None if a few samples outweigh the rest, since larger ones may then have been missed."""
        # Kish's effective sample size. Skewed samples need three standard errors for 95%.
        if not mean or self.samples / (1 + (self.samples - 1) * (error / mean) ** 2) < fewest:
            return None
        return mean - 3 * error, mean + 3 * error


class AuditFailure(WrongAnswer):
    """A recount contradicts what the checkpoint holds."""


class LongCounter(Backend):
    """A backend that splits a count into units. Its catalog entry has `long_counts` set."""

    long_count = LongCountOptions()
    progress: Progress = SILENT

    @abstractmethod
    def estimate(self, board: Board) -> Estimate:
        """How long `count` would take, and roughly what it would find."""
