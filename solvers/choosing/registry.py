"""From `[SHORT=]NAME[:VARIANT][:KEY=VALUE...]` to a backend, built in or plugged in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name

from nqsolve.errors import InputError
from nqsolve.solvers.choosing.catalog import ALIASES, BUILT_IN, OTHER_NAMES
from nqsolve.solvers.interface import Backend, BackendInfo
from nqsolve.wording import describe_error, printable, quoted

AUTO = "auto"
ENTRY_POINT_GROUP = "nqsolve.backends"


# A value in double quotes, or one that starts with a drive's letter, keeps its colons and commas.
_WHOLE = r"""="[^"]*"|=[A-Za-z]:[\\/]"""


class Unavailable(InputError):
    """A backend's library is not installed."""

    @staticmethod
    def of(error: ModuleNotFoundError, info: BackendInfo | None = None) -> "Unavailable":
        module = (error.name or "").partition(".")[0]
        advice = f"pip install {info.library}" if info and info.library else "install its package"
        who = info.name if info else "the backend"
        return Unavailable(f"{who} needs the module {quoted(module)}, which is missing: {advice}")


@dataclass(frozen=True)
class Choice:
    """A backend with its options. Making one imports no solver library."""

    info: BackendInfo
    options: tuple[tuple[str, str], ...] = ()
    pickled: bytes | None = None  # what makes the backend, where there is no name to import
    short_name: str | None = None  # from SHORT=NAME, for a comparison's tables
    file: str | None = None  # from file.py:Class

    @property
    def name(self) -> str:
        values = ((key, f'"{v}"' if {":", ","} & set(v) else v) for key, v in self.options)
        return ":".join([self.info.name, *(f"{key}={value}" for key, value in values)])

    @property
    def family(self) -> str:
        return self.info.family_with(dict(self.options))

    def create(self, jobs: int = 1) -> Backend:
        import pickle

        try:
            factory = pickle.loads(self.pickled) if self.pickled else resolve_name(self.info.target)
            backend: Backend = factory(dict(self.options), jobs, *self.info.arguments)
        except ModuleNotFoundError as error:
            raise Unavailable.of(error, self.info) from None
        return backend


def split_names(texts: Iterable[str]) -> list[str]:
    """The names in repeated, comma-separated lists of backends, each once."""
    names = (name.strip() for text in texts for name in split_outside_quotes(text, ","))
    return list(dict.fromkeys(name for name in names if name))


def is_auto(text: str) -> bool:
    return text.strip().lower() == AUTO


def choose(text: str) -> Choice:
    """The backend that `text` names. `auto` depends on the board, so it is not one."""
    head, *parts = (part.strip() for part in split_outside_quotes(text, ":"))
    short_name, _, head = (word.strip() for word in head.rpartition("="))
    if head.lower().endswith(".py") or (len(head) == 1 and parts[:1] and parts[0][:1] in "\\/"):
        return _in_file(head, parts, printable(short_name, 40) or None)
    family = ALIASES.get(head.lower(), head.lower())
    name = ":".join([family, *(part.lower() for part in parts if "=" not in part)])
    pairs = (part.partition("=") for part in parts if "=" in part)
    options = tuple((key, value.strip('"')) for key, _, value in pairs)
    return Choice(_find(name), options, short_name=printable(short_name, 40) or None)


def _in_file(path: str, parts: list[str], short_name: str | None) -> Choice:
    """`file.py:Class`, or a function or a BackendInfo, with any options after it."""
    from nqsolve.solvers.choosing.users_code import from_file

    if len(path) == 1:  # a drive's letter
        path = f"{path}:{parts.pop(0)}"
    info, pickled = from_file(path, [part for part in parts if "=" not in part])
    pairs = (part.partition("=") for part in parts if "=" in part)
    return Choice(info, tuple((k, v.strip('"')) for k, _, v in pairs), pickled, short_name, path)


def choice_of(backend: str | BackendInfo | Callable[..., object]) -> Choice:
    """The same for any way that Python can give one: also an entry, a class or a function."""
    if isinstance(backend, str):
        return choose(backend)
    if isinstance(backend, BackendInfo) and not backend.target.startswith("__main__:"):
        return Choice(backend)
    from nqsolve.solvers.choosing.users_code import packaged

    if isinstance(backend, BackendInfo):
        return Choice(backend, pickled=packaged(resolve_name(backend.target))[1])
    if not callable(backend):
        raise InputError(
            f"a backend is a name, a Backend class or a function, not {quoted(backend)}"
        )
    info, pickled = packaged(backend)
    return Choice(info, pickled=pickled)


def with_variants(name: str) -> list[BackendInfo]:
    own = choose(name).info
    return [own, *(info for info in BUILT_IN if info.name.startswith(f"{own.name}:"))]


def plugin_names() -> list[str]:
    return sorted(plugin_targets())


def load_plugin(name: str) -> BackendInfo:
    """A plug-in's entry. If it is broken, the InputError says why."""
    target = plugin_targets()[name]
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
        if isinstance(error, ModuleNotFoundError) and not target.startswith(str(error.name)):
            return _Uninstalled(name, target, str(Unavailable.of(error, BackendInfo(name, target))))
        raise InputError(f"the plug-in {quoted(name)} is broken: {describe_error(error)}") from None
    return entry


class _Uninstalled(BackendInfo):
    """A plug-in whose module imports a library that is missing. Its `model` says which."""

    def unavailable(self) -> str:
        return self.model


def split_outside_quotes(text: str, separator: str) -> list[str]:
    return re.findall(f"(?:^|(?<={separator}))(?:{_WHOLE}|[^{separator}])*", text)


def _find(name: str) -> BackendInfo:
    for info in BUILT_IN:
        if info.name == name:
            return info
    if name in plugin_targets():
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
    if meant := _meant(name):
        return f"unknown backend {quoted(name)}: did you mean {meant}?"
    if close := get_close_matches(name, names, 1):
        return f"unknown backend {quoted(name)}: did you mean {close[0]}?"
    return f"unknown backend {quoted(name)}: choose {', '.join(n for n in names if ':' not in n)}"


def _meant(name: str) -> str | None:
    """The backend for a library's or a method's name, or for a variant without its family."""
    word = re.sub(r"[\W_]", "", name)
    known = (target for words, target in OTHER_NAMES.items() if re.fullmatch(words, word))
    variants = (info.name for info in BUILT_IN if info.name.partition(":")[2] == word)
    return next(known, None) or next(variants, None)


@cache
def plugin_targets() -> dict[str, str]:
    from importlib.metadata import entry_points  # slow to import, and most runs never need it

    return {point.name.lower(): point.value for point in entry_points(group=ENTRY_POINT_GROUP)}
