"""`nqsolve compare`: cross-check and time backends."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nqsolve.cli import options
from nqsolve.cli.compare_options import External, Memory, command_line, parse_memory, repeated
from nqsolve.cli.output.console import Exit, tell
from nqsolve.errors import InputError
from nqsolve.solvers.interface import Task
from nqsolve.solvers.registry import split_names
from nqsolve.wording import plural

if TYPE_CHECKING:
    from nqsolve.comparisons.results import Comparison

EXAMPLES = options.examples(
    "nqsolve compare 4..10",
    "nqsolve compare 4..12 -b backtrack,cpsat,sat --repeat 5 --report report.html",
    "nqsolve compare 1..8 -b backtrack --external 'python queens.py {n}'",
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
    external: External = None,
    task: Annotated[
        Task,
        typer.Option("--task", metavar="TASK", case_sensitive=False, help="all, count or first."),
    ] = Task.ALL,
    place: options.Place = None,
    block: options.Block = None,
    diagonals: Annotated[
        str | None,
        typer.Option(metavar="D", help="Use the first D diagonals of .param files; or a range."),
    ] = None,
    match: Annotated[
        list[str] | None,
        typer.Option(metavar="GLOB", help="Take only these files of a folder or an archive."),
    ] = None,
    expect: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score against published verdicts.")
    ] = None,
    repeat: Annotated[
        int, typer.Option(metavar="K", min=1, help="Warm up, then time each run K times.")
    ] = 1,
    timeout: options.Timeout = None,
    memory: Memory = None,
    jobs: options.Jobs = None,
    skip_after: Annotated[
        int | None,
        typer.Option(
            metavar="K",
            min=0,
            help="Skip larger sizes after K timeouts in a row; 0 for never. "
            "[default: 2, or 0 with --task first]",
        ),
    ] = None,
    save: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Record the runs in a .jsonl or .jsonl.gz, or carry on."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .html, .md, .csv or .tex report.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
) -> Exit:
    """Cross-check and time backends: by default backtrack, cpsat and constraint.

    Each runs in a process of its own, on one thread unless --jobs says otherwise. The exit status
    is 0 if every board is confirmed, 1 on a disagreement or a crash, and 3 if one is unconfirmed.
    """
    from nqsolve.cli.compare_boards import load_jobs
    from nqsolve.cli.output.comparison import print_comparison
    from nqsolve.cli.output.progress import ProgressBar
    from nqsolve.comparisons.api import settings_for
    from nqsolve.comparisons.crosscheck.loop import Session
    from nqsolve.comparisons.crosscheck.solvers import DEFAULT_BACKENDS, convene
    from nqsolve.comparisons.records.header import header_for
    from nqsolve.comparisons.records.writer import recording

    settings = settings_for(task, repeat, timeout, parse_memory(memory), jobs or 1, skip_after)
    _check_outputs(save, report, [*sources, *([expect] if expect else [])])
    names = split_names(backend) if backend else DEFAULT_BACKENDS
    lists = {"--external": external, "--place": place, "--block": block, "--match": match}
    values = {
        "-b": ",".join(names) if backend else None,
        "--task": None if task is Task.ALL else task,
        "--diagonals": diagonals,
        "--expect": expect,
        "--repeat": None if repeat == 1 else repeat,
        "--timeout": timeout and f"{timeout:.10g}",
        "--memory": memory,
        "--jobs": jobs,
        "--skip-after": skip_after,
    }
    words = [w for key, value in values.items() if value is not None for w in (key, str(value))]
    words += [word for key, given in lists.items() for word in repeated(key, given)]
    command = command_line("compare", sources, words)

    interrupted = False
    with convene(names, external or (), settings) as panel:
        todo, unreadable = load_jobs(sources, diagonals, match, place, block, expect)
        with (
            recording(save, header_for(panel, command, unreadable)) as recorder,
            ProgressBar() as bar,
        ):
            bar.start(len(todo), "boards")
            session = Session(panel, recorder, lambda board, name: bar.show(f"{name} on {board}"))
            try:
                for job in todo:
                    session.run(job)
                    bar.advance()
            except KeyboardInterrupt:
                interrupted = True
    comparison = session.comparison
    if session.reused:
        tell(f"Took {plural(session.reused, 'finished board')} from {save}.")
    if report and not interrupted:  # before the table, whose reader may close the pipe
        from nqsolve.comparisons.report.render import write_report

        write_report([comparison], report)
        tell(f"Wrote {report}.")
    status = Exit.INTERRUPTED if interrupted else _status(comparison)
    print_comparison(comparison, as_json, left=len(todo) - len(comparison.boards))
    if interrupted:
        advice = "The same command carries on." if save else "--save FILE would let it carry on."
        tell(f"Interrupted after {len(comparison.boards):,} of {len(todo):,} boards. {advice}")
    elif unreadable:
        tell(f"nqsolve: {plural(len(unreadable), 'file')} could not be read.")
    return status


def _check_outputs(save: Path | None, report: Path | None, inputs: list[str | Path]) -> None:
    from nqsolve.files import check_output

    if save:
        check_output(save, inputs)
    if report:
        from nqsolve.comparisons.report.render import check_report_path

        check_report_path(report)
        check_output(report, inputs)
        if save and save.resolve() == report.resolve():
            raise InputError("--save and --report need different files")


def _status(comparison: "Comparison") -> Exit:
    from nqsolve.comparisons.results import Status

    if comparison.status is Status.DISAGREE or comparison.crashed:
        return Exit.WRONG
    if comparison.header.unreadable:
        return Exit.BAD_INPUT
    return Exit.OK if comparison.status is Status.AGREE else Exit.NO_ANSWER
