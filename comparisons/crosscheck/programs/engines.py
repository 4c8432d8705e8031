"""Well-known solvers, recognised in a command so that one engine is never two witnesses."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from nqsolve.errors import InputError
from nqsolve.solvers.choosing.catalog import ALIASES, MINIZINC_SOLVER, minizinc_family
from nqsolve.wording import quoted

_FAMILIES = {
    "cadical|kissat|minisat|minicard|glucose|lingeling|maple(sat|cm|chrono)|mergesat": "sat",
    "clingo|clasp": "asp",
    "scip|highs": "mip",
    "(fzn-)?(cp-?sat|or-?tools)|sat_runner": "cpsat",
    "(fzn-)?gecode": "gecode",
    "(fzn-)?choco(-parsers)?": "choco",
    "pumpkin": "pumpkin",
    "z3": "z3",
    "ganak": "ganak",
    "cryptominisat": "cryptominisat",
    "glpsol": "glpk",
    "cbc": "cbc",
}
_GENERAL_TAGS = ("cp", "int", "float", "set", "restart")  # MiniZinc's default solver has them all
_VERSION = r"(?:[-_.]?v?[0-9].*|[-_](?:solver|simp|core|static|release))?(?:\.\w+)?"
_MINIZINC_IN_SHELL = re.compile(r"(?:^|[;&|(] *|exec +)(?:\S*/)?minizinc(?= )")

# These print only a log, unless they are told where to write the solution.
_SOLUTION_OPTIONS = {
    "glpk": ("-o|--output|-w|--write", ["-o"]),
    "cbc": ("-*(solu(t|ti|tio|tion)?|gsolu(tion)?)", ["solve", "solution"]),
}


def family_of(words: Sequence[str]) -> str | None:
    """It looks behind links, and into wrappers such as `timeout` and `sh -c`."""
    tokens = [token for word in words for token in re.split(r"""[\s'";|&()=]+""", word) if token]
    for name in _names(words[0], tokens):
        if re.fullmatch(f"minizinc{_VERSION}", name):
            solvers = (value for flag, value in pairwise(tokens) if flag == "--solver")
            solver = next(solvers, MINIZINC_SOLVER).partition("@")[0]
            return minizinc_family(MINIZINC_SOLVER if solver in _GENERAL_TAGS else solver)
        if name == "nqsolve" and (backend := _backend(tokens)):
            return backend
        if family := _engine(name):
            return family
    return None


def with_solution_file(words: list[str]) -> list[str]:
    """A `glpsol` or `cbc` command that writes its solution where it will be read."""
    name = PurePath(words[0]).name
    family = _engine(name.lower())
    if family not in _SOLUTION_OPTIONS or "{outfile}" in words:
        return words
    option, needed = _SOLUTION_OPTIONS[family]
    for index, (flag, path) in enumerate(pairwise(words), 1):
        if re.fullmatch(option, flag, re.IGNORECASE):
            if path not in ("/dev/stdout", "stdout", "$"):
                advice = f"write {{outfile}} in place of {quoted(path)}"
                raise InputError(f"{name} must write its solution where it is read: {advice}")
            return [*words[:index], "{outfile}", *words[index + 1 :]]
    return [*words, *needed, "{outfile}"]


def with_json_stream(words: list[str]) -> list[str]:
    """MiniZinc's plain text ends an optimisation just as it ends a list of all solutions."""
    if any("--json-stream" in word or "{outfile}" in word for word in words):
        return words
    for at, word in enumerate(words):
        if PurePath(word).stem.lower() == "minizinc" and shutil.which(word):
            return [*words[: at + 1], "--json-stream", *words[at + 1 :]]
    return [_MINIZINC_IN_SHELL.sub(r"\g<0> --json-stream", word) for word in words]


def _names(executable: str, tokens: Sequence[str]) -> Iterator[str]:
    for token in executable, *tokens:
        yield PurePath(token).name.lower()
        if found := shutil.which(token):
            yield PurePath(os.path.realpath(found)).name.lower()


def _engine(name: str) -> str | None:
    known = (f for names, f in _FAMILIES.items() if re.fullmatch(f"(?:{names}){_VERSION}", name))
    return next(known, None)


def _backend(tokens: Sequence[str]) -> str | None:
    named = (value for flag, value in pairwise(tokens) if flag in ("-b", "--backend"))
    name = next(named, "").partition(":")[0]
    return ALIASES.get(name, name) or None
