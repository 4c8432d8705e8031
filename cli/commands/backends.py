"""`nqsolve backends`: list backends, versions and abilities."""

import shutil
import sys
import textwrap
from typing import Annotated

import typer

from nqsolve.board import VARIATIONS
from nqsolve.cli import options
from nqsolve.cli.output.console import tell
from nqsolve.errors import InputError
from nqsolve.solvers.choosing.catalog import SUMMARIES
from nqsolve.solvers.choosing.registry import (
    AUTO,
    is_auto,
    load_plugin,
    plugin_names,
    with_variants,
)
from nqsolve.solvers.interface import BackendInfo, installed_version, program_version
from nqsolve.wording import listed, plural, printable

EXAMPLES = options.examples("nqsolve backends", "nqsolve backends cpsat", "nqsolve 8 -b cpsat:dual")

_INDENT = " " * 4


def backends(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="A backend to describe, with its variants.")
    ] = None,
) -> None:
    """List the backends, or describe one."""
    if name is None or is_auto(name):
        _show(f"{AUTO:<12}the default: the quickest sound choice for the board and the task")
    if name is not None:
        for info in [] if is_auto(name) else with_variants(name):
            _show(f"{info.name:<21}{_abilities(info)}")
            _show(_INDENT + info.model)
        return
    for family, summary in SUMMARIES.items():
        head, *variants = with_variants(family)
        more = f"; {plural(len(variants), 'variant')}" if variants else ""
        _show(f"{family:<12}{summary}{more}{'; not installed' if head.unavailable() else ''}")
    for plugin in plugin_names():
        try:
            info = load_plugin(plugin)
        except InputError as error:
            _show(f"{plugin:<11} plug-in, unusable: {error}")
        else:
            _show(f"{plugin:<11} plug-in: {info.unavailable() or info.model}")
    tell("For a backend's variants, limits and version: nqsolve backends NAME")


def _abilities(info: BackendInfo) -> str:
    tasks = "all, count, first" if info.lists else "count only"
    facts = [tasks if info.exhaustive else "first only", f"n <= {info.max_size:,}"]
    if info.max_enumerated:
        facts[-1] += f" ({info.max_enumerated:,} for all or count)"
    if not info.constrained:
        facts.append("empty boards only")
    if info.rules:
        lacking = [words for rule, words in VARIATIONS.items() if rule not in info.rules]
        facts.append("puzzles" + (f" without {listed(lacking)}" if lacking else ""))
    if info.traced:
        facts.append("trace")
    if missing := info.unavailable():
        facts.append(missing)
    elif info.library:
        facts.append(f"{info.library} {installed_version(info.library) or 'is not installed'}")
    elif info.program:
        facts.append(f"{info.program} {program_version(info.program) or 'of unknown version'}")
    return "; ".join(facts)


def _show(line: str) -> None:
    width = max(30, shutil.get_terminal_size().columns) if sys.stdout.isatty() else sys.maxsize
    print(textwrap.fill(printable(line), width, subsequent_indent=_INDENT))
