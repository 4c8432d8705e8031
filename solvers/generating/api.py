"""The public function that generates instances."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import SupportsIndex

from nqsolve.board import Placement
from nqsolve.progress import SILENT, Progress
from nqsolve.reading.api import Boards
from nqsolve.solvers.generating.plan import GenerationPlan, checked_plan
from nqsolve.solvers.generating.sampling import draw_files
from nqsolve.solvers.generating.saving import check_destination, save_files


@dataclass(frozen=True, kw_only=True)
class GeneratedBoards(Boards):
    """What `generate` made, by amount and then by number."""

    plan: GenerationPlan = field(repr=False)
    texts: tuple[str, ...] = field(repr=False)
    solutions: tuple[Placement, ...] = field(repr=False)  # of puzzles only
    grades: tuple[str, ...] = ()  # of region puzzles only

    def save(self, path: str | PathLike[str]) -> None:
        """Write a folder, one text file, or a worksheet. No different file is ever replaced."""
        path = Path(path)
        check_destination(path, self.plan)
        save_files(path, self.plan, self, self.texts, self.solutions, self.grades)


def generate(
    kind: str,
    n: SupportsIndex,
    *,
    amount: SupportsIndex | range | str | None = None,
    count: SupportsIndex = 1,
    seed: SupportsIndex = 1,
    stars: SupportsIndex = 1,
) -> GeneratedBoards:
    """`count` random boards for each amount of diagonals, blocked cells or givens.

    `kind` is "diagonals", "blocked", "completion", "puzzle" or "regions". The same arguments give
    the same boards in every release.
    """
    return carry_out(checked_plan(kind, n, amount, count, seed, stars))


def carry_out(plan: GenerationPlan, progress: Progress = SILENT) -> GeneratedBoards:
    progress.start(plan.total, "boards")
    files = []
    for file in draw_files(plan):
        files.append(file)
        progress.advance()
    files.sort(key=lambda file: (file.amount or 0, file.number))
    return GeneratedBoards(
        names=tuple(file.name(plan) for file in files),
        diagonals=tuple(file.diagonals for file in files),
        packed=tuple(file.board for file in files),
        plan=plan,
        texts=tuple(file.text for file in files),
        solutions=tuple(file.solution for file in files if file.solution),
        grades=tuple(file.grade for file in files if file.grade),
    )
