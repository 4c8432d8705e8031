"""Answer set programming with clingo."""

from collections.abc import Callable, Iterator

import clingo

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import Backend, closing_search
from nqsolve.solvers.running.background import awaited, streamed

PROGRAM = """
line(0..n-1).
{ queen(R,C) } :- line(R), line(C), not blocked(R,C).
:- given(R,C), not queen(R,C).
:- line(R), not { queen(R,C) } = 1.
:- line(C), not { queen(R,C) } = 1.
% Listing each diagonal's cells first keeps grounding quadratic.
on(rising(R+C), R,C) :- line(R), line(C).
on(falling(R-C),R,C) :- line(R), line(C).
diagonal(D) :- on(D,_,_).
:- diagonal(D), 2 { queen(R,C) : on(D,R,C) }.
#show queen/2.
"""


class Asp(Backend):
    def solutions(self, board: Board) -> Iterator[Placement]:
        return self.search(board, models=0)

    def first(self, board: Board) -> Placement | None:
        with closing_search(self.search(board, models=1)) as found:
            return next(found, None)

    def search(self, board: Board, models: int) -> Iterator[Placement]:
        control = clingo.Control([f"--models={models}", "--warn=none", "-c", f"n={board.n}"])
        with self.building():
            facts = [f"given({r},{c})." for r, c in sorted(board.queens)]
            facts += [f"blocked({r},{c})." for r, c in sorted(board.blocked)]
            awaited(lambda: control.add(PROGRAM + "\n".join(facts)))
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
