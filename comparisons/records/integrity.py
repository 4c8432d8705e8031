"""Telling a damaged record: by its lines' checksums, and by lines that contradict each other."""

import json
import zlib
from collections.abc import Collection, Iterator

from nqsolve.checking.published_counts import ALL_SOLUTIONS, SYMMETRY_CLASSES
from nqsolve.comparisons.records.schema import Json
from nqsolve.comparisons.results import BoardResult, Status

_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"))


class Checksums:
    """A run's or a verdict's checksum continues the previous line's, so a lost line shows too."""

    def __init__(self) -> None:
        self._last: int | None = None  # None after a line that has no checksum

    def signed(self, entry: Json) -> Json:
        fields = {key: value for key, value in entry.items() if key != "check"}
        start = (self._last or 0) if _continues(entry) else 0
        self._last = zlib.crc32(_CANONICAL.encode(fields).encode(), start)
        return fields | {"check": f"{self._last:08x}"}

    def verify(self, entry: Json) -> None:
        """Early records have no checksums, and may have been carried on with them."""
        if "check" not in entry and (self._last is None or not _continues(entry)):
            self._last = None
        elif entry.get("check") != self.signed(entry)["check"]:
            raise ValueError("its checksum is wrong: a line was changed or lost")


def _continues(entry: Json) -> bool:
    return "run" in entry or "verdict" in entry


def contradictions(result: BoardResult, solvers: Collection[str]) -> Iterator[str]:
    """What no comparison could have written about a finished board."""
    verdict, gallery = result.verdict, result.gallery
    confirmed = [run for run in result.runs if run.sound]
    if {run.backend for run in result.runs} != set(solvers):
        yield "a backend has no run before this verdict"
    if verdict.status is not Status.of(verdict.findings, verdict.between):
        yield "the verdict's status does not follow from its findings"
    if {run.backend for run in confirmed} != set(verdict.between):
        yield "the verdict confirms a backend that did not finish"
    if any(finding.backend in verdict.between for finding in verdict.findings):
        yield "the verdict both confirms and blames a backend"
    if {verdict.count} != ({run.count for run in confirmed} or {None}):
        yield "the verdict's count is not that of its runs"
    if {run.value for run in confirmed} - {None, verdict.value}:
        yield "the verdict's value is not that of its runs"
    if len({run.fingerprint for run in confirmed} - {None}) > 1:
        yield "the verdict confirms sets that differ"
    if any(run.count is not None and run.valid not in (None, run.count) for run in confirmed):
        yield "a confirmed run's count is not that of its solutions"
    if verdict.count is not None and any(
        (run.valid or 0) > verdict.count and run.value == verdict.value for run in result.runs
    ):
        yield "a run gave more solutions than the verdict counts"
    if verdict.solvable not in ([verdict.count != 0] if confirmed else [None, True]):
        yield "the verdict on solvability is not that of its runs"
    if verdict.status is Status.AGREE and result.expected not in (None, verdict.solvable):
        yield "the verdict agrees against the published one"
    counts = SYMMETRY_CLASSES if verdict.of_classes else ALL_SOLUTIONS
    published = counts.get(result.n) if result.is_empty else None
    if None not in (published, verdict.count) and published != verdict.count:
        yield "the verdict's count is not the published one"
    if gallery and {len(gallery.heat), *map(len, gallery.distinct + gallery.heat)} != {result.n}:
        yield "the gallery does not fit the board"
    if gallery and any(sum(row) != verdict.count for row in gallery.heat):
        yield "the gallery does not fit the verdict's count"
