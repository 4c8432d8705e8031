"""A MiniZinc model of the empty board, and what is added to it for a given board."""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any

from nqsolve.board import Board
from nqsolve.errors import InputError
from nqsolve.solvers.backends.minizinc.program import ModelError, messages
from nqsolve.wording import listed, quoted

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
