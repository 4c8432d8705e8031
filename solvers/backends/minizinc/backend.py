"""Runs a model on a MiniZinc solver, and believes only the statuses that end a search."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.reading.text import decode, read_bytes
from nqsolve.solvers.backends.minizinc.model import SECTION, QueensModel, users_model
from nqsolve.solvers.backends.minizinc.program import messages, solver_entry
from nqsolve.solvers.choosing.catalog import MINIZINC_SOLVER
from nqsolve.solvers.interface import closing_search, named_option, whole_option
from nqsolve.solvers.running.separate import SeparateBackend
from nqsolve.wording import printable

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
