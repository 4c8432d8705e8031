"""From the arguments of `compare` to the boards that it runs."""

from pathlib import Path

from nqsolve.cli.options import with_cells
from nqsolve.cli.output.console import tell
from nqsolve.cli.output.progress import ProgressBar
from nqsolve.comparisons.crosscheck.loop import MAX_BOARDS
from nqsolve.comparisons.results import Job
from nqsolve.errors import InputError
from nqsolve.packed_board import pack
from nqsolve.reading.sources import PassedOver, Unreadable, read_boards
from nqsolve.reading.verdicts import read_verdicts
from nqsolve.wording import plural, printable


def load_jobs(
    sources: list[str],
    diagonals: str | None,
    match: list[str] | None,
    place: list[str] | None,
    block: list[str] | None,
    expect: Path | None,
) -> tuple[list[Job], list[str]]:
    """The boards, and a message for each malformed file. The other boards still run."""
    if expect and (place or block):
        raise InputError("--place and --block change the boards that --expect has verdicts on")
    items = read_boards(sources, diagonals, match or ())
    verdicts = read_verdicts(expect) if expect else None
    jobs: dict[Job, None] = {}
    problems, passed_over = [], []
    with ProgressBar() as bar:
        bar.start(None, "boards")
        bar.show("reading")
        for item in items:
            if isinstance(item, Unreadable):
                problems.append(item.message)
            elif isinstance(item, PassedOver):
                passed_over.append(item.name)
            else:
                packed = pack(with_cells(item.board, place, block))
                expected = verdicts.solvable(item) if verdicts else None
                jobs[Job(item.name, packed, item.diagonals, expected)] = None
                bar.advance()
            if len(jobs) > MAX_BOARDS:
                raise InputError(f"too many boards: a comparison takes up to {MAX_BOARDS:,}")
    if passed_over:
        what = plural(len(passed_over), "file that is not a board", "files that are not boards")
        tell(f"Passed over {what}: {', '.join(passed_over[:2])}{', ...' * (len(passed_over) > 2)}")
    for problem in problems if jobs else problems[:-1]:
        tell(f"nqsolve: {problem}")
    if not jobs:
        raise InputError(problems[-1] if problems else "found no board to compare")
    if expect and all(job.expected is None for job in jobs):
        raise InputError(
            f"{printable(str(expect))} has a verdict on none of these boards: "
            "they are matched by their published file names"
        )
    return list(jobs), problems
