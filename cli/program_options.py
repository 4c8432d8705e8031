"""The options with which `compare` and `fuzz` run external programs."""

from pathlib import Path
from typing import Annotated

import typer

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


def flags(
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
