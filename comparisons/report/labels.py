"""How a report labels axes, ratios, solvers and boards."""

from collections.abc import Iterable

from nqsolve.comparisons.report.analysis.study import Study
from nqsolve.comparisons.report.document import Tone, name
from nqsolve.comparisons.results import BoardResult, State, Status, Verdict
from nqsolve.wording import duration, figures, listed, plural

TONES: dict[State | Status, Tone] = {
    State.WRONG: "bad",
    State.DISPUTED: "bad",
    State.CRASHED: "bad",
    State.UNCONFIRMED: "unsure",
    State.TIMED_OUT: "quiet",
    State.STOPPED: "quiet",
    State.SKIPPED: "quiet",
    Status.DISAGREE: "bad",
    Status.INCONCLUSIVE: "unsure",
}


def round_seconds(value: float) -> str:
    """Without trailing zeros, for a limit or an axis."""
    if value >= 1:
        return f"{value:,.10g} s"
    number, unit = duration(value).split()
    return f"{number.rstrip('0').rstrip('.') if '.' in number else number} {unit}"


def short(value: float) -> str:
    """For an axis: 20, 5k, 1M."""
    for suffix, size in ("T", 1e12), ("G", 1e9), ("M", 1e6), ("k", 1e3):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"


def times(ratio: float) -> str:
    return f"{figures(ratio, 3 if ratio >= 10 else 2 if ratio >= 1.5 else 3)}×"


def names(backends: Iterable[str], most: int = 8) -> str:
    return listed(map(name, backends), most)


def with_unit(study: Study, backend: str) -> str:
    """What follows a backend's name beside its effort, unless one heading gives every unit."""
    return "" if study.shared_unit else f" ({study.effort_units[backend]})"


def counted(count: int, verdict: Verdict) -> str:
    return plural(count, "class", "classes") if verdict.of_classes else plural(count, "solution")


def board_name(result: BoardResult) -> str:
    return f"n = {result.n:,}" if result.name == str(result.n) else name(result.name)
