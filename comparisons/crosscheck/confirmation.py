"""Whose answers are confirmed. A program needs a backend or a published fact, never a program."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from nqsolve.board import Board
from nqsolve.checking.published_counts import CLASSES_SOURCE, SOURCE, published_count
from nqsolve.comparisons.crosscheck.runs import CheckedRun
from nqsolve.comparisons.results import Silence
from nqsolve.solvers.interface import Task

PUBLISHED_VERDICT = "the published verdict"


@dataclass(frozen=True)
class Published:
    """What has been published about a board."""

    count: int | None
    solvable: bool | None
    of_classes: bool  # the counts here, and the runs' counts, are of symmetry classes

    @staticmethod
    def on(board: Board, solvable: bool | None = None, of_classes: bool = False) -> "Published":
        return Published(published_count(board, of_classes), solvable, of_classes)

    @property
    def source(self) -> str:
        return CLASSES_SOURCE if self.of_classes else SOURCE

    def backing(self, task: Task, count: int | None) -> list[str]:
        """The facts that back an answer which nothing has refuted."""
        facts = []
        if count is not None and self.count == count:
            facts.append("the published count")
        if self.solvable is not None and (task is Task.FIRST or count == 0):
            facts.append(PUBLISHED_VERDICT)
        return facts


def confirmed(
    task: Task,
    clean: Sequence[CheckedRun],
    published: Published,
    programs: Collection[str],
) -> list[CheckedRun]:
    """Those of the `clean` runs, which are finished and faultless, that are also confirmed."""
    clean = [each for each in clean if each.run.silence is not Silence.UNEXPLAINED]
    backends = [each for each in clean if each.run.backend not in programs]

    def is_confirmed(each: CheckedRun) -> bool:
        count = each.run.count
        if count is None or published.backing(task, count):
            return True  # with no count it gave a valid placement, which needs no second
        witnesses = backends if each.run.backend in programs else clean
        return any(w.family != each.family and w.run.count == count for w in witnesses)

    return list(filter(is_confirmed, clean))
