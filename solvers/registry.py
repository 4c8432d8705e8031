"""From `NAME[:VARIANT][:KEY=VALUE...]` to a backend, built in or plugged in."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name

from nqsolve.errors import InputError
from nqsolve.solvers.catalog import ALIASES, BUILT_IN
from nqsolve.solvers.interface import Backend, BackendInfo
from nqsolve.wording import describe_error, quoted

AUTO = "auto"
ENTRY_POINT_GROUP = "nqsolve.backends"


@dataclass(frozen=True)
class Choice:
    """A backend with its options. Making one imports no solver library."""

    info: BackendInfo
    options: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str:
        return ":".join([self.info.name, *(f"{key}={value}" for key, value in self.options)])

    def create(self, jobs: int = 1) -> Backend:
        backend: Backend = resolve_name(self.info.target)(dict(self.options), jobs)
        return backend


def split_names(texts: Iterable[str]) -> list[str]:
    """The names in repeated, comma-separated `--backend` values, each once."""
    names = (name.strip() for text in texts for name in text.split(","))
    return list(dict.fromkeys(name for name in names if name))


def is_auto(text: str) -> bool:
    return text.strip().lower() == AUTO


def choose(text: str) -> Choice:
    """The backend that `text` names. `auto` depends on the board, so it is not one."""
    head, *parts = (part.strip() for part in text.split(":"))
    family = ALIASES.get(head.lower(), head.lower())
    name = ":".join([family, *(part.lower() for part in parts if "=" not in part)])
    options = (part.partition("=") for part in parts if "=" in part)
    return Choice(_find(name), tuple((key, value) for key, _, value in options))


def plugin_names() -> list[str]:
    return sorted(_plugin_targets())


def load_plugin(name: str) -> BackendInfo:
    """A plug-in's entry. If it is broken, the InputError says why."""
    target = _plugin_targets()[name]
    try:
        if name == AUTO or any(name == info.name for info in BUILT_IN):
            raise ValueError("a built-in backend has that name")
        entry = resolve_name(target)
        if isinstance(entry, type) and issubclass(entry, Backend):
            return BackendInfo(name, target, " ".join((entry.__doc__ or "").split()))
        if not isinstance(entry, BackendInfo):
            raise TypeError(f"{target} is neither a Backend class nor a BackendInfo")
        if entry.name != name:
            raise ValueError(f"its BackendInfo is named {quoted(entry.name)}")
    except (Exception, SystemExit) as error:
        raise InputError(f"the plug-in {quoted(name)} is broken: {describe_error(error)}") from None
    return entry


def _find(name: str) -> BackendInfo:
    for info in BUILT_IN:
        if info.name == name:
            return info
    if name in _plugin_targets():
        return load_plugin(name)
    raise InputError(_unknown(name))


def _unknown(name: str) -> str:
    from difflib import get_close_matches

    names = [AUTO, *(info.name for info in BUILT_IN), *plugin_names()]
    family, _, variant = name.partition(":")
    if "," in name:
        return f"this command takes one backend, not {quoted(name)}: compare takes several"
    if family == AUTO:
        return "auto has no variants or options: name the backend that they are for"
    if family in names:
        variants = ", ".join(n.partition(":")[2] for n in names if n.startswith(f"{family}:"))
        return f"{family} has no variant {quoted(variant)} (it has: {variants or 'none'})"
    if close := get_close_matches(name, names, 1):
        return f"unknown backend {quoted(name)}: did you mean {close[0]}?"
    return f"unknown backend {quoted(name)}: choose {', '.join(n for n in names if ':' not in n)}"


@cache
def _plugin_targets() -> dict[str, str]:
    from importlib.metadata import entry_points  # slow to import, and most runs never need it

    return {point.name.lower(): point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
