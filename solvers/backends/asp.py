"""Answer set programming with clingo. The logic program is in exporting/asp.py."""

from collections.abc import Callable, Iterator

import clingo

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.exporting.asp import asp
from nqsolve.solvers.interface import Backend, closing_search
from nqsolve.solvers.running.background import awaited, streamed


class Asp(Backend):
    def solutions(self, board: Board) -> Iterator[Placement]:
        return self.search(board, models=0)

    def first(self, board: Board) -> Placement | None:
        with closing_search(self.search(board, models=1)) as found:
            return next(found, None)

    def search(self, board: Board, models: int) -> Iterator[Placement]:
        control = clingo.Control([f"--models={models}", "--warn=none"])
        with self.building():
            program = "\n".join(asp(board))
            awaited(lambda: control.add(program))
            awaited(control.ground)  # it cannot be interrupted, so an interrupt leaves it behind
            atoms = (atom.symbol for atom in control.symbolic_atoms.by_signature("queen", 2))
            cells = {atom: [term.number for term in atom.arguments] for atom in atoms}

        def work(emit: Callable[[Placement], None]) -> None:
            def on_model(model: clingo.Model) -> None:
                queens = sorted(cells[atom] for atom in model.symbols(shown=True))
                emit(tuple(column for _, column in queens))

            result = control.solve(on_model=on_model)
            effort = control.statistics["solving"]["solvers"]
            self.statistics.update({name: int(effort[name]) for name in ("choices", "conflicts")})
            if not result.exhausted and not (models and result.satisfiable):
                raise GaveUp("clingo stopped before the end of its search")

        yield from streamed(work, control.interrupt)
