"""One variable for each cell that can still take a queen, and one variant for each encoding."""

from collections.abc import Callable, Iterator, Mapping
from itertools import count, islice
from random import Random

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.backends.sat import encodings
from nqsolve.solvers.backends.sat.driver import SOLVERS, Driver
from nqsolve.solvers.backends.sat.encodings import Clause
from nqsolve.solvers.interface import Backend, closing_search, named_option, whole_option
from nqsolve.solvers.model import Model, model_of


class Sat(Backend):
    option_names = ("solver", "seed")

    def __init__(
        self, options: Mapping[str, str] | None = None, jobs: int = 1, encoding: str = "mixed"
    ) -> None:
        super().__init__(options, jobs)
        self.at_most_one: encodings.Encoding = getattr(encodings, encoding)
        self.solver = named_option(self.options, "solver", SOLVERS)
        self.seed = whole_option(self.options, "seed")

    def clauses(
        self, board: Board, model: Model, cells: list[Cell], unique: bool
    ) -> Iterator[encodings.Clause]:
        variable_of, fresh = dict(zip(cells, count(1))), count(len(cells) + 1)
        for group in model.groups:
            literals = [variable_of[cell] for cell in group.cells]
            yield from encodings.between(group.least, group.most, literals, fresh, self.at_most_one)
        if unique:
            yield from breaking_clauses(board, variable_of, fresh)

    def solutions(self, board: Board) -> Iterator[Placement]:
        return self.search(board, every=True)

    def representatives(self, board: Board) -> Iterator[Placement]:
        return self.search(board, every=True, unique=True)

    def first(self, board: Board) -> Placement | None:
        with closing_search(self.search(board, every=False)) as found:
            return next(found, None)

    def search(self, board: Board, every: bool, unique: bool = False) -> Iterator[Placement]:
        self.statistics.update(variables=0, clauses=0)
        with self.building():
            if (model := model_of(board, reduced=True)).impossible:
                return
            cells = list(model.cells)
            if self.seed:  # few of the solvers take a seed, but all break ties by variable number
                Random(self.seed).shuffle(cells)
            driver = Driver(self.solver, len(cells), self.clauses(board, model, cells, unique))
        self.statistics, givens = driver.statistics, sorted(board.queens)
        with closing_search(driver.models(every)) as found:
            for true in found:
                yield board.placement_of([*givens, *(cells[variable - 1] for variable in true)])


def breaking_clauses(
    board: Board, variables: Mapping[Cell, int], fresh: Iterator[int]
) -> Iterator[Clause]:
    """Where a model first differs from its image, the model has the queen.

    The chain starts in the central rows, which constrain most. Two rows settle nearly every tie.
    """
    cells = sorted(variables, key=lambda cell: (abs(2 * cell[0] + 1 - board.n), cell))
    for move in _symmetries(board):
        pairs = ((variables[cell], variables[move(*cell)]) for cell in cells if move(*cell) != cell)
        untied: Clause = ()
        for own, image in islice(pairs, 2 * board.n):
            tied = next(fresh)
            yield *untied, own, -image
            yield *untied, own, tied
            yield *untied, -image, tied
            untied = (-tied,)


def _symmetries(board: Board) -> Iterator[Callable[[int, int], Cell]]:
    last = board.n - 1
    moves: list[Callable[[int, int], Cell]] = [
        lambda r, c: (r, last - c),
        lambda r, c: (last - r, c),
        lambda r, c: (last - r, last - c),
        lambda r, c: (c, r),
        lambda r, c: (c, last - r),
        lambda r, c: (last - c, r),
        lambda r, c: (last - c, last - r),
    ]
    for move in moves:
        if all(move(*cell) in cells for cells in (board.queens, board.blocked) for cell in cells):
            yield move
