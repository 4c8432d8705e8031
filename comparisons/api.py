"""The public functions that cross-check solvers and open a record."""

import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from nqsolve.board import CLASSIC, Board, Rules
from nqsolve.comparisons.comparison import Comparison
from nqsolve.comparisons.crosscheck.boards import BoardLike, BoardSelection, items_of
from nqsolve.comparisons.crosscheck.digests import files_named, inputs_at_risk
from nqsolve.comparisons.crosscheck.loop import CrossCheck
from nqsolve.comparisons.crosscheck.parallel import BoardPool, DaskPool, LocalPool, Setup
from nqsolve.comparisons.crosscheck.programs.commands import (
    Program,
    programs_of,
    skip_after_for,
    timeout_for,
)
from nqsolve.comparisons.crosscheck.programs.submissions import Pattern, paths_of
from nqsolve.comparisons.crosscheck.rechecking import reusable
from nqsolve.comparisons.crosscheck.settings import settings_for
from nqsolve.comparisons.crosscheck.solvers import (
    DEFAULT_BACKENDS,
    BackendLike,
    choices_of,
    start_solvers,
)
from nqsolve.comparisons.gate import solvers_named
from nqsolve.comparisons.records.header import header_for
from nqsolve.comparisons.records.reader import read_record
from nqsolve.comparisons.records.writer import recording
from nqsolve.comparisons.report.formats.servers import require_one_submission
from nqsolve.comparisons.results import Settings
from nqsolve.errors import InputError, Setting
from nqsolve.files import check_output
from nqsolve.progress import SILENT, Progress
from nqsolve.solvers.choosing.registry import AUTO, Choice
from nqsolve.solvers.interface import Task
from nqsolve.wording import printable


def compare(
    boards: BoardLike | Iterable[BoardLike],
    backends: BackendLike | Iterable[BackendLike] = DEFAULT_BACKENDS,
    *,
    task: str | None = None,
    rules: Rules = CLASSIC,
    external: str | Iterable[str] = (),
    each: Pattern | Iterable[Pattern] = (),
    ignore_exit_status: bool = False,
    ignore: str | Iterable[str] = (),
    allow: Pattern | Iterable[Pattern] = (),
    trust: bool = False,
    repeat: int = 1,
    timeout: float | None = None,
    memory: int | None = None,
    jobs: int = 1,
    save: str | os.PathLike[str] | None = None,
    diagonals: int | range | str | None = None,
    match: str | Iterable[str] = (),
    expect: str | os.PathLike[str] | None = None,
    skip_after: int | None = None,
    unique: bool = False,
    cover: bool = False,
    certify: bool = False,
    parallel: int = 1,
    scheduler: str | None = None,
) -> Comparison:
    """Run each solver on each board, in a process of its own, and cross-check their answers.

    `timeout` is in seconds and `memory` in bytes, for each run. `save` names a record to write,
    or to carry on from. What `rules` states is added to each board's own rules.
    A disagreement is a result, not an exception.
    """
    # The record repeats these, and an iterator can be read only once.
    each, allow = paths_of(each), paths_of(allow)
    ignore = ignore if isinstance(ignore, str) else list(ignore)
    programs = programs_of(
        external, each, ignore_exit_status, ignore, allow=allow, trust=trust, lists=task == Task.ALL
    )
    settings = settings_for(
        Task.ALL if task is None else task,
        repeat,
        timeout_for(programs, timeout),
        memory,
        jobs,
        skip_after_for(programs, skip_after),
        unique=unique,
        cover=cover,
        certify=certify,
        parallel=parallel,
        scheduler=scheduler,
    )
    if expect and rules != CLASSIC:
        raise InputError(Setting("rules"), " change the boards of ", Setting("expect"))
    choices = choices_of(backends)
    patterns = [match] if isinstance(match, str) else list(match)
    named = boards if isinstance(boards, list | tuple) else [boards]
    selection = BoardSelection(
        items_of(boards, diagonals, patterns, rules),
        Path(expect) if expect else None,
        lambda board: board.stating(rules),
        sources=[os.fspath(item) for item in named if isinstance(item, str | os.PathLike)],
    )
    options = {
        "task": task and settings.task.value,
        "rules": None if rules == CLASSIC else rules,
        "repeat": settings.repeat,
        "timeout": settings.timeout,
        "memory": settings.memory,
        "jobs": settings.jobs,
        "skip_after": settings.skip_after,
        "certify": certify or None,
        "parallel": None if parallel == 1 else parallel,
        "unique": unique or None,
        "cover": cover or None,
        "scheduler": scheduler,
        "external": list(dict.fromkeys(program.command for program in programs if program.command))
        or None,
        "each": each or None,
        "ignore_exit_status": ignore_exit_status or None,
        "ignore": ignore or None,
        "allow": allow or None,
        "trust": trust or None,
        "diagonals": diagonals,
        "match": patterns or None,
        "expect": expect and os.fspath(expect),
    }
    names = [choice.name if choice else AUTO for choice in choices]
    keywords = ", ".join(f"{key}={value!r}" for key, value in options.items() if value is not None)
    call = f"nqsolve.compare({_as_python(boards)}, {names}, {keywords})"
    path = None if save is None else Path(save)
    comparison = run_comparison(
        selection, choices, programs, settings, call, path, scheduler=scheduler
    )
    if comparison.boards_left:
        raise KeyboardInterrupt
    for message in comparison.header.unreadable:
        warnings.warn(f"left out of the comparison: {message}", stacklevel=2)
    return comparison


def load(path: str | os.PathLike[str]) -> Comparison:
    """The comparison that a record holds. Nothing is run."""
    results = read_record(path)
    return Comparison(results.header, results.boards, boards_left=results.boards_left)


def run_comparison(
    selection: BoardSelection,
    choices: Sequence[Choice | None],
    programs: Sequence[Program],
    settings: Settings,
    call: str,
    save: Path | None = None,
    progress: Progress = SILENT,
    scheduler: str | None = None,
    require: Sequence[str] = (),
    reports: Sequence[Path] = (),
    feedback: Path | None = None,
) -> Comparison:
    """`call` says how to repeat it. After Ctrl-C, the result holds the boards that were done.

    The `reports` and `feedback` that the caller will write are checked before any work is done.
    """
    files = [
        *selection.sources,
        selection.expect,
        *(f for program in programs for f in program.files),
    ]
    commands = (program.command for program in programs)
    inputs = (*map(str, filter(None, files)), *files_named(choices, commands))
    if save:
        check_output(save, inputs_at_risk(save, inputs), "record")
    for report in reports:
        check_output(report, inputs_at_risk(report, inputs))
        if save and save.resolve() == report.resolve():
            raise InputError(Setting("save"), " and ", Setting("report"), " need different files")
    if any(report.suffix.lower() == ".json" for report in reports):
        require_one_submission(sum(program.submission is not None for program in programs))
    if feedback:
        _check_feedback(feedback, programs, inputs)
    start = partial(start_solvers, choices, programs, settings)
    with start() as solvers, ExitStack() as stack:
        setup = Setup(start, tuple(solver.info for solver in solvers.by_name.values()))
        required = solvers_named(require, setup.infos)
        if pool := _pool(setup, settings.parallel, scheduler):
            stack.callback(pool.close)
            if not pool.capacity():
                progress.note("The scheduler has no workers yet; waiting for one.")
        boards, unreadable = selection.load(progress)
        recheck = partial(reusable, solvers, required, progress)
        with recording(save, header_for(solvers, call, unreadable), boards, recheck) as recorder:
            check = CrossCheck(boards, solvers, recorder, progress)
            with suppress(KeyboardInterrupt):
                check.run_all(pool)
    left = len(boards) - len(results := check.results)
    return Comparison(
        recorder.header, results, check.reused, inputs, required=required, boards_left=left
    )


def _check_feedback(folder: Path, programs: Sequence[Program], inputs: Sequence[str]) -> None:
    from nqsolve.comparisons.report.render import feedback_pages  # slow to import

    files = [Path(program.file).resolve() for program in programs if program.file]
    if any(map(folder.resolve().is_relative_to, files)):
        raise InputError(Setting("feedback"), " names a submission: choose another folder")
    for page in feedback_pages(folder, [program.name for program in programs if files]):
        if page.exists():
            check_output(page, inputs)


def _pool(setup: Setup, parallel: int, scheduler: str | None) -> BoardPool | None:
    if scheduler is not None:
        return DaskPool(setup, scheduler)
    return LocalPool(setup, parallel) if parallel > 1 else None


def _as_python(boards: object) -> str:
    """The argument as Python, if that is short."""
    if isinstance(boards, os.PathLike):
        boards = os.fspath(boards)
    is_short = isinstance(boards, list | tuple) and len(boards) <= 100
    if is_short or isinstance(boards, Board | int | range | str):
        return printable(repr(boards), 2_000)
    return "boards"
