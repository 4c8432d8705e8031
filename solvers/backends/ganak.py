"""Ganak, an exact model counter. It counts solutions without ever showing one."""

from collections.abc import Iterator, Mapping
from itertools import combinations, product

from pyganak import Counter

from nqsolve.board import Board, Placement
from nqsolve.errors import GaveUp
from nqsolve.solvers.interface import Backend, whole_option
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
    """One variable for each cell and no others, so models and solutions pair off."""
    lines = range(board.n)
    variable = {cell: number for number, cell in enumerate(product(lines, lines), 1)}
    for line in lines:
        yield [variable[line, column] for column in lines]
        yield [variable[row, line] for row in lines]
    for (r, c), (row, column) in combinations(variable, 2):
        if r == row or c == column or row - r == abs(column - c):
            yield [-variable[r, c], -variable[row, column]]
    yield from ([variable[cell]] for cell in sorted(board.queens))
    yield from ([-variable[cell]] for cell in sorted(board.blocked))
