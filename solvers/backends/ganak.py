"""Ganak, an exact model counter. It counts solutions without ever showing one."""

from collections.abc import Iterator, Mapping
from itertools import count

from pyganak import Counter

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.backends.sat.encodings import between, pairwise
from nqsolve.solvers.interface import Backend, whole_option
from nqsolve.solvers.model import model_of
from nqsolve.solvers.running.separate import separately


class Ganak(Backend):
    option_names = ("seed",)

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.seed = whole_option(self.options, "seed")

    def solutions(self, board: Board) -> Iterator[Placement]:
        raise GaveUp("Ganak only counts solutions")

    def count(self, board: Board) -> int:
        (total,) = separately(self, self.total, board)  # it has no way to be interrupted
        return total

    def total(self, board: Board) -> Iterator[int]:
        with self.building():
            counter = Counter(seed=self.seed)
            counter.add_clauses(list(clauses(board)))
        self.statistics.update(variables=counter.nof_vars(), clauses=counter.nof_clauses())
        yield counter.count()


def clauses(board: Board) -> Iterator[list[int]]:
    """The cells decide every other variable, so models and solutions pair off."""
    model, fresh = model_of(board), count(1)
    variable = dict(zip(model.cells, fresh, strict=False))
    for group in model.groups:
        literals = [variable[cell] for cell in group.cells]
        yield from map(list, between(group.least, group.most, literals, fresh, pairwise))
