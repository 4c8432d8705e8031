"""`nqsolve backends`: list backends, versions and abilities."""

import shutil
import sys
import textwrap

from nqsolve.cli import options
from nqsolve.errors import InputError
from nqsolve.solvers.choosing.catalog import BUILT_IN
from nqsolve.solvers.choosing.registry import AUTO, load_plugin, plugin_names
from nqsolve.solvers.interface import BackendInfo, installed_version
from nqsolve.wording import printable

EXAMPLES = options.examples("nqsolve backends", "nqsolve 8 -b cpsat:textbook")

_INDENT = " " * 4


def backends() -> None:
    """List the backends, with their versions and abilities."""
    _show(AUTO, "the default", "The quickest sound choice for the board and the task.")
    for info in BUILT_IN:
        _show(info.name, _abilities(info), info.model)
    for name in plugin_names():
        try:
            info = load_plugin(name)
        except InputError as error:
            _show(name, "plug-in, unusable", str(error))
        else:
            _show(name, f"plug-in; {_abilities(info)}", info.model)


def _abilities(info: BackendInfo) -> str:
    from nqsolve.solvers.interface import program_version

    tasks = "all, count, first" if info.lists else "count only"
    facts = [tasks if info.exhaustive else "first only", f"n <= {info.max_size:,}"]
    if info.max_enumerated:
        facts[-1] += f" ({info.max_enumerated:,} for all or count)"
    if not info.constrained:
        facts.append("empty boards only")
    if info.traced:
        facts.append("trace")
    if missing := info.unavailable():
        facts.append(missing)
    elif info.library:
        facts.append(f"{info.library} {installed_version(info.library) or 'is not installed'}")
    elif info.program:
        facts.append(f"{info.program} {program_version(info.program) or 'of unknown version'}")
    return "; ".join(facts)


def _show(name: str, facts: str, model: str) -> None:
    width = max(30, shutil.get_terminal_size().columns) if sys.stdout.isatty() else sys.maxsize
    print(textwrap.fill(printable(f"{name:<21}{facts}"), width, subsequent_indent=_INDENT))
    if model:
        print(textwrap.fill(_INDENT + printable(model), width, subsequent_indent=_INDENT))
