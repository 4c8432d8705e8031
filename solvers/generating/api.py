"""The public function that generates instances, and where they go: a folder, a file or a sheet."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import SupportsIndex

from nqsolve.board import Placement
from nqsolve.errors import InputError, Setting
from nqsolve.files import check_output, writing_whole
from nqsolve.progress import SILENT, Progress
from nqsolve.reading.api import Boards
from nqsolve.solvers.generating.plan import Amounts, GenerationPlan, checked_plan
from nqsolve.solvers.generating.sampling import draw_files
from nqsolve.wording import printable
from nqsolve.writing.pictures.sheets import MAX_PICTURE_BOARDS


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
    amount: Amounts | None = None,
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


# A name with one of these was not meant for a folder.
_FILE_SUFFIXES = (
    *(".pdf", ".txt", ".param", ".grid", ".board", ".dzn", ".fen", ".json", ".csv"),
    *(".svg", ".png", ".html", ".tex", ".zip", ".tar", ".gz", ".tgz"),
)


def is_folder(path: Path) -> bool:
    return path.suffix.lower() not in _FILE_SUFFIXES or path.is_dir()


def check_destination(path: Path | None, plan: GenerationPlan) -> None:
    """Refuse, before any board is drawn, a place that cannot take them. None is standard output."""
    puzzles = plan.kind.is_puzzle
    if path and is_folder(path):
        nearest = next(place for place in (path, *path.absolute().parents) if place.exists())
        if not nearest.is_dir():
            raise InputError(f"{printable(str(nearest))} is a file, not a folder")
        return
    if path:
        check_output(path)
        suffixes = (".pdf", ".txt", ".grid", ".board") if puzzles else (".param", ".txt")
        if (suffix := path.suffix.lower()) == ".pdf" and not puzzles:
            raise InputError(
                "a worksheet needs the kind 'puzzle' or 'regions', which have one answer to print"
            )
        if suffix not in suffixes:
            raise InputError(f"these boards go in a folder or a {suffixes[0]} file, not {suffix}")
        if suffix == ".pdf" and plan.total > MAX_PICTURE_BOARDS:
            raise InputError(f"a worksheet holds up to {MAX_PICTURE_BOARDS:,} puzzles")
    if plan.total > 1 and not puzzles:
        cause = f"these {plan.total:,} boards need a file each: name a folder"
        raise InputError(cause, *(() if path else (" with ", Setting("output"))))


def save_files(
    path: Path,
    plan: GenerationPlan,
    boards: Boards,
    texts: Sequence[str],
    solutions: Sequence[Placement],
    grades: Sequence[str],
) -> None:
    if folder := is_folder(path):
        files = {path / name: text.encode() for name, text in zip(boards.names, texts, strict=True)}
    elif path.suffix.lower() == ".pdf":
        from nqsolve.writing.pictures.worksheet import write_worksheet

        pages = io.BytesIO()
        write_worksheet(
            pages, list(boards), solutions, f"Seed {plan.seed}", [grade.title() for grade in grades]
        )
        files = {path: pages.getvalue()}
    else:
        files = {path: "\n".join(texts).encode()}
    # All are checked before any is written. A file that is already right stays as it is.
    missing = [file for file, content in files.items() if not _holds(file, content)]
    if folder:
        path.mkdir(parents=True, exist_ok=True)
    for file in missing:
        with writing_whole(file, one_of_many=file is not missing[-1]) as stream:
            stream.write(files[file])


def _holds(file: Path, content: bytes) -> bool:
    if not file.exists():
        return False
    if file.is_file() and file.stat().st_size == len(content) and file.read_bytes() == content:
        return True
    name = printable(str(file))
    raise InputError(f"{name} exists with other contents: remove it, or write somewhere else")
