"""What a reader must know before trusting a table's counts or times."""

from collections.abc import Iterable, Iterator, Sequence

from nqsolve.comparisons.report.analysis.configurations import Configuration
from nqsolve.comparisons.results import BoardResult, ClassMembers, Settings
from nqsolve.outcome import StopReason
from nqsolve.wording import plural

_MEMBERS = {ClassMembers.ONE: "exactly one", ClassMembers.ANY: "at least one"}


def conditions(settings: Settings, lines: Sequence[Configuration]) -> Iterator[str]:
    if settings.classes:
        yield (
            "Counts are of symmetry classes: each solver had to give "
            f"{_MEMBERS[settings.classes]} solution of each class."
        )
        if settings.classes is ClassMembers.ONE:
            yield "Further members were dropped for backends, but not for programs or models."
    if settings.cluster:
        yield "The boards ran on a cluster, so times may come from different or shared machines."
    elif settings.parallel > 1:
        yield (
            f"Runs shared a machine, up to {settings.parallel:,} at once, "
            "so times may be longer than on an idle one."
        )
    if any(line.is_pooled for line in lines):
        yield (
            "A line with several seeds shows their median and range, "
            "and only where every seed was confirmed."
        )
    for shared in dict.fromkeys(line.left_out for line in lines if line.left_out):
        yield f"The configurations of {shared} are named by the options that differ."


def is_cut_short(result: BoardResult) -> bool:
    return result.verdict.stopped_by is StopReason.INTERRUPTED


def proofs(results: Iterable[BoardResult]) -> Iterator[str]:
    proved = [result.verdict.proved for result in results]
    if any(proved):
        which = f"{sum(proved):,} of {plural(len(proved), 'verdict')}"
        verb = "is" if sum(proved) == 1 else "are"
        subject = f"{which} {verb}" if proved[1:] else "The verdict is"
        yield f"{subject} proved: a checked proof shows that no solution is missing."
