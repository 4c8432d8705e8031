"""The options of `compare` and `fuzz`, and how to write a command that repeats one."""

import os
import re
import shlex
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated

import typer

from nqsolve.cli.options import BOARD_AND_RULES
from nqsolve.errors import InputError
from nqsolve.solvers.running.deadline import checked_timeout
from nqsolve.wording import quoted

_SIZE = re.compile(r"\s*([0-9]{1,12}(?:\.[0-9]{1,6})?)\s*(?:([kmgt])(i?)b?)?\s*", re.IGNORECASE)

CHECKS, MEASURING, RESULTS = "What is checked", "Limits and timing", "Results"

Memory = Annotated[
    str | None,
    typer.Option(
        metavar="SIZE",
        rich_help_panel=MEASURING,
        help="Stop a run that uses more memory, as 500MB or 2GB.",
    ),
]
Diagonals = Annotated[
    str | None,
    typer.Option(
        metavar="D",
        rich_help_panel=BOARD_AND_RULES,
        help="Use the first D diagonals of .param files. D may be a range.",
    ),
]
Match = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GLOB",
        rich_help_panel=BOARD_AND_RULES,
        help="Take only these files of a folder or an archive.",
    ),
]
Expect = Annotated[
    Path | None,
    typer.Option(metavar="FILE", rich_help_panel=CHECKS, help="Score against published verdicts."),
]
Repeat = Annotated[
    int,
    typer.Option(
        metavar="K", min=1, rich_help_panel=MEASURING, help="Warm up, then time each run K times."
    ),
]
SkipAfter = Annotated[
    int | None,
    typer.Option(
        metavar="K",
        min=0,
        rich_help_panel=MEASURING,
        help="Skip larger sizes after K timeouts in a row; 0 for never. "
        "[default: 2, or 0 with --task first]",
    ),
]
Unique = Annotated[
    bool,
    typer.Option(
        "--unique", rich_help_panel=CHECKS, help="Compare symmetry classes: one solution of each."
    ),
]
Cover = Annotated[
    bool,
    typer.Option(
        "--cover",
        rich_help_panel=CHECKS,
        help="Compare symmetry classes: at least one solution of each.",
    ),
]
Certify = Annotated[
    bool,
    typer.Option(
        "--certify",
        rich_help_panel=CHECKS,
        help="Prove that each board's answer lacks no solution.",
    ),
]
Parallel = Annotated[
    int, typer.Option(metavar="K", min=1, rich_help_panel=MEASURING, help="Run K boards at once.")
]
Scheduler = Annotated[
    str | None,
    typer.Option(
        metavar="FILE.key",
        rich_help_panel=MEASURING,
        help="Run on each `nqsolve worker FILE.key`, or on a Dask HOST:PORT.",
    ),
]
Require = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        rich_help_panel=CHECKS,
        help="Exit with 3 unless this solver is confirmed on every board.",
    ),
]
AsJson = Annotated[
    bool, typer.Option("--json", rich_help_panel=RESULTS, help="Print everything as JSON.")
]
Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        callback=checked_timeout,
        rich_help_panel=MEASURING,
        help="Stop a run after this long.",
    ),
]
Save = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE",
        rich_help_panel=RESULTS,
        help="Record the runs in a .jsonl or .jsonl.gz file, or resume from it.",
    ),
]
ReportFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--report",
        "--output",
        "-o",
        metavar="FILE",
        rich_help_panel=RESULTS,
        help="Write a .html, .md, .csv, .tex, .pdf, .xml or .json report. It may repeat.",
    ),
]


def parse_memory(text: str | None) -> int | None:
    """Bytes. A bare number is in MB."""
    if text is None:
        return None
    if not (match := _SIZE.fullmatch(text)) or not float(match[1]):
        raise InputError(f"--memory takes a size such as 500MB or 2GB, not {quoted(text)}")
    power = "kmgt".index((match[2] or "m").lower()) + 1
    size: float = float(match[1]) * (1024 if match[3] else 1000) ** power
    return min(max(1, int(size)), 10**17)


def command_line(command: str, operands: Iterable[str], flags: Mapping[str, object]) -> str:
    """A command, quoted for the user's shell. A list repeats its flag; None or False omits it."""
    operands = (f"./{word}" if word.startswith("-") and word != "-" else word for word in operands)
    words = ["nqsolve", command, *operands]
    for flag, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words += [flag] if value is True else [flag, str(value)]
    if os.name == "nt":
        from subprocess import list2cmdline

        return list2cmdline(words)
    return shlex.join(words)


PROGRAMS = "Your own programs"

External = Annotated[
    list[str] | None,
    typer.Option(
        "--external",
        metavar="[NAME=]CMD",
        rich_help_panel=PROGRAMS,
        help="A program to run, with no shell. It gets {n}, the grid as {file} or < {file}, "
        "or a model as {cnf}, {mzn}, {dzn}, {lp}, {asp} or {xcsp3}. With none, it reads n.",
    ),
]
Each = Annotated[
    list[str] | None,
    typer.Option(
        "--each",
        metavar="GLOB",
        rich_help_panel=PROGRAMS,
        help="Mark these submissions, confined: a folder, a zip or a pattern.",
    ),
]
IgnoreExitStatus = Annotated[
    bool,
    typer.Option(
        "--ignore-exit-status",
        rich_help_panel=PROGRAMS,
        help="Judge a program by its output alone.",
    ),
]
Ignore = Annotated[
    list[str] | None,
    typer.Option(
        "--ignore",
        metavar="REGEX",
        rich_help_panel=PROGRAMS,
        help="Skip these lines of a program's output.",
    ),
]
Allow = Annotated[
    list[str] | None,
    typer.Option(
        "--allow",
        metavar="PATH",
        rich_help_panel=PROGRAMS,
        help="Let the submissions read this too.",
    ),
]
Feedback = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", rich_help_panel=PROGRAMS, help="Write a page for each student."),
]
Trust = Annotated[
    bool,
    typer.Option(
        "--trust", rich_help_panel=PROGRAMS, help="Run the submissions with all your rights."
    ),
]


def program_flags(
    external: list[str] | None,
    each: list[str] | None,
    any_status: bool,
    ignore: list[str] | None,
    allow: list[str] | None,
    trust: bool,
) -> dict[str, object]:
    """These options, for a command that repeats them."""
    return {
        "--each": each,
        "--external": external,
        "--ignore-exit-status": any_status,
        "--ignore": ignore,
        "--allow": allow,
        "--trust": trust,
    }
