"""`nqsolve compare`: cross-check and time backends."""

from typing import Annotated

import typer

from nqsolve.cli import compare_options as shared
from nqsolve.cli import options
from nqsolve.cli.compare_options import command_line, parse_memory
from nqsolve.cli.output.console import Exit, as_flag, quieten_dask
from nqsolve.errors import InputError
from nqsolve.reading.sources import Additions, read_boards
from nqsolve.solvers.choosing.registry import split_names
from nqsolve.solvers.interface import Task

EXAMPLES = options.examples(
    "nqsolve compare 4..10",
    "nqsolve compare 4..12 -b backtrack,cpsat,sat --repeat 5 --report report.html",
    "nqsolve compare 1..8 -b backtrack --external 'python queens.py {n}'",
    "nqsolve compare 1..8 --each submissions --report marks.html --feedback feedback",
    "nqsolve compare diag-10.tar.gz --diagonals 1..9 --task first --expect verdicts.csv.gz",
)


def compare(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="BOARDS", help="Sizes, ranges such as 4..12, files, folders and archives."
        ),
    ],
    backend: options.Backends = None,
    external: shared.External = None,
    each: shared.Each = None,
    ignore_exit_status: shared.IgnoreExitStatus = False,
    ignore: shared.Ignore = None,
    allow: shared.Allow = None,
    trust: shared.Trust = False,
    task: Annotated[
        Task | None,
        typer.Option(
            "--task", metavar="TASK", case_sensitive=False, help="all (default), count or first."
        ),
    ] = None,
    additions: Additions = options.NO_ADDITIONS,
    diagonals: shared.Diagonals = None,
    match: shared.Match = None,
    expect: shared.Expect = None,
    repeat: shared.Repeat = 1,
    timeout: shared.Timeout = None,
    memory: shared.Memory = None,
    jobs: options.Jobs = None,
    skip_after: shared.SkipAfter = None,
    unique: shared.Unique = False,
    cover: shared.Cover = False,
    certify: shared.Certify = False,
    parallel: shared.Parallel = 1,
    scheduler: shared.Scheduler = None,
    require: shared.Require = None,
    save: shared.Save = None,
    report: shared.ReportFiles = None,
    feedback: shared.Feedback = None,
    as_json: shared.AsJson = False,
) -> Exit:
    """Cross-check and time backends: by default backtrack, cpsat and constraint.

    Each runs in a process of its own, on one thread unless --jobs says otherwise. The exit status
    is 0 if all is confirmed, 1 on a disagreement or a crash, and 3 if something is unconfirmed.
    """
    from nqsolve.cli.output.comparison import exit_status, print_comparison
    from nqsolve.cli.output.progress import ProgressBar
    from nqsolve.comparisons.api import run_comparison
    from nqsolve.comparisons.crosscheck.boards import BoardSelection
    from nqsolve.comparisons.crosscheck.programs.commands import (
        programs_of,
        skip_after_for,
        timeout_for,
    )
    from nqsolve.comparisons.crosscheck.settings import settings_for
    from nqsolve.comparisons.crosscheck.solvers import DEFAULT_BACKENDS, choices_of

    programs = programs_of(
        external or (),
        each or (),
        ignore_exit_status,
        ignore or (),
        as_flag,
        allow=allow or (),
        trust=trust,
        lists=task is Task.ALL,
    )
    settings = settings_for(
        task or Task.ALL,
        repeat,
        timeout_for(programs, timeout),
        parse_memory(memory),
        jobs or 1,
        skip_after_for(programs, skip_after),
        unique=unique,
        cover=cover,
        certify=certify,
        parallel=parallel,
        scheduler=scheduler,
    )
    reports = list(dict.fromkeys(report or ()))
    for path in reports:
        from nqsolve.comparisons.report.render import check_report_path

        check_report_path(path)
    if expect and additions != options.NO_ADDITIONS:
        raise InputError(
            "--place, --block and other rules change the boards that --expect has verdicts on"
        )
    flags = {
        "-b": backend and ",".join(split_names(backend)),
        "--task": task,
        "--diagonals": diagonals,
        "--expect": expect,
        "--repeat": None if repeat == 1 else repeat,
        "--timeout": timeout and f"{timeout:.10g}",
        "--memory": memory,
        "--jobs": jobs,
        "--skip-after": skip_after,
        **shared.program_flags(external, each, ignore_exit_status, ignore, allow, trust),
        **{f"--{name}": value for name, value in vars(additions).items()},
        "--match": match,
        "--unique": unique,
        "--cover": cover,
        "--certify": certify,
        "--parallel": None if parallel == 1 else parallel,
        "--scheduler": scheduler,
    }
    call = command_line("compare", sources, flags)
    boards = read_boards(sources, diagonals, match or (), additions.walls)
    selection = BoardSelection(
        boards, expect, additions.applied, options.files_behind(additions, *sources)
    )
    choices = choices_of(backend or DEFAULT_BACKENDS)
    if scheduler is not None:
        quieten_dask()
    with ProgressBar(logged=bool(each)) as bar:
        comparison = run_comparison(
            selection,
            choices,
            programs,
            settings,
            call,
            save,
            bar,
            scheduler,
            require or (),
            reports,
            feedback,
        )
    print_comparison(comparison, as_json, save, reports, feedback)
    return exit_status(comparison)
