"""Answer set programming with clingo. It runs the logic program that `export` writes."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import clingo

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp, InputError
from nqsolve.solvers.exporting import booleans, classic
from nqsolve.solvers.interface import Backend, Task, closing_search
from nqsolve.solvers.running.background import awaited, streamed
from nqsolve.wording import quoted

# These change the order or the cost of the search, or stop it in a way that clingo reports.
_HARMLESS = {
    *("configuration", "seed", "stats", "models", "solve-limit", "parallel-mode"),
    *("heuristic", "sign-def", "sign-fix", "init-moms", "score-res", "score-other", "rand-freq"),
    *("save-progress", "lookahead", "init-watches", "restarts", "local-restarts", "no-lookback"),
    *("deletion", "del-max", "del-glue", "strengthen", "otfs", "update-lbd", "contraction"),
    *("trans-ext", "eq", "backprop", "sat-prepro"),
}


class Asp(Backend):
    option_names = None
    gives_least = True

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.options = {key.replace("_", "-"): value for key, value in self.options.items()}
        if self.options:
            _check(self.options)

    def unsound(self, task: Task) -> str | None:
        for key, value in self.options.items():
            lists = key == "enum-mode" and value.lower() in ("auto", "bt", "record")
            if key not in _HARMLESS and not lists:
                return f"clingo is not known to list every solution once when {key} is set"
        return None

    def solutions(self, board: Board) -> Iterator[Placement]:
        return self.search(board, models=0)

    def representatives(self, board: Board) -> Iterator[Placement]:
        return self.search(board, models=0, unique=True)

    def first(self, board: Board) -> Placement | None:
        with closing_search(self.search(board, models=1)) as found:
            return next(found, None)

    def search(self, board: Board, models: int, unique: bool = False) -> Iterator[Placement]:
        control = _control({"models": str(models)} | self.options)
        with self.building():
            program = "\n".join((classic if board.is_classic else booleans).asp(board, unique))
            awaited(lambda: control.add(program))
            awaited(control.ground)  # it cannot be interrupted, so an interrupt leaves it behind
            atoms = (atom.symbol for atom in control.symbolic_atoms.by_signature("queen", 2))
            cells = {atom: (atom.arguments[0].number, atom.arguments[1].number) for atom in atoms}

        def work(emit: Callable[[Placement], None]) -> None:
            def on_model(model: clingo.Model) -> None:
                emit(board.placement_of(cells[atom] for atom in model.symbols(shown=True)))

            result = control.solve(on_model=on_model)
            effort = control.statistics["solving"]["solvers"]
            self.statistics.update({name: int(effort[name]) for name in ("choices", "conflicts")})
            if not result.exhausted and not (models and result.satisfiable):
                raise GaveUp("clingo stopped before the end of its search")

        yield from streamed(work, control.interrupt)


def _control(options: Mapping[str, str]) -> clingo.Control:
    """An option that takes no value is written KEY= or KEY=true."""
    flags = (f"--{k}" if v.lower() in ("", "true") else f"--{k}={v}" for k, v in options.items())
    return clingo.Control(["--warn=none", *flags], logger=lambda *_: None)


def _check(options: Mapping[str, str]) -> None:
    """Only the solver's options pass. The grounder's could change the program, or print it."""
    control = clingo.Control()  # its configuration does not keep it alive
    root: Any = control.configuration
    known = {*root.keys, *root.solve.keys, *root.solver.keys, *root.asp.keys}
    for key, value in options.items():
        if key.replace("-", "_") not in known:
            raise InputError(f"clingo's solver has no option {quoted(key)}")
        try:
            _control({key: value})
        except RuntimeError:
            raise InputError(f"{quoted(value)} is not a value for clingo's {key}") from None
