"""One variable for each cell that can still take a queen, and one variant for each encoding."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from random import Random

from nqsolve.board import Board, Cell, Placement
from nqsolve.solvers.backends.sat import encodings
from nqsolve.solvers.backends.sat.driver import SOLVERS, Driver
from nqsolve.solvers.backends.sat.symmetry import breaking_clauses
from nqsolve.solvers.interface import Backend, closing_search, named_option, whole_option


class Sat(Backend):
    option_names = ("solver", "seed")
    at_most_one = staticmethod(encodings.mixed)

    def __init__(self, options: Mapping[str, str] | None = None, jobs: int = 1) -> None:
        super().__init__(options, jobs)
        self.solver = named_option(self.options, "solver", SOLVERS)
        self.seed = whole_option(self.options, "seed")

    def clauses(self, board: Board, cells: list[Cell], unique: bool) -> Iterator[encodings.Clause]:
        variable_of = dict(zip(cells, count(1)))
        lines = defaultdict(list)
        for (r, c), variable in sorted(variable_of.items()):
            for line in ("row", r), ("column", c), ("rising", r + c), ("falling", r - c):
                lines[line].append(variable)
        fresh = count(len(cells) + 1)
        for (kind, _), variables in lines.items():
            if kind in ("row", "column"):
                yield variables
            yield from self.at_most_one(variables, fresh)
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
            if (cells := live_cells(board)) is None:
                return
            if self.seed:  # few of the solvers take a seed, but all break ties by variable number
                Random(self.seed).shuffle(cells)
            driver = Driver(self.solver, len(cells), self.clauses(board, cells, unique))
        self.statistics = driver.statistics
        placement = [0] * board.n
        for row, column in board.queens:
            placement[row] = column
        with closing_search(driver.models(every)) as models:
            for model in models:
                for row, column in (cells[variable - 1] for variable in model):
                    placement[row] = column
                yield tuple(placement)


def live_cells(board: Board) -> list[Cell] | None:
    """The free cells that no given attacks, or None if the givens or an empty line rule all out."""
    rows, columns = {r for r, _ in board.queens}, {c for _, c in board.queens}
    rising, falling = {r + c for r, c in board.queens}, {r - c for r, c in board.queens}
    if min(map(len, (rows, columns, rising, falling))) < len(board.queens):
        return None
    open_columns = [c for c in range(board.n) if c not in columns]
    cells = [
        (r, c)
        for r in range(board.n)
        if r not in rows
        for c in open_columns
        if r + c not in rising and r - c not in falling and (r, c) not in board.blocked
    ]
    reached = min(len({r for r, _ in cells}), len({c for _, c in cells}))
    return None if reached < len(open_columns) or board.queens & board.blocked else cells


class PairwiseSat(Sat):
    at_most_one = staticmethod(encodings.pairwise)


class SequentialSat(Sat):
    at_most_one = staticmethod(encodings.sequential)


class LadderSat(Sat):
    at_most_one = staticmethod(encodings.ladder)


class BitwiseSat(Sat):
    at_most_one = staticmethod(encodings.bitwise)


class CommanderSat(Sat):
    at_most_one = staticmethod(encodings.commander)


class ProductSat(Sat):
    at_most_one = staticmethod(encodings.product)
