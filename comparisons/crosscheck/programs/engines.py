"""Well-known solvers, recognised in a command so that one engine is never two witnesses."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import PurePath

from nqsolve.solvers.catalog import MINIZINC_SOLVER, minizinc_family

_FAMILIES = {
    "cadical|kissat|minisat|minicard|glucose|lingeling|maple(sat|cm|chrono)|mergesat": "sat",
    "clingo|clasp": "asp",
    "scip|highs": "mip",
    "(fzn-)?(cp-?sat|or-?tools)|sat_runner": "cpsat",
    "(fzn-)?gecode": "gecode",
    "(fzn-)?choco": "choco",
    "pumpkin": "pumpkin",
    "z3": "z3",
    "ganak": "ganak",
    "cryptominisat": "cryptominisat",
    "glpsol": "glpk",
    "cbc": "cbc",
}
_VERSION = r"(?:[-_.]?v?[0-9].*|[-_](?:solver|simp|core|static|release))?(?:\.\w+)?"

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
            return minizinc_family(next(solvers, MINIZINC_SOLVER).partition("@")[0])
        if name == "nqsolve" and (backend := _backend(tokens)):
            return backend
        if family := _engine(name):
            return family
    return None


def words_for_solution(words: Sequence[str]) -> list[str]:
    """What must follow a bare `glpsol` or `cbc` command, before the name of a solution file."""
    family = _engine(PurePath(words[0]).name.lower())
    if family not in _SOLUTION_OPTIONS:
        return []
    option, needed = _SOLUTION_OPTIONS[family]
    return [] if any(re.fullmatch(option, word, re.IGNORECASE) for word in words) else needed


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
    return next(named, "").partition(":")[0] or None
