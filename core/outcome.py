"""How a run ended. Only a complete outcome has a count."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any


class StopReason(StrEnum):
    LIMIT = "limit"  # it found as many solutions as were asked for
    TIME = "time"
    MEMORY = "memory"
    DISK = "disk"
    GAVE_UP = "gave-up"
    INTERRUPTED = "interrupted"


@dataclass(frozen=True)
class Complete:
    """The search ended by itself, and claims that there are exactly `count` solutions."""

    count: int


@dataclass(frozen=True)
class Stopped:
    """The search was cut short after `seen` solutions. There may be more."""

    reason: StopReason
    seen: int


@dataclass(frozen=True)
class Failed:
    """The backend crashed."""

    error: str


@dataclass(frozen=True)
class Skipped:
    """The backend was not run."""

    reason: str


Outcome = Complete | Stopped | Failed | Skipped


def outcome_to_json(outcome: Outcome) -> dict[str, str]:
    """Counts are strings, because many JSON readers round numbers above 2^53."""
    match outcome:
        case Complete(count):
            return {"status": "complete", "count": str(count)}
        case Stopped(reason, seen):
            return {"status": "stopped", "reason": reason.value, "seen": str(seen)}
        case Failed(error):
            return {"status": "failed", "error": error}
        case Skipped(why):
            return {"status": "skipped", "reason": why}


def outcome_from_json(fields: dict[str, Any]) -> Outcome:
    match fields:
        case {"status": "complete", "count": str(count)}:
            return Complete(int(count))
        case {"status": "stopped", "reason": str(reason), "seen": str(seen)}:
            return Stopped(StopReason(reason), int(seen))
        case {"status": "failed", "error": str(error)}:
            return Failed(error)
        case {"status": "skipped", "reason": str(why)}:
            return Skipped(why)
    raise ValueError("not an outcome")
