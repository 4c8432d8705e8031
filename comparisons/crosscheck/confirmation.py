"""Whose answers are confirmed. It takes a second family, or a published fact."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nqsolve.board import Board
from nqsolve.checking.published_counts import CLASSES_SOURCE, SOURCE, published_count
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.results import Silence
from nqsolve.solvers.interface import Task

PUBLISHED_VERDICT = "the published verdict"
THE_PROOF = "the proof"


@dataclass(frozen=True)
class Published:
    """What is known about a board without any solver: what was published, or has been proved."""

    count: int | None
    solvable: bool | None
    of_classes: bool  # the counts here, and the runs' counts, are of symmetry classes
    proved: bool = False  # the count comes from a checked proof

    @staticmethod
    def on(board: Board, solvable: bool | None = None, of_classes: bool = False) -> "Published":
        return Published(published_count(board, of_classes), solvable, of_classes)

    @property
    def count_in_words(self) -> str:
        if self.proved:
            return f"the proved count is {self.count:,}"
        source = CLASSES_SOURCE if self.of_classes else SOURCE
        return f"the published count is {self.count:,} ({source})"

    def backing(self, task: Task, count: int | None) -> list[str]:
        """The facts that back an answer which nothing has refuted."""
        facts = []
        if count is not None and self.count == count:
            facts.append(THE_PROOF if self.proved else "the published count")
        if self.solvable is not None and (task is Task.FIRST or count == 0):
            facts.append(PUBLISHED_VERDICT)
        return facts


def confirmed(
    task: Task,
    clean: Sequence[CheckedRun],
    published: Published,
    programs: Collection[str],
    peers: Collection[str] = (),
) -> list[CheckedRun]:
    """Those of the `clean` runs, which are finished and faultless, that are also confirmed.

    One program is a witness for another only if both are among the `peers`.
    """
    clean = [each for each in clean if each.run.silence is not Silence.UNEXPLAINED]
    backends = [each for each in clean if each.run.backend not in programs]

    def is_confirmed(each: CheckedRun) -> bool:
        count = each.run.count
        if each.run.value is None and (count is None or published.backing(task, count)):
            return True  # with no count it gave a valid placement, which needs no second
        witnesses = backends if each.run.backend in programs else clean
        if each.run.backend in peers:
            witnesses = [other for other in clean if other.run.backend in peers]
        others = (witness.run for witness in witnesses if witness.family != each.family)
        return any(
            run.value == each.run.value if count is None else run.count == count for run in others
        )

    return list(filter(is_confirmed, clean))
