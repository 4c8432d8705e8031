"""Runs a model on a MiniZinc solver, and believes only the statuses that end a search."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.reading.text import decode, read_bytes
from nqsolve.solvers.backends.minizinc.program import ModelError, messages, solver_entry
from nqsolve.solvers.choosing.catalog import MINIZINC_SOLVER
from nqsolve.solvers.interface import closing_search, named_option, whole_option
from nqsolve.solvers.running.separate import SeparateBackend
from nqsolve.wording import listed, printable, quoted

SECTION = "nqsolve"  # the part of MiniZinc's output that has the columns

_COMMENT_OR_STRING = re.compile(r'%[^\n]*|/\*.*?\*/|("(?:\\.|[^"\\\n])*")', re.DOTALL)
_SIZE = re.compile(r"(?<![^;])(\s*)(?:((?:par\s+)?int\s*:\s*n)|n)\s*=\s*\d+\s*(?:;|\Z)")
_ALL_GLOBALS = re.compile(r'include\s+"globals\.mzn"')


@dataclass(frozen=True)
class QueensModel:
    text: str
    array: str
    has_cells: bool = False  # the array has a 0 or 1 for each cell, not a column for each row

    def of_board(self, board: Board, base: str | None) -> str:
        """The additions come first and on one line, so that errors keep their line numbers."""
        q = self.array
        if self.has_cells:
            cell = f"{q}[min(index_set_1of2({q})) + r, min(index_set_2of2({q})) + c]"
            shape, size = f"card(index_set_1of2({q})) = n /\\ length({q}) = n * n", "n by n cells"
            holds, shown = f"{cell} = 1", f"[c | r, c in 0..n - 1 where fix({cell}) = 1]"
            # Without this, two queens in one row and none in the next would read as a placement.
            lone = f"forall(r in 0..n - 1)(sum(c in 0..n - 1)(fix({cell})) = 1)"
            shown = f"if {lone} then {shown} else [-1 | r in 1..n] endif"
            items = []
        else:
            column = f"{q}[min(index_set({q})) + r] - nqsolve_base"
            shape, size = f"length({q}) = n", "n queens"
            holds, shown = f"{column} = c", f"[fix({column}) | r in 0..n - 1]"
            fits = f"has_bounds({q}[min(index_set({q}))]) /\\ ub_array({q}) - lb_array({q}) = n - 1"
            advice = f"{q} does not range over exactly n columns, so give base=0 or base=1"
            base = base or f'assert({fits}, "{advice}", lb_array({q}))'
            items = [f"int: nqsolve_base = {base}"]
        items += [
            f"n = {board.n}",
            f'constraint assert({shape}, "{q} must have {size}")',
            f"predicate nqsolve_queen(int: r, int: c) = {holds}",
            *(f"constraint nqsolve_queen({r}, {c})" for r, c in sorted(board.queens)),
            *(f"constraint not nqsolve_queen({r}, {c})" for r, c in sorted(board.blocked)),
            f'output :: "{SECTION}" [show({shown})]',
        ]
        return "; ".join([*items, self.text])


@cache
def users_model(text: str, array: str | None, arguments: tuple[str, ...]) -> QueensModel:
    """The model with its size left open, and its array of queens."""
    text = _COMMENT_OR_STRING.sub(lambda m: m[1] or " " + "\n" * m[0].count("\n"), text)
    # --allow-multiple-assignments is no way to change n: it answers UNSATISFIABLE.
    text = _SIZE.sub(lambda m: m[1] + (f"{m[2]};" if m[2] else ""), text)
    try:
        interface = _interface(text, arguments)
    except ModelError:
        if not _ALL_GLOBALS.search(text):
            raise
        # With Debian's Gecode, globals.mzn is a type error, but the files that it includes work.
        used = _interface(text, (*arguments, "-G", "std"))["globals"] or ["alldifferent"]
        text = _ALL_GLOBALS.sub("; ".join(f'include "{name}.mzn"' for name in used), text)
        interface = _interface(text, arguments)
    if "n" not in interface["input"]:
        raise InputError("the model must declare its size as `int: n`")
    if others := sorted(set(interface["input"]) - {"n"}):
        raise InputError(f"the model needs a value for {listed(others, 5)}, and gets only n")
    if interface["method"] != "sat":
        raise InputError("the model must end in `solve satisfy`, with no objective")
    arrays = {name: kind["dim"] for name, kind in interface["output"].items() if "dim" in kind}
    if array is None:
        if len(arrays) != 1:
            found = f"the arrays {listed(arrays, 5)}" if arrays else "no array of variables"
            raise InputError(f"the model has {found}: name that of the queens with array=NAME")
        (array,) = arrays
    elif not (array.isidentifier() and re.search(rf"\b{array}\b", text)):
        raise InputError(f"the model has no array {quoted(array)}")
    return QueensModel(text, array, has_cells=arrays.get(array) == 2)


def _interface(text: str, arguments: tuple[str, ...]) -> dict[str, Any]:
    said = messages(text, (*arguments, "--model-interface-only"))
    (interface,) = (message for message in said if message["type"] == "interface")
    return interface


_OUR_MODEL = """
include "{distinct}.mzn";
int: n;
array[1..n] of var 1..n: q;
constraint {distinct}(q) :: {consistency};
constraint forall(slope in [1, -1])(
  let {{ array[1..n] of var -n..2 * n: line }} in
  forall(row in 1..n)((line[row] = q[row] + slope * row) :: domain)
  /\\ {distinct}(line) :: {consistency}
);
solve :: int_search(q, {search}, indomain_min) satisfy;
"""
CONSISTENCIES = {"neq": "value_propagation", "bc": "bounds", "ac": "domain"}
SEARCHES = {"smallest": "first_fail", "rows": "input_order", "weighted": "dom_w_deg"}
_FLAGS = {"seed": "--random-seed", "time_limit": "--time-limit"}
_EFFORT = ("nodes", "failures", "propagations", "restarts", "nogoods")


class MiniZinc(SeparateBackend):
    """It has a process of its own, whose whole tree is killed even if nqsolve is killed first."""

    option_names = ("solver", "model", "array", "base", "consistency", "search", *_FLAGS)

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        options = self.options
        solver = solver_entry(options.get("solver", MINIZINC_SOLVER))
        self.arguments = ["--solver", solver["id"]]
        self.base = named_option(options, "base", ("0", "1")) if "base" in options else None
        ours = "model" not in options
        self.suspect = not ours
        for key in {"array", "base"} if ours else {"consistency", "search"}:
            if key in options:
                raise InputError(f"{key} {'needs' if ours else 'does not go with'} model=FILE")
        if ours:
            consistency = CONSISTENCIES[named_option(options, "consistency", CONSISTENCIES)]
            search = SEARCHES[named_option(options, "search", SEARCHES)]
            # Gecode 6.2 has its propagator under an old name. alldifferent would be decomposed.
            is_old = "gecode" in solver["id"] and solver["version"][:3] in ("6.0", "6.1", "6.2")
            distinct = "all_different_int" if is_old else "alldifferent"
            text = _OUR_MODEL.format(distinct=distinct, consistency=consistency, search=search)
            self.model = QueensModel(text, "q")
        else:
            path, name = Path(options["model"]).expanduser(), printable(options["model"])
            self.arguments += ["-I", str(path.absolute().parent)]
            text = decode(read_bytes(path, name), name)
            self.model = users_model(text, options.get("array"), tuple(self.arguments))
        for key in _FLAGS.keys() & options.keys():
            self.arguments += [_FLAGS[key], str(whole_option(options, key))]

    def search(self, board: Board, every: bool) -> Iterator[Placement]:
        if board.n == 0:  # an empty array has no bounds
            yield ()
            return
        # By default MiniZinc drops repeated solutions, which would hide a fault in a model.
        arguments = [*self.arguments, "--statistics", "--non-unique", "--only-sections", SECTION]
        arguments += ["--all-solutions"] if every else []
        status, found = "UNKNOWN", False
        with closing_search(messages(self.model.of_board(board, self.base), arguments)) as said:
            for message in said:
                match message:
                    case {"type": "solution", "output": output} if every or not found:
                        found = True
                        yield tuple(json.loads(output[SECTION]))
                    case {"type": "statistics", "statistics": figures}:
                        self.build_seconds += figures.get("flatTime", 0)
                        self.statistics |= {key: figures[key] for key in _EFFORT if key in figures}
                    case {"type": "status"}:
                        status = message["status"]
        complete = status == ("ALL_SOLUTIONS" if found else "UNSATISFIABLE")
        if not complete and (every or not found):
            raise GaveUp(f"MiniZinc stopped with status {status}")
